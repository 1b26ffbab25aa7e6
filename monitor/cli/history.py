"""`monitor history` and `monitor diff`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from monitor.cli.common import LIMIT, json_option, open_store, say, since_moment, source_names
from monitor.kinds import kind_named
from monitor.report.wording import counted

if TYPE_CHECKING:
    from monitor.store.database import Database

TYPES = ("new", "changed", "closed", "deadline", "failing", "recovered", "quiet", "unreadable")
RECENT_EDITS = 10
MOST_EVENTS = 100_000  # they are held in memory


@click.command()
@click.argument("name", required=False, shell_complete=source_names)
@click.option("--type", "types", type=click.Choice(TYPES), multiple=True, help="Only these. May be repeated.")
@click.option("--since", metavar="WHEN", help="A duration such as 7d, or a date.")
@click.option("--limit", "-n", type=LIMIT, default=50, show_default=True, help="How many, or 0 for all.")
@json_option
@click.pass_obj
def history(
    explicit: Path | None, name: str | None, types: tuple[str, ...], since: str | None, limit: int, as_json: bool
) -> None:
    """List what has happened, newest first, in all sources or in one."""
    from monitor.cli.output import linked, local, show, show_objects
    from monitor.serialise import alert_json
    from monitor.store import events, source_sync

    _, db = open_store(explicit)
    source_id = source_sync.find(db, name).id if name else None
    limit = min(limit or MOST_EVENTS, MOST_EVENTS)
    found = events.recent(db, limit + 1, source_id=source_id, types=types, since=since_moment(since))
    found, more = found[:limit], found[limit:]
    if as_json:
        show_objects(map(alert_json, found))
    elif found:
        rows = ((local(event.time), event.type, event.source, event.title, event.url) for event in found)
        show(("time", "type", "source", "title", "url"), rows, brief=linked)
    elif types or since:
        say("No event matches.")
    else:
        say("Nothing has happened yet. What a source held when it was added is listed by `monitor search`.")
    if more:
        rest = "`--limit 0` lists more" if limit < MOST_EVENTS else "`monitor sql` reads all"
        say(f"Showing the newest {counted(limit, 'event')}. {rest}.")


@click.command()
@click.argument("target", metavar="[NAME_OR_URL]", required=False, shell_complete=source_names)
@click.argument("versions", metavar="[OLD [NEW]]", type=click.IntRange(1), nargs=-1)
@click.option("--list", "listed", is_flag=True, help="List a page's versions, which are numbered from 1.")
@json_option
@click.pass_obj
def diff(explicit: Path | None, target: str | None, versions: tuple[int, ...], listed: bool, as_json: bool) -> None:
    """Show the latest edits.

    Of everything, of a source or a posting, or between two numbered versions of a page.
    """
    from monitor.cli.output import echo, local, show, show_objects
    from monitor.model import UsageError
    from monitor.report.why import postings_at
    from monitor.store import events, source_sync
    from monitor.store.versions import times
    from monitor.text import iso

    _, db = open_store(explicit)
    about = postings_at(db, target) if target and "://" in target else []
    try:
        source = source_sync.find(db, target) if target and not about else None
    except UsageError:
        if "://" not in (target or ""):
            raise
        raise UsageError("no source or posting has that URL; `monitor search` lists the postings") from None
    kept = times(db, source.id) if source else []
    if (listed or versions) and not kept:
        raise click.UsageError("only a watched page has numbered versions")
    if listed:
        show(("version", "time"), enumerate(map(iso if as_json else local, kept), 1), as_json)
        return
    edits: list[dict[str, Any]]
    if source and (versions or (not kind_named(source.kind).has_postings and len(kept) > 1)):
        old, new = _chosen(versions, len(kept))
        title = f"version {old} ({local(kept[old - 1])}) to version {new}"
        text = _between(db, source.id, len(kept) - old, len(kept) - new)
        edits = [{"source": source.name, "title": title, "url": source.url, "time": kept[new - 1], "diff": text}]
    else:
        found = [event for known in about for event in events.of_posting(db, known.id) if event.diff]
        if not about:
            found = events.recent(db, RECENT_EDITS, source_id=source.id if source else None, types=["changed"])[::-1]
        edits = [{key: getattr(event, key) for key in ("source", "title", "url", "time", "diff")} for event in found]
    if as_json:
        show_objects(edit | {"time": iso(edit["time"])} for edit in edits)
        return
    for edit in edits:
        echo(f"{edit['source']}: {edit['title']} ({local(edit['time'])})\n{edit['diff'] or 'No difference.'}\n")
    if not edits:
        say("No edit has been seen yet.")


def _chosen(versions: tuple[int, ...], count: int) -> tuple[int, int]:
    if len(versions) > 2 or max(versions, default=0) > count:
        raise click.UsageError(f"give one or two versions, from 1 to {count}")
    old, new, *_ = (*versions, count) if versions else (count - 1, count)
    return old, new


def _between(db: "Database", source_id: int, old_back: int, new_back: int) -> str:
    """Each version is named by how many came after it."""
    from itertools import islice

    from monitor.compare.page import page_diff
    from monitor.store.versions import newest_first

    versions = enumerate(islice(newest_first(db, source_id), max(old_back, new_back) + 1))
    wanted = {back: blocks for back, (_, blocks) in versions if back in (old_back, new_back)}
    return page_diff(wanted[old_back], wanted[new_back])
