"""`monitor preview`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec
from msgspec.structs import replace

from monitor.cli.common import json_option, load_config, say, start_log
from monitor.cli.discover import GOALS
from monitor.cli.output import echo, to_json
from monitor.cli.progress import working
from monitor.cli.sources import show_postings
from monitor.cli.targets import FILE_ENDINGS, UNKNOWN_URL, saved_document, with_scheme
from monitor.kinds import KINDS, kind_named
from monitor.model import Reading, UsageError
from monitor.report.plurals import counted

if TYPE_CHECKING:
    from monitor.config import Config

LONGEST_SELECTOR = 200  # characters; a longer one names each link in turn, and would fill the screen


@click.command()
@click.argument("target", metavar="URL_OR_FILE")
@click.option("--url", help="The address that a file came from, against which its links are resolved.")
@click.option("--kind", type=click.Choice(("auto", *KINDS, "posting")), help="`posting` reads one article or job page.")
@click.option("--find", type=GOALS, help="Search from the URL for its site's openings or news, and read those.")
@click.option("--content-type", default="", help="The Content-Type that a file was served with.")
@click.option("--items", metavar="SELECTOR", help="Try a selector that names the postings.")
@click.option("--select", metavar="SELECTOR", help="Try a selector for the region to watch.")
@click.option("--ignore", metavar="SELECTOR", multiple=True, help="Try dropping a region. May be repeated.")
@click.option("--browser", is_flag=True, help="Try drawing the page in Chromium.")
@json_option
@click.pass_obj
def preview(
    config_path: Path | None,
    /,
    target: str,
    url: str | None,
    kind: str | None,
    content_type: str,
    as_json: bool,
    **keys: Any,
) -> None:
    """Show what would be read, and store nothing.

    Give a URL, a saved file or the name of a source.
    """
    from monitor import config as configs
    from monitor.blocks import watched
    from monitor.check import preview as previews

    start_log()
    is_file = "://" not in target and os.path.isfile(target)
    config = load_config(config_path, sources=not is_file, running=False, missing_ok=True)
    table = _table_for(target, url, is_file, config)
    one_posting = kind == "posting"
    keys |= {"kind": None if one_posting else kind, "ignore": list(keys["ignore"])}
    source = configs.make_source(table | {key: value for key, value in keys.items() if value}, config)
    saved = saved_document(Path(target), source.url, content_type) if is_file else None
    with working("Reading"):
        if one_posting:
            reading = previews.preview_posting(source, config, saved)
        else:
            reading = previews.preview_saved(saved, source) if saved else previews.preview(source, config)
    show = _print_json if as_json else _print_posting if one_posting else _print
    show(replace(reading, blocks=tuple(watched(reading.blocks))))


def _table_for(target: str, url: str | None, is_file: bool, config: "Config") -> dict[str, Any]:
    """The table of the source that the target names, or else a new one for its URL."""
    from monitor.config import written_sources
    from monitor.config.keys import suggestion

    if any(source.name == target for source in config.sources):
        return written_sources(config)[target]
    host = target.split("/")[0].strip(".")
    if not (is_file or "://" in target) and (url or "." not in host or host.endswith(FILE_ENDINGS)):
        likely = suggestion(target, (source.name for source in config.sources))
        raise UsageError(f"{target!r} is not a URL, a file or the name of a source{likely}")
    return {"url": with_scheme(url or UNKNOWN_URL if is_file else target)}


def _print_json(reading: Reading) -> None:
    from monitor.serialise import posting_json

    result = {
        "kind": reading.kind,
        "title": reading.title,
        "postings": [posting_json(posting) for posting in reading.postings],
        "text": "\n".join(block.text for block in reading.blocks) or None,
        "notes": reading.notes,
        "warnings": reading.warnings,
        "candidates": msgspec.to_builtins(reading.candidates),
    }
    click.echo(to_json(result))


def _print_posting(reading: Reading) -> None:
    say("Kind: posting.")
    show_postings(reading.postings)
    echo("\n" + (reading.postings[0].text or ""))


def _print(reading: Reading) -> None:
    blocks, postings = counted(len(reading.blocks), "block"), counted(len(reading.postings), "posting")
    size = postings if kind_named(reading.kind).has_postings else f"{blocks} of text"
    say(f"Kind: {reading.kind}, with {size}.")
    if reading.instead:
        say(f"The page embeds a job board, which would be read at {reading.instead.url}")
    for note in reading.notes:
        say(note)
    for warning in reading.warnings:
        say(f"Warning: {warning}.")
    show_postings(reading.postings)
    for block in reading.blocks:
        echo(block.text)
    candidates = [candidate for candidate in reading.candidates if len(candidate.items) <= LONGEST_SELECTOR]
    if candidates:
        say("\nTo choose a list yourself, put one of these lines under the source, or try it with --items:")
    for candidate in candidates:
        chosen = "chosen; " if candidate.chosen else ""
        say(f"  items = {to_json(candidate.items)}\n      {chosen}{candidate.count}: {' | '.join(candidate.titles)}")
