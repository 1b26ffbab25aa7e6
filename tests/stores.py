"""Running the same tests on both databases. With ALL_ON_POSTGRESQL=1, that is every test that uses `app`."""

import os

from monitor.run import hands

_ON_BOTH = (
    "tests/store/",
    "tests/run/test_copies.py",
    "tests/run/test_details.py",
    "tests/run/test_postings.py",
    "tests/run/test_sitemaps.py",
    "tests/run/test_sweep.py",
    "tests/web/test_api.py",
    "tests/web/test_today.py",
)


def runs_on_both(test):
    """A test that names `app.database` or `sqlite3` is about the file."""
    chosen = os.environ.get("ALL_ON_POSTGRESQL") or test.nodeid.startswith(_ON_BOTH)
    about_the_file = {"database", "sqlite3"} & set(test.function.__code__.co_names)
    return chosen and not about_the_file and not test.nodeid.startswith("tests/cluster/")


def pack_results(monkeypatch):
    """Have each result make the journey that it would from a worker."""
    from monitor.cluster import wire

    def steps_of(task, subject, source, *rest, steps_of=hands.steps_of):
        return wire.decode(wire.encode((yield from steps_of(task, subject, source, *rest))), source)

    monkeypatch.setattr(hands, "steps_of", steps_of)
