"""Work that the scheduler has handed out. The broker carries only a ticket's number, so it has nothing to lose.

A ticket is open, then claimed by a worker, then answered, and is deleted when the scheduler collects the answer.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from peewee import Database

from monitor.store.postgres import leases
from monitor.store.statements import rows, run

_TABLE = """ticket (id BIGINT PRIMARY KEY, task TEXT NOT NULL, subject BIGINT NOT NULL, host TEXT NOT NULL,
    source TEXT NOT NULL, queue TEXT NOT NULL, deaths INTEGER NOT NULL, worker TEXT, answer BYTEA)"""


class Ticket(NamedTuple):
    id: int
    task: str  # check or details
    subject: int  # the source's id, or the posting's
    host: str
    source: str  # its table as JSON, with `${NAME}` not expanded
    queue: str
    deaths: int = 0  # of workers that had claimed it


def prepare(db: Database) -> None:
    """Create the tables for tickets and leases. They hold no history, and only a store with a broker has them."""
    if "ticket" in db.get_tables():  # a worker need not wait for a scheduler's long transaction
        return
    with db.atomic():
        for table in (_TABLE, *leases.TABLES):
            run(db, f"CREATE TABLE IF NOT EXISTS {table}")


def issue(db: Database, tickets: Sequence[Ticket]) -> None:
    """Issuing a ticket again does nothing."""
    sql = """INSERT INTO ticket SELECT * FROM unnest(?::bigint[], ?::text[], ?::bigint[], ?::text[], ?::text[],
        ?::text[], ?::integer[]) ON CONFLICT DO NOTHING"""
    if tickets:
        run(db, sql, *map(list, zip(*tickets, strict=True)))


def claim(db: Database, ids: Collection[int], worker: str, queues: Collection[str]) -> list[Ticket]:
    """Claim the tickets that no other worker has. The worker's own come again, since it may have missed the reply."""
    sql = f"""UPDATE ticket SET worker = ? WHERE id = ANY(?::bigint[]) AND queue = ANY(?) AND answer IS NULL
        AND (worker IS NULL OR worker = ?) RETURNING {", ".join(Ticket._fields)}"""
    return sorted(Ticket(*row) for row in rows(db, sql, worker, list(ids), list(queues), worker))


def answer(db: Database, ticket: int, data: bytes) -> None:
    """A ticket's first answer is the one kept."""
    run(db, "UPDATE ticket SET answer = ? WHERE id = ? AND answer IS NULL", data, ticket)


def pass_on(db: Database, ticket: int, queue: str) -> None:
    run(db, "UPDATE ticket SET worker = NULL, queue = ? WHERE id = ?", queue, ticket)


def hand_back(db: Database, worker: str) -> None:
    run(db, "UPDATE ticket SET worker = NULL WHERE worker = ? AND answer IS NULL", worker)


def collect(db: Database) -> list[tuple[int, bytes]]:
    return rows(db, "DELETE FROM ticket WHERE answer IS NOT NULL RETURNING id, answer")


def reopen_orphans(db: Database) -> dict[int, str | None]:
    """Reopen the tickets of dead workers. Gives every ticket, with its queue if it is open."""
    orphaned = f"answer IS NULL AND worker IS NOT NULL AND worker NOT IN {leases.LIVING}"
    run(db, f"UPDATE ticket SET worker = NULL, deaths = deaths + 1 WHERE {orphaned}")
    return dict(rows(db, "SELECT id, CASE WHEN worker IS NULL AND answer IS NULL THEN queue END FROM ticket"))


def withdraw(db: Database, ids: Collection[int] | None = None) -> None:
    """Delete these tickets, or all. Their sources and postings are still due."""
    if ids is None:
        run(db, "DELETE FROM ticket")
    else:
        run(db, "DELETE FROM ticket WHERE id = ANY(?::bigint[])", list(ids))
