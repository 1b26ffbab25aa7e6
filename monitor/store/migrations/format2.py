"""From format 1 to format 2.

New tables, columns and indexes need no code here: they are added from the models. What fills them is listed below.
"""

from collections.abc import Callable, Iterable
from typing import Any

from peewee import Database, Model

from monitor.compare.identity import keys_of
from monitor.model import StoredPosting
from monitor.store import marks
from monitor.store.migrations import facts, steps
from monitor.store.statements import run, update
from monitor.store.tables import PostingRow

# These run once every table and column exists.
BACKFILLS: list[Callable[[Database], None]] = [
    marks.share_all,
]

# Each gives the columns to set on one posting. They share one walk, and each sees the posting as it was before it.
POSTING_BACKFILLS: list[Callable[[StoredPosting], dict[str, Any]]] = [facts.derived]


def migrate(db: Database, models: Iterable[type[Model]]) -> None:
    run(db, "DROP INDEX IF EXISTS errandrow_due")  # it is made again below, under its model's new name
    steps.add_missing(db, models)
    for backfill in BACKFILLS:
        backfill(db)
    for known in steps.each_posting(db, "upgrading the database, step 1 of 2"):
        values: dict[str, Any] = {}
        for fill in (*POSTING_BACKFILLS, _identity_keys):
            values |= fill(known)
        if values:
            update(db, PostingRow, known.id, values)
    steps.rebuild_index(db, "upgrading the database, step 2 of 2")


def _identity_keys(known: StoredPosting) -> dict[str, Any]:
    """Keys depend on the noise masks and the rules for links, and both have changed."""
    keys = keys_of(known.row)
    content = known.keys.content if known.pruned else keys.content  # a pruned posting has no text to hash
    new = {"guid_key": keys.guid, "link_key": keys.link, "title_key": keys.title, "content": content}
    old = (known.keys.guid, known.keys.link, known.keys.title, known.keys.content)
    return {name: value for (name, value), was in zip(new.items(), old, strict=True) if value != was}
