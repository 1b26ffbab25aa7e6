import sys
from contextlib import closing
from datetime import UTC, datetime

import pytest

from tests.servers import PASSWORD
from tests.stock import NOON


@pytest.fixture(params=["postgresql", "mariadb"])
def remote(request):
    """The URL of an empty database, and a function that runs SQL in it."""
    url, server = (request.getfixturevalue(f"{request.param}_{part}") for part in ("url", "server"))

    def sql(statement):
        if request.param == "mariadb":
            connection = server.connect(database=url.rpartition("/")[2])
        else:
            connection = sys.modules["psycopg"].connect(url, autocommit=True)
        with closing(connection):
            cursor = connection.cursor()
            cursor.execute(statement)
            return list(cursor.fetchall()) if cursor.description else []

    return url, sql


def test_exporting_to_a_table_again_adds_and_updates(app, stock, remote):
    url, sql = remote
    cook = stock.add("厨师 😀 '); DROP TABLE x; %s", text="long\x00" * 30_000, salary_min=17.5, remote=True)
    assert PASSWORD not in app("export", "--to", url).output
    stock.change(cook, closed_at=NOON)
    stock.add("Chef")
    for _ in range(2):
        app("export", "--to", url)
    first, second = sql("SELECT title, length(text), salary_min, remote, closed_at FROM monitor_postings ORDER BY id")
    assert first[:4] == (cook.row.title, 120_000, 17.5, True)
    assert first[4].replace(tzinfo=first[4].tzinfo or UTC) == datetime.fromtimestamp(NOON, UTC)
    assert second == ("Chef", None, None, None, None)


def test_a_table_gains_columns_and_keeps_the_users_own(app, stock, remote):
    url, sql = remote
    stock.add("Cook", company="Acme")
    app("export", "--to", url, "--table", "jobs", "--columns", "title")
    sql("ALTER TABLE jobs ADD COLUMN note text")
    sql("UPDATE jobs SET note = 'mine'")
    app("export", "--to", url, "--table", "jobs", "--columns", "company")
    assert sql("SELECT title, company, note FROM jobs") == [("Cook", "Acme", "mine")]


def test_a_table_that_no_export_made_is_left_alone(app, stock, remote):
    url, sql = remote
    stock.add("Cook")
    sql("CREATE TABLE jobs (id bigint PRIMARY KEY)")
    assert "left alone" in app("export", "--to", url, "--table", "jobs", status=2).stderr
    assert "cannot name a table" in app("export", "--to", url, "--table", 'a"; b', status=2).stderr
    assert sql("SELECT * FROM jobs") == []


@pytest.mark.parametrize("server", ["postgresql", "mariadb", "redis"])
@pytest.mark.parametrize(("password", "status"), [("wrong-horse-9", 1), ("wrong/horse@9", 2), ("wrong%zzhorse", None)])
def test_a_wrong_password_is_reported_and_not_shown(app, stock, request, server, password, status):
    url = request.getfixturevalue(f"{server}_url").replace(PASSWORD, password)
    output = app("export", "--to", url, status=status or (2 if server == "postgresql" else 1)).output
    assert "Error" in output and "horse" not in output


def test_a_stream_has_one_entry_for_each_posting_oldest_first(app, stock, redis_url, redis_server):
    cook = stock.add("厨师", salary_min=17.5, remote=False)
    stock.add("Chef")
    with closing(redis_server.connect()) as client:

        def exported():
            app("export", "--to", redis_url)
            return client.xrange("monitor_postings")

        first = exported()
        assert [fields["title"] for _, fields in first] == ["厨师", "Chef"]
        assert [first[0][1].get(name) for name in ("salary_min", "remote", "url")] == ["17.5", "false", None]
        assert exported() == first
        stock.change(cook, title="Cook")
        assert [fields["title"] for _, fields in exported()] == ["Chef", "Cook"]
        client.xtrim("monitor_postings", 0, approximate=False)
        assert exported() == []
        client.delete("monitor_postings")
        assert len(exported()) == 2
        client.set("mine", "x")
        assert "left alone" in app("export", "--to", redis_url, "--table", "mine", status=2).stderr


@pytest.mark.parametrize(("extra", "module"), [("mysql", "pymysql"), ("postgresql", "psycopg"), ("redis", "redis")])
def test_a_missing_extra_says_how_to_install_it(app, stock, monkeypatch, extra, module):
    monkeypatch.setitem(sys.modules, module, None)
    assert f'pip install "{module}' in app("export", "--to", f"{extra}://127.0.0.1:9/a", status=1).stderr
