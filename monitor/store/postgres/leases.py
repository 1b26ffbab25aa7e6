"""Which workers are alive, and which of them has each host. Times are the server's, so no worker's clock matters."""

from collections.abc import Collection

from peewee import Database

from monitor.store.statements import rows, run

LEASE = 15  # seconds of silence after which a worker's hosts and checks go to others

TABLES = (
    "worker (name TEXT PRIMARY KEY, queues TEXT[] NOT NULL, seen TIMESTAMPTZ NOT NULL)",
    "host (name TEXT PRIMARY KEY, worker TEXT, free_at TIMESTAMPTZ NOT NULL)",
)

# Nobody could renew a lease while the server was down, so each runs afresh from its start.
_LIVES = f"greatest(seen, pg_postmaster_start_time()) > now() - interval '{LEASE} seconds'"
LIVING = f"(SELECT name FROM worker WHERE {_LIVES})"


def renew(db: Database, worker: str, queues: Collection[str]) -> None:
    sql = "INSERT INTO worker VALUES (?, ?, now()) ON CONFLICT (name) DO UPDATE SET seen = now()"
    run(db, sql, worker, list(queues))


def resign(db: Database, worker: str) -> None:
    run(db, "DELETE FROM worker WHERE name = ?", worker)


def served(db: Database) -> set[str]:
    """The queues that a living worker takes from."""
    return {queue for (queue,) in rows(db, f"SELECT DISTINCT unnest(queues) FROM worker WHERE {_LIVES}")}


def take(db: Database, host: str, worker: str) -> float | None:
    """Lease a host. Return None on success, or else the seconds that the host has yet to rest, which may be 0."""
    sql = f"""WITH taken AS (
            INSERT INTO host VALUES (?, ?, now()) ON CONFLICT (name) DO UPDATE SET worker = excluded.worker
            WHERE host.free_at <= now()
                AND (host.worker IS NULL OR host.worker = excluded.worker OR host.worker NOT IN {LIVING})
            RETURNING 1)
        SELECT EXISTS (SELECT FROM taken), (SELECT extract(epoch FROM free_at - now()) FROM host WHERE name = ?)"""
    taken, rest = rows(db, sql, host, worker, host)[0]
    return None if taken else max(rest or 0.0, 0.0)


def give_back(db: Database, host: str, worker: str, pause: float) -> None:
    sql = "UPDATE host SET worker = NULL, free_at = now() + make_interval(secs => ?) WHERE name = ? AND worker = ?"
    run(db, sql, float(pause), host, worker)


def expire(db: Database) -> None:
    """Delete dead workers, and hosts that are neither leased nor resting."""
    run(db, f"DELETE FROM worker WHERE NOT {_LIVES}")
    run(db, "DELETE FROM host WHERE worker IS NULL AND free_at <= now()")
