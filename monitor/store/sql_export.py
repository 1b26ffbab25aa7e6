"""A table of postings in the user's own MySQL, MariaDB or PostgreSQL database."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from monitor.model import UsageError
from monitor.store.statements import chunked

KEY = ("id", "first_seen")  # each store counts from 1, so by id alone a new one would overwrite an old one's rows
CONNECT_WAIT, REPLY_WAIT = 10, 300  # seconds
BATCH = 1000  # rows in a transaction
_MARK = "Postings exported by monitor"  # the table's comment: no other table is ever written to
_MYSQL_OPTIONS = ("ssl_ca", "ssl_cert", "ssl_key", "ssl_verify_cert", "ssl_verify_identity", "unix_socket")


class Postgresql:
    types: Mapping[str, str] = {"text": "text", "time": "timestamptz", "number": "double precision"}
    comment = "SELECT obj_description(oid, 'pg_class') FROM pg_class WHERE oid = to_regclass(quote_ident(%s))"

    def connect(self, url: str) -> Any:
        import psycopg

        try:
            return psycopg.connect("postgresql://" + url.partition("://")[2], connect_timeout=CONNECT_WAIT)
        except psycopg.ProgrammingError:  # it quotes the address
            raise ValueError from None

    def creation(self, table: str, definition: str) -> list[str]:
        return [f'CREATE TABLE "{table}" ({definition})', f"""COMMENT ON TABLE "{table}" IS '{_MARK}'"""]

    def on_conflict(self, table: str, names: Sequence[str]) -> str:
        """A row that has not changed is left alone, or each export would leave a dead copy of the table."""
        old, new = (", ".join(f'"{row}"."{name}"' for name in names) for row in (table, "excluded"))
        changes = ", ".join(f'"{name}" = excluded."{name}"' for name in names)
        return f"ON CONFLICT ({', '.join(KEY)}) DO UPDATE SET {changes} WHERE ({old}) IS DISTINCT FROM ({new})"


class Mysql:
    types: Mapping[str, str] = {"text": "longtext", "time": "datetime", "number": "double"}
    comment = "SELECT table_comment FROM information_schema.tables WHERE table_schema = database() AND table_name = %s"

    def connect(self, url: str) -> Any:
        import pymysql

        parts = urlsplit(url)
        options: dict[str, Any] = dict(parse_qsl(parts.query), charset="utf8mb4")
        port, name = parts.port or 3306, unquote(parts.path.strip("/"))
        if not name or options.keys() - {*_MYSQL_OPTIONS, "charset"}:
            raise UsageError(
                f"write mysql://user:password@host/database, with no option but {', '.join(_MYSQL_OPTIONS)}"
            )
        return pymysql.connect(
            host=parts.hostname,
            port=port,
            user=unquote(parts.username or ""),
            password=unquote(parts.password or "").encode(),
            database=name,
            sql_mode="ANSI_QUOTES,STRICT_ALL_TABLES",
            connect_timeout=CONNECT_WAIT,
            read_timeout=REPLY_WAIT,
            write_timeout=REPLY_WAIT,
            **options,
        )

    def creation(self, table: str, definition: str) -> list[str]:
        return [f"""CREATE TABLE "{table}" ({definition}) CHARACTER SET utf8mb4 COMMENT '{_MARK}'"""]

    def on_conflict(self, table: str, names: Sequence[str]) -> str:
        return "ON DUPLICATE KEY UPDATE " + ", ".join(f'"{name}" = VALUES("{name}")' for name in names)


def upsert(
    server: Postgresql | Mysql, url: str, table: str, kinds: Mapping[str, str], rows: Iterable[Sequence[Any]]
) -> int:
    """Add or update rows, which have a value for each name in `kinds`, and count them. Raises the driver's errors."""
    if not re.fullmatch(r"\w+", table) or len(table.encode()) > 63:
        raise UsageError(f"{table!r} cannot name a table; use up to 63 letters, digits and underscores")
    types = {"link": server.types["text"], "integer": "bigint", "flag": "boolean", **server.types}
    names = ", ".join(f'"{name}"' for name in kinds)
    statement = f'INSERT INTO "{table}" ({names}) VALUES ({", ".join(["%s"] * len(kinds))}) '
    statement += server.on_conflict(table, list(kinds))
    count = 0
    with closing(server.connect(url)) as connection:
        cursor = connection.cursor()
        _prepare(server, cursor, table, {name: f'"{name}" {types[kind]}' for name, kind in kinds.items()})
        connection.commit()
        for batch in chunked(rows, BATCH):
            cursor.executemany(statement, batch)
            connection.commit()
            count += len(batch)
    return count


def _prepare(server: Postgresql | Mysql, cursor: Any, table: str, columns: Mapping[str, str]) -> None:
    cursor.execute(server.comment, [table])
    if (found := cursor.fetchone()) is None:
        for statement in server.creation(table, f"{', '.join(columns.values())}, PRIMARY KEY ({', '.join(KEY)})"):
            cursor.execute(statement)
    elif found[0] != _MARK:
        raise UsageError(f"the table {table} was not made by an export, so it is left alone; name another")
    cursor.execute(f'SELECT * FROM "{table}" LIMIT 0')
    present = {column[0] for column in cursor.description}
    for name, definition in columns.items():
        if name not in present:
            cursor.execute(f'ALTER TABLE "{table}" ADD COLUMN {definition}')
