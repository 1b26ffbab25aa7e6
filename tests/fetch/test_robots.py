import pytest

from monitor.fetch import Disallowed
from monitor.model import DAY, Held
from tests.sites import Reply


@pytest.fixture
def paths(site):
    site["/p"] = site["/private"] = "ok"
    site["/robots.txt"] = "User-agent: *\nDisallow: /private\n"
    return lambda: [request.path for request in site.log]


@pytest.mark.parametrize(
    ("rules", "path", "allowed"),
    [
        ("User-agent: *\nDisallow: /\nAllow: /jobs", "/jobs/1", True),
        ("User-agent: *\nDisallow: /*.pdf$", "/a.pdf", False),
        ("User-agent: *\nDisallow: /*?sort=", "/jobs?sort=new", False),
        ("User-agent: *\nDisallow: /\n\nUser-agent: Monitor\nDisallow:", "/jobs", True),
        ("User-agent: monitor\nDisallow: /", "/jobs", False),
        ("User-agent: monitorbot\nDisallow: /", "/jobs", True),
        ("User-agent: mon\nAllow: /\n\nUser-agent: *\nDisallow: /", "/jobs", False),
        ("User-agent: mon\nDisallow: /", "/jobs", True),
        ("User-agent: monitor/0.1 (news and job monitor)\rDisallow: /", "/jobs", False),
        ("User-agent: monitor\nDisallow: /a\n\nUser-agent: monitor/0.1\nDisallow: /b", "/b", False),
        ("User-agent: *\nDisallow: /jobs\nAllow: /jobs", "/jobs", True),
        ("\ufeffUser-agent: *\r\nDisallow: /招聘", "/招聘/1", False),
        ("<html><body>Not a robots file</body></html>", "/jobs", True),
    ],
)
def test_rules_are_matched_as_the_rfc_says(rig, site, rules, path, allowed):
    site["/robots.txt"] = rules
    assert isinstance(rig.fault(site.url + path, obey=True), Disallowed) is not allowed  # the page itself is a 404


def test_the_answer_is_shared_kept_between_runs_and_renewed_daily(rig, site, paths, later):
    rig.finish(*(rig.steps(site.url + "/p", obey=True) for _ in range(3)))
    rig.restart()
    assert "robots = false" in str(rig.fault(site.url + "/private", obey=True))
    assert paths() == ["/robots.txt", "/p", "/p", "/p"]
    site["/robots.txt"] = ""
    later(DAY)
    assert rig.get(site.url + "/private", obey=True).body == b"ok"


def test_a_redirect_cannot_lead_round_the_rules(rig, site, paths):
    site["/p"] = Reply(status=302, headers={"Location": "/private"})
    assert isinstance(rig.fault(site.url + "/p", obey=True), Disallowed)
    assert "/private" not in paths()


def test_the_file_may_redirect_to_another_host(rig, site, other_site, paths):
    other_site["/rules"] = site["/robots.txt"]
    site["/robots.txt"] = Reply(status=301, headers={"Location": other_site.url + "/rules"})
    faults = rig.finish(*(rig.steps(site.url + "/private", obey=True, allow_private=True) for _ in range(3)))
    assert all(isinstance(fault, Disallowed) for fault in faults)
    assert paths() == ["/robots.txt"]


@pytest.mark.parametrize("reply", [Reply(status=401), Reply(status=403), Reply(status=302, headers={"Location": ""}),
                                   Reply(status=302, headers={"Location": "/robots.txt"})])  # fmt: skip
def test_an_unavailable_file_allows_everything(rig, site, paths, reply):
    site["/robots.txt"] = reply
    assert rig.get(site.url + "/private", obey=True).body == b"ok"


@pytest.mark.parametrize("status", [429, 500, 503])
def test_an_unreachable_file_forbids_everything_for_thirty_days(rig, site, paths, later, status):
    site["/robots.txt"] = Reply(status=status)
    faults = rig.finish(*(rig.steps(site.url + "/p", obey=True) for _ in range(3)))
    assert all(fault.transient and "robots.txt" in str(fault) for fault in faults)
    later(29 * DAY)
    rig.fault(site.url + "/p", obey=True)
    assert paths() == ["/robots.txt"] * 2
    later(2 * DAY)
    assert rig.get(site.url + "/p", obey=True).body == b"ok"


def test_an_old_copy_serves_while_the_file_is_unreachable(rig, site, paths, later):
    rig.get(site.url + "/p", obey=True)
    site["/robots.txt"] = Reply(status=500)
    later(2 * DAY)
    assert rig.get(site.url + "/p", obey=True).body == b"ok"
    assert isinstance(rig.fault(site.url + "/private", obey=True), Disallowed)
    assert paths().count("/robots.txt") == 2


def test_the_first_500_kib_of_a_huge_file_are_obeyed(rig, site, paths):
    padding = "#" * 99 + "\n"
    site["/robots.txt"] = f"User-agent: *\n{padding * 5100}Disallow: /private\n{padding * 300_000}"
    assert isinstance(rig.fault(site.url + "/private", obey=True), Disallowed)


def test_a_check_that_is_abandoned_leaves_the_asking_to_the_next(rig, site, paths):
    abandoned, waiting = rig.steps(site.url + "/p", obey=True), rig.steps(site.url + "/p", obey=True)
    next(abandoned), next(waiting)
    abandoned.close()
    with pytest.raises(StopIteration):
        for _ in range(5):
            waiting.send(lambda pause: None)
    assert paths() == ["/robots.txt", "/p"]


@pytest.mark.parametrize(("host_delay", "pause"), [(1, 7), (9, 9)])
def test_the_longer_of_crawl_delay_and_host_delay_wins(rig, site, paths, host_delay, pause):
    site["/robots.txt"] = "User-agent: *\nCrawl-delay: 7"
    rig.get(site.url + "/p", obey=True, host_delay=host_delay)
    assert rig.turns[-1] == ("127.0.0.1", pause)


def test_a_long_crawl_delay_holds_pages_but_not_a_feed_or_a_redirect(rig, site, paths, later):
    site["/robots.txt"] = "User-agent: *\nCrawl-delay: 600"
    site["/moved"] = Reply(status=301, headers={"Location": "/p"})
    assert rig.get(site.url + "/moved", obey=True).body == b"ok"
    rig.restart()
    assert isinstance(rig.fault(site.url + "/p", obey=True), Held)
    assert rig.get(site.url + "/p").body == b"ok"
    later(601)
    assert rig.get(site.url + "/p", obey=True).body == b"ok"
