"""What a new user sees, and the slips that they make."""

import os
import subprocess
import sys
import time

import pytest

from monitor.cli.output import linked, show
from tests.pages import ITEMS, A, B, C, feed, listing

SHELL = '<title>Jobs</title><div id="root"></div><script src="/app.js"></script><noscript>Enable JavaScript</noscript>'


def test_one_posting_is_not_spoken_of_as_several(app, site):
    site["/p"] = feed(A)
    assert "with 1 posting." in app("preview", site.url + "/p").stderr
    assert "1 posting now, with 1 match." in app("add", site.url + "/p", "--match", f'"{A.title}"').stderr


def test_add_takes_the_options_that_were_tried_in_preview(app, site):
    app.text = '[defaults]\nhost_delay = "0s"\n'
    site["/p"] = listing(*ITEMS[:5])
    app("add", site.url + "/p", "--select", "body", "--ignore", ".advert", "--every", "30m")
    assert 'select = "body"\nignore = [".advert"]\nevery = "30m"\n' in app.config.read_text("utf-8")


def test_add_refuses_a_watched_url_even_without_a_check(app):
    app.watch("http://127.0.0.1:9/p")
    assert "already watched" in app("add", "http://127.0.0.1:9/p", "--no-check", status=2).stderr


def test_add_says_how_long_a_crawl_may_be_before_it_starts(app, site):
    site["/"] = listing(*ITEMS[:5])
    assert app("add", site.url + "/", "--kind", "site").stderr.startswith("Crawling up to 100 pages")


def test_add_names_what_to_install_for_a_page_drawn_by_script(app, site, monkeypatch):
    monkeypatch.setenv("MONITOR_CHROMIUM", "no-such-browser")
    site["/p"] = SHELL
    assert "needs Playwright" in app("add", site.url + "/p", status=1).stderr


@pytest.mark.parametrize(
    ("words", "remedy"),
    [
        (("status", "--config", "x.toml"), "goes before the command"),
        (("search", "--config", "x.toml"), "goes before the command"),
        (("search", "--sorce", "valley"), "--source"),
        (("search", "\udcd6\udcd0"), "terminal's encoding"),
        (("add", "http://127.0.0.1:9/", "--name", " "), "already watched"),
        (("preview", "valey"), "did you mean 'valley'"),
        (("preview", "saved.html"), "not a URL, a file"),
        (("diff", "http://127.0.0.1:9/other"), "no source or posting has that URL"),
    ],
)
def test_a_slip_is_answered_with_its_remedy(app, words, remedy):
    app.watch("http://127.0.0.1:9/", name="valley")
    assert remedy in app(*words, status=2).stderr


def test_sources_can_be_looked_after_without_the_secrets_of_the_service(app, site):
    app.text = 'password = "${UNSET_ONE}"\nheartbeat = "${UNSET_TWO}"\n[[notify]]\nwebhook = "${UNSET_HOOK}"\n'
    site["/p"] = feed(A)
    assert "No channel" not in app("add", site.url + "/p", "--name", "valley").stderr
    assert "did you mean 'valley'" in app("pause", site.url + "/p", status=2).stderr
    for words in (["pause", "valley"], ["status"], ["outbox"], ["remove", "valley"]):
        assert "UNSET" not in app(*words).stderr
    site["/p"] = feed(B, A)  # news that no channel could be told of
    assert "UNSET_HOOK" in app("add", site.url + "/p", "--name", "valley", status=2).stderr
    assert app.json("history") == []
    for words in (["run", "--once"], ["serve", "--port", 0]):
        assert "is not set" in app(*words, status=2).stderr


def test_an_empty_store_is_told_from_an_empty_result(app, site):
    assert "no postings yet" in app("search", "sauna").stderr
    app.watch(site.url + "/p")
    for items in ((A,), (C, B, A)):
        site["/p"] = feed(*items)
        app.run()
    assert "No posting matches" in app("search", "zeppelin").stderr
    assert "No event matches" in app("history", "--type", "closed").stderr
    assert "newest 1 event." in app("history", "--limit", 1).stderr
    assert [len(app.json(command, "--limit", n)) for command in ("history", "search") for n in (0, 10**20)] == [
        2,
        2,
        3,
        3,
    ]


def test_status_says_when_nothing_is_running(app, site, monkeypatch):
    app.watch(site.url + "/p")
    site["/p"] = feed(A)
    app.run()
    assert "overdue" not in app("status").stderr
    tomorrow = time.time() + 86400
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert "1 source overdue" in app("status").stderr


@pytest.mark.parametrize("width", [40, 200])
def test_a_link_stays_whole_on_a_terminal_of_any_width(capsys, monkeypatch, width):
    url = "https://example.org/jobs/4411-senior-python-engineer"
    monkeypatch.setenv("COLUMNS", str(width))
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    show(("source", "title", "url"), [("acme", "Engineer", url)], brief=linked)
    shown = capsys.readouterr().out
    assert (url in shown.splitlines()[-1], "source" in shown) == (True, width > len(url))


def test_a_workbook_sent_into_a_closed_pipe_ends_quietly(app):
    reader, writer = os.pipe()
    os.close(reader)
    process = app.spawn("export", "--to", "-", "--format", "xlsx", stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert process.communicate(timeout=60)[1] == ""


def test_channels_are_listed_and_removed_and_the_rest_of_the_config_stays(app):
    first = '# mine\n\n[[notify]]\nname = "ana"\nwebhook = "http://127.0.0.1:9/a-secret"\ntags = ["art"]\n'
    last = '\n# the council\n[[source]]\nurl = "http://127.0.0.1:9/"\n'
    app.text = first + '\n[[notify]]\nwebhook = "http://127.0.0.1:9/b"  # old\n' + last
    assert [channel["name"] for channel in app.json("notify", "list")] == ["ana", "http://127.0.0.1:9"]
    assert "a-secret" not in app("notify", "list").output
    assert "the config has ana" in app("notify", "remove", "anna", status=2).stderr
    app("notify", "remove", "http://127.0.0.1:9")
    assert app.config.read_text("utf-8") == first + last
