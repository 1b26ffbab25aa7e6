"""Importing peewee without the drivers for database servers, which take longer to load than all the rest of a start."""

import sys
from importlib import import_module

_SERVER_DRIVERS = ("psycopg", "psycopg2", "pymysql", "MySQLdb")


def load_peewee_for_sqlite() -> None:
    """peewee imports every driver that is installed. After this it knows of none, so it cannot open PostgreSQL.

    The drivers themselves can still be imported, as exports do. Once peewee is loaded, this changes nothing.
    """
    hidden = [name for name in _SERVER_DRIVERS if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]  # None makes an import fail
    try:
        import_module("peewee")
    finally:
        for name in hidden:
            del sys.modules[name]
