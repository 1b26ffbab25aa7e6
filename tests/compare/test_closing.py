from monitor.compare.closing import close
from monitor.model import DAY, HOUR


def closings(before, *readings, step=HOUR):
    """What closes at each reading. One given as a list is partial."""
    absent, closed = {}, []
    for number, shown in enumerate(readings):
        now_closed, absent = close(absent, before, set(shown), isinstance(shown, set), number * step)
        before = set(shown)
        closed.append(now_closed)
    return closed


def test_a_second_check_must_agree():
    assert closings({1, 2, 3}, {1, 2}, {1, 2}, {1, 2}) == [[], [3], []]


def test_a_posting_that_comes_back_starts_the_count_again():
    assert closings({1, 2, 3}, {1, 2}, {1, 2, 3}, {1, 2}, {1, 2}) == [[], [], [], [3]]


def test_a_partial_reading_closes_nothing_and_forgets_nothing():
    assert closings({1, 2, 3}, [1], [1], {1, 2}, {1, 2}) == [[], [], [], [3]]


def test_an_exodus_needs_four_checks_across_a_day():
    assert not any(closings({1, 2, 3}, *[{1}] * 10))
    assert closings({1, 2, 3}, *[{1}] * 4, step=DAY) == [[], [], [], [2, 3]]
