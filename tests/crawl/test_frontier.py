from contextlib import closing
from functools import partial

from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.crawl import frontier as queues
from monitor.crawl.frontier import Frontier, FrontierStore, UrlRecord
from monitor.store import database, frontier

MOVES = st.dictionaries(st.integers(0, 20), st.none() | st.tuples(st.integers(0, 1), st.integers(-3, 3)))


def test_queues_keep_their_order_across_checks(tmp_path, monkeypatch):
    monkeypatch.setattr(queues, "BATCH", 3)

    @settings(max_examples=40)
    @given(st.lists(MOVES, min_size=1, max_size=3))
    def holds(checks):
        expected = {}
        for number, moves in enumerate(checks):
            store = FrontierStore(partial(frontier.by_key, db, 1), partial(frontier.in_queue, db, 1))
            front = Frontier(UrlRecord, store if number else None)
            front.head(0)
            for key, place in moves.items():
                front.put(key, UrlRecord(f"/{key}"), *place) if place else front.drop(key)
            expected |= moves
            order = []
            while head := front.head(0):
                front.take(head[0])
                order.append((head[2], head[0]))
            assert order == sorted((place[1], key) for key, place in expected.items() if place and place[0] == 0)
            with db.atomic():
                frontier.apply(db, 1, front.delta())

    with closing(database.connect(str(tmp_path / "monitor.db"))) as db:
        holds()
