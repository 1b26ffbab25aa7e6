"""`monitor import`."""

from pathlib import Path

import click

from monitor.report.wording import counted


@click.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--encoding", metavar="NAME", help="The file's encoding, if it is not UTF-8 or UTF-16: gbk, cp1252.")
@click.option("--dry-run", is_flag=True, help="List what would be added, and change nothing.")
@click.pass_obj
def import_(explicit: Path | None, file: Path, encoding: str | None, dry_run: bool) -> None:
    """Add the sources in another tool's file.

    FILE is OPML, a list or CSV of addresses, urlwatch or webchanges jobs, or a changedetection.io backup.
    No request is made, and an address that the config already has is left alone.
    """
    from monitor.config import importers, load, locate
    from monitor.config.edit import add_sources
    from monitor.config.environment import unescape
    from monitor.config.secrets import shown
    from monitor.text import one_line

    config = load(locate(explicit), running=False, missing_ok=True)
    found = importers.plan(importers.read_file(file, encoding), config)
    if dry_run:
        for table in found.tables:
            click.echo(one_line(f"{unescape(table['name'])}: {shown(table['url'])}"))
    elif found.tables:
        add_sources(config.path, found.tables)
    for note, names in sorted(found.notes.items()):
        click.echo(f"{one_line(note)} ({len(names)})\n    {one_line(', '.join(names))}")
    sources = counted(len(found.tables), "source")
    present = f"; {found.present} already there" if found.present else ""
    click.echo(f"{'Would add' if dry_run else 'Added'} {sources} to {config.path}{present}.")
