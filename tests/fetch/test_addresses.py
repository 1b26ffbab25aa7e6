import pytest

from monitor.fetch.addresses import is_public
from tests.fetch.rig import keeping_alive
from tests.sites import Reply

NOT_PUBLIC = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.100.100.200 168.63.129.16
224.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fd00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::10.0.0.1
64:ff9b::10.0.0.1 2002:7f00:1::"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_local_and_disguised_local_addresses_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["93.184.215.14", "2606:2800:21f::1", "::ffff:93.184.215.14", "64:ff9b::5db8:d70e"])
def test_ordinary_addresses_are_public(address):
    assert is_public(address)


@pytest.mark.parametrize("host", ["127.0.0.2", "2130706434", "0x7f.0.0.2", "[::ffff:127.0.0.2]", "inside.test"])
def test_a_redirect_or_link_to_another_private_host_makes_no_connection(rig, site, other_site, wire, dns, host):
    dns["inside.test"] = ["127.0.0.2"]
    server = wire(keeping_alive, "127.0.0.2")
    url = f"http://{host}:{server.port}/"
    site["/"] = Reply(status=302, headers={"Location": url})
    for fault in (rig.fault(site.url), rig.fault(site.url, url), rig.fault(site.url, url, obey=True)):
        assert "allow_private" in str(fault)
        assert not fault.transient
    assert server.connections == 0


def test_the_sources_own_host_and_allow_private_are_let_through(rig, site, other_site, wire):
    other_site["/"] = "ok"
    assert rig.get(site.url, wire(keeping_alive).url).body == b"ok"
    assert rig.get(site.url, other_site.url, allow_private=True).body == b"ok"


def test_a_connection_kept_for_one_source_is_no_way_in_for_another(rig, site, other_site, wire):
    server = wire(keeping_alive, "127.0.0.2")
    rig.get(server.url)
    assert "allow_private" in str(rig.fault(site.url, server.url))


def test_a_refused_link_does_not_decide_robots_txt_for_the_hosts_own_source(rig, site, other_site):
    other_site["/robots.txt"], other_site["/"] = "User-agent: *\nDisallow: /", "ok"
    link, own = rig.finish(rig.steps(site.url, other_site.url, obey=True), rig.steps(other_site.url, obey=True))
    assert "allow_private" in str(link)
    assert "robots.txt" in str(own)


def test_through_a_proxy_the_targets_address_is_judged(rig, site, dns):
    dns["inside.test"] = ["127.0.0.2"]
    assert "allow_private" in str(rig.fault("http://jobs.test/", "http://inside.test/", proxy=site.url))
    assert "not found" in str(rig.fault("http://jobs.test/", "http://unknown.test/", proxy=site.url))
    assert site.log == []


def test_behind_a_fake_ip_proxy_names_pass_and_the_guard_stays_on(rig, site, dns):
    """The requests go through a proxy on loopback, so the made-up addresses are judged and never dialled."""
    site.answer = lambda asked: Reply("ok")
    fake = ["198.18.0.7"]
    dns |= {
        "jobs.test": fake,
        "api.test": fake,
        "printer.lan": fake,
        "in.test": ["127.0.0.2"],
        "real.test": ["127.0.0.1"],
    }
    assert rig.get("http://jobs.test/", "http://api.test/", proxy=site.url).body == b"ok"
    for own, found in [
        ("jobs", "198.18.0.7"),
        ("jobs", "3323068423"),
        ("jobs", "printer.lan"),
        ("jobs", "in.test"),
        ("real", "api.test"),
    ]:
        assert "allow_private" in str(rig.fault(f"http://{own}.test/", f"http://{found}/", proxy=site.url))
