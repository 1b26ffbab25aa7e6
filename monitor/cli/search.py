"""`monitor search`, and the options that `monitor export` shares with it."""

from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from difflib import get_close_matches
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from monitor.cli.common import LIMIT, json_option, open_store, say, since_moment, source_names, warn_of_unseen_edits
from monitor.cli.output import linked, local, show, show_objects
from monitor.model import UsageError
from monitor.report.plurals import counted

if TYPE_CHECKING:
    from monitor.config import Config
    from monitor.store.search import Filter, Found

_SHORT = {"-n": "--limit", "-h": "--help"}
_FILTERS = (
    click.argument("words", metavar="[QUERY]", nargs=-1),
    click.option("--since", metavar="WHEN", help="First seen since: a duration such as 7d, or a date."),
    click.option("--until", metavar="WHEN", help="First seen no later than: a duration such as 7d, or a date."),
    click.option("--source", metavar="NAME", shell_complete=source_names, help="Only from this source."),
    click.option("--tag", metavar="TAG", help="Only from sources with this tag."),
    click.option("--open/--closed", default=None, help="Only those that are still open, or have closed."),
    click.option("--starred", is_flag=True, help="Only those starred on the web page."),
    click.option("--fold", is_flag=True, help="Give a posting once, though several sources carry it."),
    click.option(
        "--sort",
        "order",
        type=click.Choice(("newest", "deadline", "salary")),
        default="newest",
        help="Newest first, the soonest to close, or the best paid.",
    ),
)


class QueryCommand(click.Command):
    """Takes `-senior` as part of the query, where click would see the options -s, -e, -n and so on."""

    ignore_unknown_options = True

    def get_help_option_names(self, ctx: click.Context) -> list[str]:
        return ["--help"]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [_SHORT.get(arg, arg) for arg in args])


def filter_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_FILTERS):
        command = option(command)
    return command


def filter_of(
    config: "Config", words: tuple[str, ...], since: str | None, until: str | None, **others: Any
) -> "Filter":
    from monitor import rates
    from monitor.query import parse
    from monitor.store.search import Filter

    for word in words:
        if word.startswith("--"):
            known = [name for option in click.get_current_context().command.params for name in option.opts]
            name = word.partition("=")[0]
            raise click.NoSuchOption(name, possibilities=get_close_matches(name, known, n=1))
    start, end = since_moment(since) or None, _until_moment(until) if until else None
    if start and end is not None and end <= start:
        raise UsageError(f"--until {until} is before --since {since}, so nothing lies between them")
    query = config.query(" ".join(words))
    if parse(query).converts:
        say(f"Pay is converted at the rates of {rates.bundled().date}.")
    return Filter(query=query, since=start, until=end, **others)


def _until_moment(text: str) -> float:
    """A date means the end of that day."""
    try:
        return datetime.combine(date.fromisoformat(text) + timedelta(days=1), time()).timestamp()
    except (ValueError, OverflowError):
        try:
            return since_moment(text)
        except UsageError as error:
            raise UsageError(str(error).replace("--since", "--until")) from None


@click.command(cls=QueryCommand)
@filter_options
@click.option("--limit", type=LIMIT, default=50, show_default=True, help="How many, or 0 for all.")
@json_option
@click.pass_obj
def search(config_path: Path | None, /, limit: int, as_json: bool, **filters: Any) -> None:
    """Find postings, newest first, with the language of `match`.

    Postings that were already there when their source was added are found too, so this is the way to try a `match`:

    monitor search 'python (remote OR berlin) -senior' --open
    """
    from monitor.store.overview import totals
    from monitor.store.search import found_json, stream

    config, db = open_store(config_path)
    warn_of_unseen_edits(config, db)
    found = stream(db, filter_of(config, **filters), batch=limit + 1 if limit else None)
    first = list(islice(found, 1))
    shown = islice(chain(first, found), limit or None)
    if as_json:
        show_objects(map(found_json, shown))
    elif first:
        show(("first seen", "source", "title", "about", "url"), map(_row, shown), brief=linked)
    else:
        say(
            "No posting matches." if totals(db).postings else "There are no postings yet. Start with `monitor add URL`."
        )
    if next(found, None):
        say(f"Showing the first {counted(limit, 'posting')}. `--limit 0` lists all.")


def _row(found: "Found") -> tuple[str | None, ...]:
    posting = found.posting
    closing = "closed" if found.closed_at else posting.deadline and f"deadline {posting.deadline[:10]}"
    facts = (posting.company, posting.location, posting.salary_text, closing, found.status, found.note)
    return local(found.first_seen), found.source, posting.title, " · ".join(filter(None, facts)), posting.url
