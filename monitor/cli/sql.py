"""`monitor sql`."""

from pathlib import Path

import click

from monitor.cli.common import json_option, open_store


@click.command()
@click.argument("query")
@json_option
@click.pass_obj
def sql(explicit: Path | None, query: str, as_json: bool) -> None:
    """Run a read-only SQL query.

    The views are sources, postings, events, checks and deliveries.
    """
    from monitor.cli.output import show
    from monitor.store.reports import users_query

    with users_query(open_store(explicit)[1], query) as (columns, rows):
        show(columns, rows, as_json)
