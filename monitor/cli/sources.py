"""Commands that edit the config's sources."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from monitor.cli.common import catch_up, open_store, say, source_names, working
from monitor.kinds import KINDS, SITE, kind_named
from monitor.report.wording import counted

if TYPE_CHECKING:
    from collections.abc import Iterable

    from monitor.model import Posting
    from monitor.scheduler.adding import Added

LISTED = 30  # postings shown by `add`


def with_scheme(url: str) -> str:
    return url if "://" in url or url.startswith("${") else f"https://{url}"


def show_postings(postings: "Iterable[Posting]") -> None:
    """With only the columns that some posting fills."""
    from monitor.cli.output import linked, local, show

    columns = ("title", "company", "location", "pay", "published", "url")
    rows = [(p.title, p.company, p.location, p.salary_text, local(p.published), p.url) for p in postings]
    if used := [index for index in range(len(columns)) if any(row[index] for row in rows)]:
        show([columns[index] for index in used], ([row[index] for index in used] for row in rows), brief=linked)


@click.command()
@click.argument("url")
@click.option("--name", help="What to call it. Default: made from the URL.")
@click.option("--kind", type=click.Choice(("auto", *KINDS)), help="Default: worked out from what the URL serves.")
@click.option("--match", metavar="QUERY", help="Alert only on postings that meet this, e.g. 'python -senior'.")
@click.option("--tag", "tags", multiple=True, help="A label, for routing and searching. May be repeated.")
@click.option("--items", metavar="SELECTOR", help="Name the postings by hand; `preview` suggests selectors.")
@click.option("--select", metavar="SELECTOR", help="The region of the page to watch.")
@click.option("--ignore", metavar="SELECTOR", multiple=True, help="A region to drop. May be repeated.")
@click.option("--every", metavar="DURATION", help="Check at a fixed interval, such as 30m. Default: as it publishes.")
@click.option("--browser", is_flag=True, help="Always draw the page in Chromium.")
@click.option("--no-check", is_flag=True, help="Add it without a request. The next run takes the baseline.")
@click.pass_obj
def add(explicit: Path | None, /, url: str, no_check: bool, **keys: Any) -> None:
    """Watch a URL: take its baseline, and list what matches now."""
    from monitor.config import edit
    from monitor.scheduler import adding

    config, db = open_store(explicit, sources=True, running=False, missing_ok=True)
    table = {key: value for key, value in {"url": with_scheme(url.strip()), **keys}.items() if value}
    table |= {key: list(value) for key, value in table.items() if isinstance(value, tuple)}
    source = adding.vetted(table, config)
    if no_check:
        say(f"Added {edit.add_sources(config.path, [table])[0]} to {config.path}. The next run takes its baseline.")
    else:
        if source.kind == SITE.name:
            pages = f"{counted(source.budget, 'page')}, {source.host_delay:g} s apart"
            say(f"Crawling up to {pages}. With --no-check, `monitor run` does this instead.")
        with working("Reading"):
            added = adding.add(db, config, table)
        say(f"Added {added.name} to {config.path}, as a {kind_named(added.kind).noun}.")
        _describe(added, source.match)
    if not config.notify:
        say("No channel is set up, so `monitor run` will only print alerts. Add one with `monitor notify add URL`.")


def _describe(added: "Added", match: str | None) -> None:
    if not kind_named(added.kind).has_postings:
        say("You will hear when its text changes, or when postings appear on it.")
    else:
        matching = f", with {counted(len(added.matching), 'match', 'matches')}" if match else ""
        say(f"It has {counted(added.count, 'posting')} now{matching}. You will hear of new ones.")
        show_postings(added.matching[:LISTED])
    if len(added.matching) > LISTED:
        search = shlex.join(["monitor", "search", *filter(None, [match]), "--source", added.name, "--limit", "0"])
        say(f"`{search}` lists the rest.")
    if added.undecided:
        say(f"{added.undecided:,} more may match in the full text, which is read for new postings.")
    if added.note:
        say(f"Note: {added.note}.")


def _edit(explicit: Path | None, name: str, changes: dict[str, Any] | None, done: str) -> None:
    from monitor import config as configs
    from monitor.config import edit

    path = configs.locate(explicit)
    if changes is None:
        edit.remove_source(path, name)
    else:
        edit.update_source(path, name, changes)
    catch_up(*open_store(explicit))
    say(done)


@click.command()
@click.argument("name", shell_complete=source_names)
@click.pass_obj
def remove(explicit: Path | None, name: str) -> None:
    """Stop watching a source. Its history stays."""
    _edit(explicit, name, None, f"Removed {name}. Its history stays.")


@click.command()
@click.argument("name", shell_complete=source_names)
@click.pass_obj
def pause(explicit: Path | None, name: str) -> None:
    """Stop checking a source until it is resumed."""
    _edit(explicit, name, {"paused": True}, f"Paused {name}.")


@click.command()
@click.argument("name", shell_complete=source_names)
@click.pass_obj
def resume(explicit: Path | None, name: str) -> None:
    """Check a paused source again."""
    from monitor import config as configs

    all_paused = configs.load(configs.locate(explicit), sources=False).defaults.get("paused")
    _edit(explicit, name, {"paused": False if all_paused else None}, f"Resumed {name}.")
