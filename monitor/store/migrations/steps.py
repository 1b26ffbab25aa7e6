"""What migrations are made of. Each step works on both SQLite and PostgreSQL."""

import logging
import time
from collections.abc import Iterable, Iterator

from peewee import Database, Field, Model, SchemaManager, SqliteDatabase

from monitor.model import StoredPosting
from monitor.store import index, postings, terms
from monitor.store.statements import CHUNK, rows, run

log = logging.getLogger(__name__)

PROGRESS_EVERY = 3.0  # seconds; a step that ends sooner says nothing


def add_missing(db: Database, models: Iterable[type[Model]]) -> None:
    """Add each table, column and index that the models have and the store lacks."""
    tables = set(db.get_tables())
    for model in models:
        table = model._meta.table_name
        if table in tables:
            present = {column[0] for column in db.execute_sql(f'SELECT * FROM "{table}" LIMIT 0').description}
            for field in model._meta.sorted_fields:
                if field.column_name not in present:
                    _add_column(db, table, field)
        SchemaManager(model, db).create_all(safe=True)


def _add_column(db: Database, table: str, field: Field) -> None:
    """Rows that exist get the field's default, so a field that cannot be null must have one."""
    definition, _ = db.get_sql_context().sql(field.ddl(db.get_sql_context())).query()
    if field.default is not None:
        definition += f" DEFAULT {_literal(db, field.default)}"
    run(db, f'ALTER TABLE "{table}" ADD COLUMN {definition}')


def _literal(db: Database, value: object) -> str:
    if isinstance(value, bytes):
        return f"x'{value.hex()}'" if isinstance(db, SqliteDatabase) else f"decode('{value.hex()}', 'hex')"
    return "'" + value.replace("'", "''") + "'" if isinstance(value, str) else str(value)


def each_posting(db: Database, doing: str) -> Iterator[StoredPosting]:
    """Every posting, oldest first and a few hundred in memory at a time. A long walk logs how far `doing` has got."""
    total = rows(db, "SELECT count(*) FROM posting")[0][0]
    done, last, logged = 0, 0, time.monotonic()
    while ids := [n for (n,) in rows(db, f"SELECT id FROM posting WHERE id > ? ORDER BY id LIMIT {CHUNK}", last)]:
        found = postings.by_id(db, ids)
        yield from (found[number] for number in ids)
        done, last = done + len(ids), ids[-1]
        if time.monotonic() - logged > PROGRESS_EVERY:
            # A warning is shown even by a command that keeps no log.
            log.warning("%s: %s of %s postings", doing, f"{done:,}", f"{total:,}")
            logged = time.monotonic()


def rebuild_index(db: Database, doing: str) -> None:
    """Make the search index afresh from the postings."""
    for table in ("search_term", "search"):
        run(db, f"DROP TABLE IF EXISTS {table}")
    search = index.of(db)
    search.create(db)
    for known in each_posting(db, doing):
        search.replace(db, known.id, "", terms.document(known))
