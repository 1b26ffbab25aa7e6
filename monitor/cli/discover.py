"""`monitor discover`, and what `add` and `import` show of discovery."""

import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click
from msgspec.structs import asdict

from monitor.cli.common import json_option, load_config, say, start_log
from monitor.cli.output import show, show_objects
from monitor.cli.progress import working
from monitor.cli.targets import FILE_ENDINGS, UNKNOWN_URL, saved_document, with_scheme
from monitor.kinds import kind_named
from monitor.model import UsageError

if TYPE_CHECKING:
    from monitor.manage.discovering import NamedBoards, Offer
    from monitor.read.discovery.vocabulary import Goal

GOALS = click.Choice(("jobs", "news"))


@click.command()
@click.argument("target", metavar="URL_OR_FILE")
@click.option("--find", type=GOALS, help="Look only for openings, or only for news. Default: both.")
@click.option("--url", help="The address that a file came from, against which its links are resolved.")
@json_option
@click.pass_obj
def discover(config_path: Path | None, target: str, find: "Goal | None", url: str | None, as_json: bool) -> None:
    """List what is worth watching from a page.

    It looks for careers lists, job boards, news rooms and feeds, three links deep at most, in about 20 requests.
    It stores nothing. Given a saved file it makes no request, and lists the addresses that it would try.
    """
    from monitor import config as configs
    from monitor.config.names import is_bare_name
    from monitor.manage import discovering

    start_log()
    config = load_config(config_path, running=False, missing_ok=True)
    if "://" not in target and os.path.isfile(target):
        source = configs.make_source({"url": with_scheme(url or UNKNOWN_URL)}, config)
        offers = discovering.discover_saved(saved_document(Path(target), source.url, "text/html"), find)
    elif url or ("://" not in target and target.split("/")[0].endswith(FILE_ENDINGS)):
        raise UsageError(f"there is no file {target!r}")
    elif is_bare_name(target):
        if find != "jobs":
            raise UsageError(f"{target!r} is not a URL or a file; to try it as an employer's name, add --find jobs")
        with working("Trying job boards"):
            offers = discovering.boards_named([target], config)[target].offers
    else:
        source = configs.make_source({"url": with_scheme(target.strip())} | ({"find": find} if find else {}), config)
        with working("Searching"):
            offers = discovering.discover(source, config)
    if as_json:
        show_objects(map(asdict, offers))
    elif offers:
        show_offers(offers)
        say(f"To watch one: {shlex.join(['monitor', 'add', offers[0].url])}")
    else:
        say("Nothing to watch was found from there.")


def show_offers(offers: Sequence["Offer"], numbered: bool = False) -> None:
    def brief(cells: dict[str, str]) -> tuple[str, ...]:
        facts = (cells["holds"], cells["kind"], cells["postings"] and f"{cells['postings']} postings")
        heading = " ".join(filter(None, (cells.get("number"), cells["title"] or cells["url"])))
        return heading, " · ".join(filter(None, facts)), cells["such as"], cells["url"]

    columns = ("number", "holds", "kind", "postings", "title", "url", "such as")
    rows = [
        (number, o.find, o.kind and kind_named(o.kind).noun, o.count, o.title, o.url, " | ".join(o.examples))
        for number, o in enumerate(offers, 1)
    ]
    show(columns[not numbered :], (row[not numbered :] for row in rows), brief=brief)


def confirmed_board(name: str, found: "NamedBoards", *, yes: bool) -> str | None:
    """Show the boards that have this name, and give the one that the user says is the employer's."""
    offers = found.offers
    if yes and len(offers) == 1:
        return offers[0].url
    say(f"A namesake may have the same address. Found for {name}:")
    show_offers(offers, numbered=len(offers) > 1)
    try:
        if len(offers) == 1:
            return offers[0].url if click.confirm("Is this the employer?", err=True) else None
        number: int = click.prompt("Which is the employer? (0 for none)", type=click.IntRange(0, len(offers)), err=True)
    except click.Abort:
        if sys.stdin.isatty():
            raise
        say("")  # nobody is there to answer
        return None
    return offers[number - 1].url if number else None


def no_board(found: "NamedBoards") -> str:
    """Why a name gave no source, and what to do."""
    if found.offers:
        boards = ", ".join(f"{offer.url} ({offer.count} open)" for offer in found.offers)
        return f"not confirmed, and a namesake may own {boards}; add the right one by its address"
    silent = f" ({found.unanswered} of the tries got no answer)" if found.unanswered else ""
    return f"no job board has that name{silent}; give the employer's home page instead"
