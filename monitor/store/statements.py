"""Ready-made statements for what every check does. Building a peewee query costs more than running it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from functools import cache
from itertools import islice
from typing import Any, TypeVar

from peewee import Database, Model

T = TypeVar("T")
Values = Mapping[str, Any]

CHUNK = 500  # values in one IN (...), well under every database's limit


def chunked(values: Iterable[T], size: int) -> Iterator[list[T]]:
    """Lists of at most `size` values. peewee's pads each to its full size, which costs more than a short query."""
    rest = iter(values)
    while chunk := list(islice(rest, size)):
        yield chunk


def slots(values: Sized) -> str:
    """What follows IN, with a parameter for each value."""
    return f"({', '.join('?' * len(values))})"


def among(column: str, ids: Iterable[int]) -> str:
    """An IN condition with the ids written out, as there may be more than a statement can have parameters."""
    return f"{column} IN ({', '.join(map(str, ids)) or 'NULL'})"


def _spelt(db: Database, sql: str) -> str:
    return sql if db.param == "?" else sql.replace("%", "%%").replace("?", db.param)


def rows(db: Database, sql: str, *params: Any) -> list[Any]:
    """Run a query written with `?` for its parameters."""
    return list(db.execute_sql(_spelt(db, sql), params).fetchall())


def run(db: Database, sql: str, *params: Any) -> int:
    """Run a statement written with `?` for its parameters, and count the rows it changed."""
    return int(db.execute_sql(_spelt(db, sql), params).rowcount)


@cache
def _converters(model: type[Model]) -> dict[str, Callable[[Any], Any]]:
    return {name: field.db_value for name, field in model._meta.fields.items()}


@cache
def _defaults(model: type[Model]) -> Values:
    return {field.name: default for field, default in model._meta.defaults.items()}


@cache
def _insert_sql(model: type[Model], names: tuple[str, ...], param: str) -> str:
    columns = ", ".join(f'"{name}"' for name in names)
    return f"INSERT INTO {model._meta.table_name} ({columns}) VALUES ({', '.join([param] * len(names))})"


def _params(model: type[Model], values: Values) -> list[Any]:
    convert = _converters(model)
    return [None if value is None else convert[name](value) for name, value in values.items()]


def insert(db: Database, model: type[Model], values: Values) -> int:
    """Add a row, and give its id."""
    values = {**_defaults(model), **values}
    sql, params = _insert_sql(model, tuple(values), db.param), _params(model, values)
    if db.returning_clause:
        return int(db.execute_sql(sql + " RETURNING id", params).fetchone()[0])
    return int(db.execute_sql(sql, params).lastrowid)


def put(db: Database, model: type[Model], values: Values) -> None:
    """Add a row, or replace the one that has its primary key."""
    key = model._meta.get_primary_keys()[0].name
    changes = ", ".join(f'"{name}" = excluded."{name}"' for name in values if name != key)
    sql = f'{_insert_sql(model, tuple(values), db.param)} ON CONFLICT ("{key}") DO UPDATE SET {changes}'
    db.execute_sql(sql, _params(model, values))


def update(db: Database, model: type[Model], row_id: int, values: Values) -> None:
    changes = ", ".join([f'"{name}" = ?' for name in values])
    run(db, f"UPDATE {model._meta.table_name} SET {changes} WHERE id = ?", *_params(model, values), row_id)
