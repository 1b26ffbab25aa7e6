import pytest

from tests.servers import (  # noqa: F401
    mariadb_server,
    mariadb_url,
    postgresql_server,
    postgresql_url,
    redis_server,
    redis_url,
)
from tests.stock import stocked


@pytest.fixture
def stock(app):
    with stocked(app) as made:
        yield made
