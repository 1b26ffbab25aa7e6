import json

import pytest
from click.testing import CliRunner

from monitor.cli import main
from monitor.config import Schedule, load
from tests.sites import Reply


@pytest.fixture
def monitor(office):
    office.config.path.write_text('database = "monitor.db"  # mine\n')

    def command(*words, exit_code=0):
        result = CliRunner().invoke(main, ["--config", str(office.config.path), *words], catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        office.config = load(office.config.path)
        return result.output

    return command


def test_add_tests_a_channel_and_keeps_its_secret_out_of_the_file(monitor, office, site, mailbox, monkeypatch):
    monkeypatch.setenv("HOOK", site.url + "/hook")
    site["/hook"] = Reply()
    monitor("notify", "add", "${HOOK}", "--tag", "design")
    monitor("notify", "add", mailbox.url, "--digest", "08:00")
    hook, mail = office.config.channels
    assert (hook.webhook, hook.tags, mail.url) == (site.url + "/hook", ("design",), mailbox.url)
    assert mail.digest == Schedule.daily(480)
    assert (json.loads(site.log[0].body)["type"], len(mailbox)) == ("test", 1)
    assert 'webhook = "${HOOK}"' in office.config.text
    assert "already a channel" in monitor("notify", "add", "${HOOK}", exit_code=2)


def test_a_channel_that_fails_its_test_is_added_only_on_request(monitor, office, site):
    assert "HTTP 404" in monitor("notify", "add", site.url + "/hook", exit_code=1)
    assert office.config.channels == ()
    monitor("notify", "add", site.url + "/hook", "--no-test")
    assert len(office.config.channels) == len(site.log) == 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["nfty://jobs"], "nfty://"),
        (["me@example.org"], "Apprise URL"),
        (["http://127.0.0.1/hook", "--digest", "25:00"], "time of day"),
    ],
)
def test_a_mistyped_channel_is_explained_and_not_added(monitor, office, words, cause):
    message = monitor("notify", "add", *words, exit_code=2)
    assert cause in message
    assert "[[notify]]" not in message
    assert office.config.channels == ()


def test_every_channel_is_tested_though_one_fails(monitor, site):
    assert "no channel" in monitor("notify", "test", exit_code=1)
    site["/good"] = Reply()
    for name in ("bad", "good"):
        monitor("notify", "add", f"{site.url}/{name}", "--name", name, "--no-test")
    assert "bad: failed: HTTP 404 Not Found\ngood: sent" in monitor("notify", "test", exit_code=1)
    assert monitor("notify", "test", "good") == "good: sent\n"


def test_the_outbox_lists_retries_moves_and_drops(monitor, office, site):
    site["/good"] = Reply()
    monitor("notify", "add", site.url + "/bad", "--name", "bad", "--no-test")
    monitor("notify", "add", site.url + "/good", "--name", "good", "--no-test", "--match", "nothing")
    for title in ("One", "Two", "Three"):
        office.alert(title)
    office.run()
    one, two, three = json.loads(monitor("outbox", "--json"))
    assert (one["title"], one["state"], one["channel"], one["next_try"]) == ("One", "parked", "bad", None)
    assert "HTTP 404" in monitor("outbox")

    monitor("outbox", "drop", exit_code=2)
    assert "999" in monitor("outbox", "retry", "999", exit_code=2)
    monitor("outbox", "drop", str(one["id"]))
    monitor("outbox", "retry", str(two["id"]), "--to", "good")
    monitor("outbox", "retry", str(three["id"]))
    assert office.waiting() == [("Two", "pending"), ("Three", "pending")]
    site["/bad"] = Reply()
    office.run()
    assert [json.loads(site.asked(path)[-1].body)["title"] for path in ("/good", "/bad")] == ["Two", "Three"]
    assert monitor("outbox") == "Nothing is waiting.\n"


def test_a_removed_channel_s_alerts_wait_for_its_address_and_not_for_its_name(monitor, office, site):
    site["/ana"] = site["/bo"] = Reply()
    monitor("notify", "add", site.url + "/ana", "--name", "team", "--no-test")
    office.alert("Baker")
    assert "1 alert" in monitor("notify", "remove", "team")
    monitor("notify", "add", site.url + "/bo", "--name", "team", "--no-test")
    office.run()
    assert (site.log, office.waiting()) == ([], [("Baker", "parked")])
    monitor("notify", "add", site.url + "/ana", "--no-test")
    office.run()
    assert [request.path for request in site.log] == ["/ana"]


def test_edit_sets_and_clears_options_and_a_new_address_takes_over_what_waits(monitor, office, site):
    site["/hook"] = Reply()
    monitor("notify", "add", site.url + "/hok", "--no-test", "--quiet", "22:00-07:00", "--on", "new", "--on", "closed")
    office.alert("Baker")
    label = office.config.channels[0].label
    assert "404" in monitor("notify", "edit", label, "--url", site.url + "/hoo", exit_code=1)
    monitor("notify", "edit", label, "--url", site.url + "/hook", "--quiet", "", "--language", "zh-CN")
    (channel,) = office.config.channels
    assert (channel.quiet, channel.on, channel.language) == (None, ("new", "closed"), "zh")
    assert "# mine" in office.config.text
    office.run()
    assert [json.loads(request.body)["type"] for request in site.asked("/hook")] == ["test", "new"]


def test_a_pasted_bot_address_is_written_as_its_service_s_url(monitor, office):
    monitor("notify", "add", "https://oapi.dingtalk.com/robot/send?access_token=abc123", "--no-test")
    assert 'url = "dingtalk://abc123"' in office.config.text
