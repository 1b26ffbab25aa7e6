from collections import Counter

import pytest

from monitor.model import DAY, HOUR, MINUTE, WEEK
from tests.plan.world import MONDAY, World, mixed, office, steady

ON_PACE = pytest.approx(1, abs=0.1)


def flat(count, pace=HOUR, **keys):
    """Sources with no weekends, so that any one day shows the mean interval."""
    world = World(pace)
    for n in range(count):
        world.add(steady((60, 0.2, 1, 8, 0.1)[n % 5], n), **keys)
    return world


def busiest_five_minutes(world, since):
    slots = Counter(time // 300 for site in world.sites for time in site.checks if time > since)
    return max(slots.values()) / len(world.sites)


@pytest.mark.parametrize("dated", [True, False])
@pytest.mark.parametrize("per_day", [0, 0.1, 100])
def test_a_lone_source_is_checked_at_the_pace_from_the_start(per_day, dated):
    world = World()
    world.add(steady(per_day), dated=dated)
    assert world.run(2 * DAY) == ON_PACE


def test_many_sources_are_checked_at_the_pace_on_the_first_day():
    assert flat(100).run(DAY) == ON_PACE


@pytest.mark.parametrize("pace", [15 * MINUTE, HOUR, 6 * HOUR, DAY])
def test_the_pace_holds_over_a_week_with_nights_and_weekends(pace):
    world = mixed(6, pace)
    world.run(DAY)
    assert world.run(WEEK) == ON_PACE


def test_a_pace_of_seconds_is_kept():
    assert flat(5, 10, min_interval=1).run(10 * MINUTE) == ON_PACE


@pytest.mark.parametrize("period", [5 * MINUTE, 30 * MINUTE])
def test_the_pace_holds_under_cron(period):
    assert flat(10).cron(3 * DAY, period) == ON_PACE


def test_a_fresh_planner_for_every_check_plans_exactly_as_one_that_lives_on():
    loop, cron = mixed(6, host="shared.example"), mixed(6, host="shared.example")
    loop.run(3 * DAY)
    cron.run(3 * DAY, restarting=True)
    assert [site.checks for site in cron.sites] == [site.checks for site in loop.sites]
    assert cron.shared == loop.shared


@pytest.mark.parametrize("pace", [20 * MINUTE, 3 * HOUR])
def test_an_edited_pace_is_followed_at_once(pace):
    world = flat(10)
    world.run(3 * DAY)
    world.restart(pace)
    assert world.run(DAY) == ON_PACE


def test_removing_the_busy_sources_gives_their_checks_to_the_rest():
    world = flat(30)
    world.run(2 * DAY)
    world.sites = world.sites[4:5]
    world.run(6 * HOUR)
    assert world.run(2 * DAY) == ON_PACE


def test_forced_checks_do_not_slow_later_ones():
    world = flat(10)
    world.run(DAY)
    for _ in range(100):
        world.now += 20
        for site in world.sites:
            world.check(site)
    assert world.run(DAY) == ON_PACE


@pytest.mark.parametrize("jump", [9 * HOUR, 3 * WEEK, -5 * HOUR, -400 * DAY, 4000 * DAY])
def test_the_pace_holds_after_a_sleep_or_a_clock_jump(jump):
    world = flat(10)
    world.run(2 * DAY)
    world.now += jump
    for site in world.sites:
        site.times, site.due = [time + jump for time in site.times], world.now
    assert world.run(WEEK) == ON_PACE


def test_sources_that_the_user_slowed_or_fixed_do_not_speed_up_the_others():
    world = World()
    ordinary = world.add(steady(5))
    for seed in range(5):
        world.add(steady(5, seed), min_interval=DAY)
        world.add(steady(5, seed), every=DAY)
    world.run(3 * DAY)
    assert len(ordinary.checks) / 72 == ON_PACE


def test_a_large_import_is_never_due_all_at_once_again():
    world, schedules = World(), [office(0.3, seed) for seed in range(50)]
    for n in range(1100):
        world.add(schedules[n % 50], host="jobs.example")
    world.run(DAY)
    assert busiest_five_minutes(world, MONDAY) < 0.3  # office hours alone take about 0.2


def test_sources_checked_together_after_a_sleep_are_spread_out_again():
    world = flat(200)
    world.run(4 * HOUR)
    woke = world.now = world.now + 10 * HOUR
    world.run(6 * HOUR)
    assert busiest_five_minutes(world, woke) < 0.2
