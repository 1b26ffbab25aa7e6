from monitor.model import DAY, HOUR, MINUTE, Source
from monitor.plan import back_off, urgency

SOURCE = Source(url="https://example.org/")


def test_back_off_doubles_and_stops_at_six_hours():
    assert [back_off(n, SOURCE, HOUR) / MINUTE for n in (1, 2, 3, 7, 8, 100_000)] == [5, 10, 20, 320, 360, 360]


def test_back_off_starts_from_the_users_own_interval():
    assert back_off(1, Source(url=SOURCE.url, every=2), HOUR) == 2
    assert back_off(1, Source(url=SOURCE.url, min_interval=HOUR), HOUR) == HOUR


def test_the_most_postings_waiting_by_weight_go_first():
    def rank(per_day, weight):
        return urgency(per_day / DAY, weight, 0, HOUR, HOUR)

    assert rank(100, 1) > rank(1, 10) > rank(5, 1) > rank(1, 1)


def test_a_source_never_checked_goes_after_a_busy_one_and_before_a_quiet_one():
    assert urgency(100 / DAY, 1, 0, HOUR, HOUR) > urgency(0, 1, None, HOUR, HOUR) > urgency(1 / DAY, 1, 0, HOUR, HOUR)


def test_a_silent_weightless_source_is_not_starved_by_busy_ones():
    rates = [0.0] + [200 / DAY] * 20
    last = [0.0] * len(rates)
    for now in range(600, 2 * DAY, 600):
        ranks = [urgency(rate, bool(rate), at, at + 300, now) for rate, at in zip(rates, last, strict=True)]
        last[ranks.index(max(ranks))] = now
    assert last[0] > 0
