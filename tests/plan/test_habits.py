import pytest

from monitor.model import DAY, HOUR, WEEK
from monitor.plan import explain
from tests.plan.world import MONDAY, World, office, steady


def quiet_days(times, days):
    world = World()
    site = world.add(times)
    found = []
    for day in range(1, days + 1):
        world.run(DAY)
        found += [day] * explain(site.state, world.now).unusually_quiet
    return found


def test_nothing_is_claimed_of_a_source_never_checked():
    habits = explain(b"", MONDAY)
    assert (habits.per_week, set(habits.hours), habits.mean_delay, habits.unusually_quiet) == (0, {1}, None, False)


@pytest.mark.parametrize("dated", [True, False])
def test_the_rate_the_hours_and_the_delay_are_reported(dated):
    world = World()
    site = world.add(office(10), dated=dated)
    world.run(3 * WEEK)
    habits = explain(site.state, world.now)
    assert habits.per_week == pytest.approx(70, rel=0.2)
    assert sum(habits.hours) == pytest.approx(168, rel=0.03)
    assert habits.hours[12] > 5 * max(habits.hours[3], habits.hours[5 * 24 + 12])
    assert habits.mean_delay == pytest.approx(site.delay(MONDAY), rel=0.25)


def test_a_source_that_stops_is_unusually_quiet_until_it_publishes_again():
    days = quiet_days([time for time in steady(20) if not 7 < (time - MONDAY) / DAY < 19.5], 22)
    assert 10 < days[0] < 14
    assert days == list(range(days[0], 20))


def test_a_long_holiday_weekend_is_not_unusual():
    assert not quiet_days([time for time in office(20) if not 18 < (time - MONDAY) / DAY < 22], 28)


def test_a_source_that_publishes_in_bursts_is_not_quiet_between_them():
    assert not quiet_days([MONDAY + burst * 12 * DAY + n * 7000 for burst in range(-2, 4) for n in range(8)], 40)


def test_a_source_that_has_hardly_published_is_never_quiet():
    assert not quiet_days([MONDAY + HOUR, MONDAY + 5 * HOUR], 30)


def test_time_when_we_were_not_looking_is_not_silence():
    world = World()
    site = world.add(steady(20))
    world.run(WEEK)
    assert not explain(site.state, world.now + 10 * WEEK).unusually_quiet


def test_a_clock_that_jumps_ahead_is_not_silence():
    world = World()
    site = world.add([time for time in steady(20) if time < MONDAY + WEEK])
    world.run(WEEK + 2 * DAY)
    world.now += 400 * DAY
    world.check(site)
    assert not explain(site.state, world.now).unusually_quiet
