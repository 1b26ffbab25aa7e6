"""The network goes away, or the clock jumps."""

import datetime
import errno
import json
import socket
import time
from types import SimpleNamespace

import pytest

from monitor.model import DAY, HOUR, MINUTE
from tests.pages import ITEMS, A, feed, listing
from tests.sites import until

CRON = 30 * MINUTE


@pytest.fixture
def clock(monkeypatch):
    """Add to `clock.ahead` to move the time, for us and for `schedule`."""
    moved, real = SimpleNamespace(ahead=0), time.time

    class Moved(datetime.datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.datetime.fromtimestamp(time.time(), tz)

    monkeypatch.setattr(time, "time", lambda: real() + moved.ahead)
    monkeypatch.setattr("schedule.datetime", SimpleNamespace(**vars(datetime) | {"datetime": Moved}))
    return moved


@pytest.fixture
def network(watch, app, site, monkeypatch):
    """Four sources at the default pace, and a chat channel. Set `away` to "dns" or "route" to lose the sources."""
    state, look_up, connect = SimpleNamespace(away=None), socket.getaddrinfo, socket.socket.connect

    def resolve(host, *args, **options):
        if host == b"news.test" and state.away == "dns":
            raise socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution")
        return look_up("127.0.0.1" if host == b"news.test" else host, *args, **options)

    def dial(sock, address):
        if address[1] == site.server.server_port and state.away == "route":
            raise OSError(errno.ENETUNREACH, "Network is unreachable")
        connect(sock, address)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(socket.socket, "connect", dial)
    monkeypatch.setattr("monitor.fetch.addresses.DNS_SECONDS", 0)
    app.defaults["proxy"] = ""
    del watch.source["every"]
    site["/quiet"], watch.inbox["/chat"] = feed(A._replace(link="/other", title="Nothing happens here")), ""
    for number in range(3):
        app.watch(f"{site.url}/quiet?{number}", "feed")
    for source in app.sources:
        source["url"] = source["url"].replace("127.0.0.1", "news.test")
    app.notify.append({"url": watch.inbox.url.replace("http", "json") + "/chat"})
    app.run()
    return state


def cron(app, clock, seconds, period=CRON):
    for _ in range(seconds // period):
        clock.ahead += period
        app("run", "--once")


def chat(watch):
    return [json.loads(asked.body)["title"] for asked in watch.inbox.asked("/chat")]


@pytest.mark.parametrize("away", ["dns", "route"])
def test_a_day_without_the_network_is_one_notice_and_loses_nothing(watch, app, network, clock, away):
    network.away = away
    watch.publish()
    cron(app, clock, 4 * HOUR)
    cron(app, clock, 20 * HOUR, 4 * HOUR)
    assert chat(watch) == ["4 sources are failing"]
    assert all("network" in error for (error,) in app.sql("select last_error from sources"))
    network.away = None
    cron(app, clock, 6 * HOUR, 6 * HOUR)
    assert sorted(chat(watch)[1:]) == ["4 sources have recovered", f"New: {watch.items[1].title}"]
    assert (len(watch.told("failing")), len(watch.told("recovered"))) == (4, 4)
    watch.assert_whole()


def test_the_loop_catches_up_within_one_pace_of_the_networks_return(watch, app, network, clock, looping):
    network.away = "dns"
    watch.publish()
    with looping():
        for failures in range(1, 9):
            clock.ahead += 3 * HOUR if failures < 8 else 6 * HOUR
            until(lambda n=failures: app.sql("select min(failures) from sources") == [(n,)], 10)
        network.away = None
        clock.ahead += HOUR + MINUTE
        watch.await_news(2)
    watch.assert_whole()


def test_alerts_wait_out_a_day_without_their_channel(watch, app, clock):
    def refuse(asked):
        watch.inbox.log.remove(asked)
        raise ConnectionResetError

    watch.inbox["/hook"], watch.inbox.server.handle_error = refuse, lambda *_: None
    for _ in range(4):
        watch.publish()
        cron(app, clock, 6 * HOUR, 3 * HOUR)
    watch.inbox["/hook"] = ""
    cron(app, clock, CRON)
    assert len(watch.told("new")) == 4
    watch.assert_whole()


JUMPS = (400 * DAY, -400 * DAY, -3 * HOUR, -20 * 365 * DAY, 20 * 365 * DAY)


def test_cron_runs_go_on_through_clock_jumps(watch, app, clock):
    watch.source["every"] = "1h"
    for jump in JUMPS:
        clock.ahead += jump
        watch.publish()
        app("run", "--once")
        watch.await_news(0)
    assert watch.told("quiet") == watch.told("failing") == []
    watch.assert_whole()


def test_the_loop_goes_on_through_clock_jumps(watch, clock, looping):
    watch.source["every"] = "1h"
    watch.publish()
    with looping():
        watch.await_news()
        for jump in JUMPS:
            watch.publish()
            clock.ahead += jump
            watch.await_news()
    watch.assert_whole()


def test_a_clock_set_back_just_before_a_commit_does_not_strand_the_source(watch, clock, looping, monkeypatch):
    from monitor.commit.writer import Writer

    commit = Writer.commit

    def interrupted(writer, results):
        if not clock.ahead:
            clock.ahead = -DAY
            raise OSError("locked")
        commit(writer, results)

    monkeypatch.setattr(Writer, "commit", interrupted)
    watch.source["every"] = "0s"
    watch.publish()
    with looping():
        watch.await_news()
        watch.publish()
        watch.await_news(3)
    watch.assert_whole()


def test_a_week_on_a_list_with_relative_dates_and_plain_links_is_still_not_news(app, site, clock):
    rows = [item._replace(link=f"/news/{item.title.split()[0]}", date="3 hours ago") for item in ITEMS[:8]]
    site["/"] = listing(*rows)
    app.watch(site.url + "/")
    app.run()
    clock.ahead += 8 * DAY
    assert app.news() == []
    assert app.sql("select kind, (select count(*) from postings) from sources") == [("list", 8)]
