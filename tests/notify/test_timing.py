from datetime import datetime
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.config import Channel, Schedule
from monitor.model import DAY, HOUR
from monitor.notify.timing import SendContext, back_off, batches, release
from monitor.store.outbox import Delivery
from monitor.text import iso


def at(text):
    return datetime.fromisoformat(text).timestamp()


def berlin(**options):
    return Channel(url="json://127.0.0.1", timezone="Europe/Berlin", **options)


def delivery(number, queued, **more):
    fixed = {"channel": "c", "label": "c", "type": "new", "state": "pending"}
    return Delivery(id=number, event_id=number, queued=queued, time=queued, **fixed, **more)


@pytest.mark.parametrize(
    ("options", "queued", "released"),
    [
        ({"digest": Schedule.daily(480)}, "2027-01-04T06:59:00Z", "2027-01-04T07:00:00Z"),
        ({"digest": Schedule.daily(480)}, "2027-01-04T07:00:00Z", "2027-01-05T07:00:00Z"),
        ({"digest": Schedule.daily(480)}, "2027-03-27T12:00:00Z", "2027-03-28T06:00:00Z"),
        ({"digest": Schedule.daily(150)}, "2027-03-27T12:00:00Z", "2027-03-28T01:30:00Z"),  # 02:30 is skipped
        ({"digest": Schedule.daily(150)}, "2027-10-31T00:45:00Z", "2027-11-01T01:30:00Z"),  # 02:30 comes twice
        ({"quiet": (1320, 420)}, "2027-01-04T20:59:00Z", "2027-01-04T20:59:00Z"),
        ({"quiet": (1320, 420)}, "2027-01-04T21:00:00Z", "2027-01-05T06:00:00Z"),
        ({"quiet": (1320, 420)}, "2027-01-05T06:00:00Z", "2027-01-05T06:00:00Z"),
        ({"quiet": (720, 780)}, "2027-01-05T11:30:00Z", "2027-01-05T12:00:00Z"),
        ({"quiet": (1320, 150)}, "2027-10-31T01:10:00Z", "2027-10-31T01:30:00Z"),
        ({"quiet": (1320, 420), "digest": Schedule(2 * HOUR)}, "2027-01-04T20:00:00Z", "2027-01-05T06:00:00Z"),
    ],
)
def test_digests_and_quiet_hours_follow_the_local_clock(options, queued, released):
    assert iso(release(berlin(**options), at(queued), at(queued))) == released


@given(st.sampled_from(["2027-03-26T00:00Z", "2027-10-29T00:00Z"]), st.integers(0, 1439))
def test_under_cron_each_day_has_one_digest_and_each_alert_is_in_one(start, minute):
    channel, pending, digests = berlin(digest=Schedule.daily(minute)), [], []
    for run in range(4 * 24):
        now = at(start) + run * HOUR
        pending.append(delivery(run, now))
        for batch in batches(channel, pending, SendContext(now)):
            digests.append(now)
            pending = [left for left in pending if left not in batch]
    assert all(abs(later - earlier - DAY) <= HOUR for earlier, later in pairwise(digests))
    assert len(digests) >= 3
    assert all(left.queued > digests[-1] for left in pending)


@pytest.mark.parametrize(("count", "sizes"), [(10, [1] * 10), (11, [11])])
def test_more_than_ten_alerts_share_a_message(count, sizes):
    assert list(map(len, batches(berlin(), [delivery(n, 0) for n in range(count)], SendContext(1)))) == sizes


def test_a_busy_loop_waits_for_a_lull_but_not_for_ever():
    trickle = [delivery(second, second) for second in range(61)]
    assert not batches(berlin(), trickle[:30], SendContext(30, busy=True))
    assert batches(berlin(), trickle[:30], SendContext(36, busy=True))
    assert batches(berlin(), trickle, SendContext(60, busy=True))


def test_a_fresh_alert_goes_before_a_retry_and_without_one_that_is_backing_off():
    pending = [delivery(1, 0, tries=2), delivery(2, 0, tries=1, due=99), delivery(3, 0)]
    assert [batch[0].id for batch in batches(berlin(), pending, SendContext(50))] == [3, 1]


def test_back_off_grows_and_levels_off():
    assert [back_off(tries) for tries in (1, 2, 3, 7, 100_000)] == [5, 15, 45, 1800, 1800]
