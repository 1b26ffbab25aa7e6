"""Running the same tests on both databases."""

from uuid import uuid4

from monitor.scheduler import executor

_ON_BOTH = (
    "tests/store/",
    "tests/scheduler/test_applications.py",
    "tests/check/test_article_edits.py",
    "tests/commit/test_copies.py",
    "tests/check/test_details.py",
    "tests/check/test_postings.py",
    "tests/commit/test_reposts.py",
    "tests/check/test_sitemaps.py",
    "tests/commit/test_stories.py",
    "tests/scheduler/test_retention.py",
    "tests/check/test_unreadable.py",
    "tests/web/test_api.py",
    "tests/web/test_reading.py",
    "tests/web/test_today.py",
)


def runs_on_both(test):
    """A test that names `app.database` or `sqlite3` is about the file."""
    about_the_file = {"database", "sqlite3"} & set(test.function.__code__.co_names)
    return test.nodeid.startswith(_ON_BOTH) and not about_the_file


def new_schema(server):
    """The URL of an empty store. A schema is made much sooner than a database."""
    name = f"test_{uuid4().hex}"
    server.execute(f"CREATE SCHEMA {name}")
    return f"{server.url}/postgres?options=-csearch_path%3D{name}"


def pack_results(monkeypatch):
    """Have each result make the journey that it would from a worker."""
    from monitor.cluster import wire

    def steps_of(task, subject, source, *rest, steps_of=executor.steps_of):
        return wire.decode(wire.encode((yield from steps_of(task, subject, source, *rest))), source)

    monkeypatch.setattr(executor, "steps_of", steps_of)
