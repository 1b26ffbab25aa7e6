"""Commands that edit the config's sources."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from monitor.cli.common import catch_up, open_store, say, source_names

if TYPE_CHECKING:
    from collections.abc import Iterable

    from monitor.model import Posting

KINDS = ("auto", "feed", "list", "page", "board", "json", "sitemap", "site")
LISTED = 30  # postings shown by `add`


def with_scheme(url: str) -> str:
    return url if "://" in url or url.startswith("${") else f"https://{url}"


def show_postings(postings: "Iterable[Posting]") -> None:
    """With only the columns that some posting fills."""
    from monitor.cli.output import local, show

    columns = ("title", "company", "location", "pay", "published", "url")
    rows = [(p.title, p.company, p.location, p.salary_text, local(p.published), p.url) for p in postings]
    if used := [index for index in range(len(columns)) if any(row[index] for row in rows)]:
        show([columns[index] for index in used], ([row[index] for index in used] for row in rows))


@click.command()
@click.argument("url")
@click.option("--name", help="What to call it. Default: made from the URL.")
@click.option("--kind", type=click.Choice(KINDS), help="Default: worked out from what the URL serves.")
@click.option("--match", metavar="QUERY", help="Alert only on postings that meet this, e.g. 'python -senior'.")
@click.option("--tag", "tags", multiple=True, help="A label, for routing and searching. May be repeated.")
@click.option("--items", metavar="SELECTOR", help="Name the postings by hand; `preview` suggests selectors.")
@click.option("--no-check", is_flag=True, help="Add it without a request. The next run takes the baseline.")
@click.pass_obj
def add(explicit: Path | None, /, url: str, tags: tuple[str, ...], no_check: bool, **keys: Any) -> None:
    """Watch a URL: take its baseline, and list what matches now."""
    from monitor.config import edit
    from monitor.run import trial

    config, db = open_store(explicit, sources=True, missing_ok=True)
    table = {
        key: value for key, value in {"url": with_scheme(url.strip()), **keys, "tags": list(tags)}.items() if value
    }
    if no_check:
        say(f"Added {edit.add_sources(config.path, [table])[0]} to {config.path}.")
    else:
        added = trial.add(db, config, table)
        say(f"Added {added.name} to {config.path}, as a {added.kind}.")
        if added.kind == "page":
            say("You will hear when its text changes, or when postings appear on it.")
        else:
            matching = f", and {len(added.matching)} match" if keys["match"] else ""
            say(f"It has {added.count} postings now{matching}. You will hear of new ones.")
            show_postings(added.matching[:LISTED])
        if len(added.matching) > LISTED:
            say(f"`monitor search --source {added.name}` lists the rest.")
        if added.undecided:
            say(f"{added.undecided} more may match in their full text, which is read for new postings.")
        if added.note:
            say(f"Note: {added.note}.")
    if not config.channels:
        say("No channel is set up, so `monitor run` will only print alerts. Add one with `monitor notify add URL`.")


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
