import re
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from monitor.cli import main
from tests.pages import ITEMS, A, B, C, article, feed, listing, new
from tests.sites import Reply

ROOT = Path(__file__).parents[2]
MINE = '# my own notes\n[defaults]\nhost_delay = "0s"  # keep this\n'


def commands(group=main, prefix=""):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield prefix + name, command
        if isinstance(command, click.Group):
            yield from commands(command, f"{name} ")


@pytest.mark.parametrize(("name", "command"), dict(commands()).items(), ids=list(dict(commands())))
def test_every_command_and_option_has_help_and_is_in_the_manual(name, command):
    section = (ROOT / "docs/reference.md").read_text("utf-8").split("\n## ")[1]
    (row,) = re.findall(rf"^\| `{name}(?: [^a-z`][^`]*)?` \|.*", section, re.M)
    assert not command.get_short_help_str(limit=65).endswith("...")  # what a terminal of 80 columns has room for
    assert command.help
    for option in command.params:
        if isinstance(option, click.Option):
            assert option.help
            assert max(option.opts, key=len) in row


def test_help_imports_no_heavy_library():
    code = "import sys; from monitor.cli import main; main(['--help'], standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"requests", "lxml", "peewee", "rich", "flask", "feedparser", "apprise"} & set(loaded)


@pytest.mark.parametrize(("typed", "offered"), [("sta", "status"), ("add --ma", "--match"), ("pause s", "s0")])
def test_the_shell_completes_commands_options_and_names(app, typed, offered):
    app.watch("http://127.0.0.1:9/")
    app.write()
    words = {"COMP_WORDS": f"monitor {typed}", "COMP_CWORD": str(len(typed.split()))}
    env = {"_MONITOR_COMPLETE": "bash_complete", "MONITOR_CONFIG": str(app.config), **words}
    assert CliRunner().invoke(main, env=env, prog_name="monitor").stdout == f"plain,{offered}\n"


def test_a_misspelt_command_gets_a_suggestion(app):
    assert "status" in app("staus", status=2).stderr


def test_add_takes_the_baseline_lists_what_matches_and_keeps_comments(app, site):
    app.text = MINE
    site["/p"], site[B.link] = listing(*ITEMS[:5]), article(B.title, "There is steam.")
    added = app("add", site.url + "/p", "--name", "valley", "--match", "steam OR quarry", "--tag", "local")
    assert (A.title in added.stdout, B.title in added.stdout, C.title in added.stdout) == (True, True, False)
    assert "No channel" in added.stderr
    assert app.config.read_text("utf-8").startswith(MINE)
    site["/p"] = listing(fresh := ITEMS[9]._replace(title="Quarry reopens"), *ITEMS[:5])
    assert app.news() == new(fresh)


def test_add_changes_nothing_if_the_url_cannot_be_read_or_is_already_watched(app, site):
    app.text = MINE
    assert "404" in app("add", site.url + "/p", status=1).stderr
    assert (app.config.read_text("utf-8"), app.sql("select * from sources")) == (MINE, [])
    site["/p"] = feed(A)
    app("add", site.url + "/p")
    assert "already" in app("add", site.url + "/p", status=2).stderr


def test_pause_resume_and_remove_edit_the_config_and_keep_the_history(app, site):
    app.text = MINE
    site["/p"] = feed(A)
    app("add", site.url + "/p", "--name", "valley")
    site["/p"] = feed(B, A)
    app("pause", "valley")
    assert (app.news(), app.json("status")[0]["state"]) == ([], "paused")
    app("resume", "valley")
    assert app.news() == new(B)
    assert "valley" in app("remove", "valey", status=2).stderr
    app("remove", "valley")
    assert app.json("status") == []
    assert [event["title"] for event in app.json("history", "valley")] == [B.title]


def test_preview_stores_nothing_and_reads_a_file_without_a_request(app, site):
    site["/p"] = listing(*ITEMS[:5])
    live = app.json("preview", site.url + "/p")
    site.log.clear()
    (file := app.folder / "saved.html").write_text(site["/p"], "utf-8")
    assert app.json("preview", file, "--url", site.url + "/p") == live
    assert (live["kind"], [posting["title"] for posting in live["postings"]]) == ("list", [i.title for i in ITEMS[:5]])
    assert "items = " in app("preview", file).stderr
    assert site.log == []
    assert not app.database.exists()


def test_why_explains_the_baseline_a_miss_and_an_alert(app, site):
    app.watch(site.url + "/p", match="sauna")
    for items in ((A,), (C, B, A)):
        site["/p"] = feed(*items)
        app.run()
    assert "there already" in app("why", site.url + A.link).stdout
    assert "sent to console" in app("why", site.url + B.link + "?utm_source=mail").stdout
    assert "ruled it out" in app("why", site.url + C.link).stdout
    assert "no source has shown" in app("why", site.url + "/other", status=1).stderr


def test_why_knows_an_alerts_link_after_the_posting_has_moved(app, site):
    app.watch(site.url + "/p")
    for items in ((A,), (B, A), (B._replace(link="/elsewhere"), A)):
        site["/p"] = feed(*items)
        app.run()
    assert "sent to console" in app("why", site.url + B.link).stdout


def test_diff_compares_any_two_versions_of_a_page(app, site):
    app.watch(site.url + "/p", "page")
    for day in (3, 8, 21):
        site["/p"] = article("Notice", f"Bids close on {day} May.")
        app.run()
    assert "[-8-]{+21+}" in app("diff", "s0").stdout
    assert "[-3-]{+21+}" in app("diff", "s0", 1, 3).stdout
    assert len(app.json("diff", "s0", "--list")) == 3
    assert "1 to 3" in app("diff", "s0", 7, status=2).stderr


def test_diff_leaves_out_the_text_that_the_source_ignores(app, site):
    app.watch(site.url + "/p", "page", ignore_text=[r"ref \d+"])
    for day in (3, 8):
        site["/p"] = article("Notice", f"Bids close on {day} May, ref 70{day}.")
        app.run()
    shown = app("diff", "s0", 1, 2).stdout
    assert "[-3-]{+8+}" in shown and "708" not in shown


def test_status_names_the_cause_of_a_failure_and_explains_one_source(app, site):
    app.watch(site.url + "/a")
    app.watch(site.url + "/b")
    site["/a"], site["/b"] = feed(A, B), Reply("", 500)
    app.run()
    assert [(row["state"], "500" in (row["last_error"] or "")) for row in app.json("status")] == [
        ("ok", False),
        ("failing", True),
    ]
    told = app("status", "s0").stdout
    assert ("nothing new so far" in told, "Next check" in told, "Usual hours" in told) == (True, True, False)


def test_status_warns_of_a_host_with_more_sources_than_its_pacing_can_serve(app):
    for number in range(3):
        app.watch(f"http://127.0.0.1:9/{number}", every="10s", host_delay="5s")
    assert "127.0.0.1 has 3 sources" in app("status").stderr


@pytest.mark.parametrize("query", ["delete from posting", "drop view postings", "vacuum into 'x'", "attach 'x' as x"])
def test_sql_cannot_write(app, query, monkeypatch):
    monkeypatch.chdir(app.folder)
    assert "only reads" in app("sql", query, status=2).stderr
    assert not (app.folder / "x").exists()


def test_every_query_in_the_manual_runs(app):
    queries = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/export.md").read_text("utf-8"), re.S)
    assert [app.json("sql", query) for query in queries] == [[]] * len(queries) != []


def test_a_title_cannot_drive_the_terminal(app, site):
    app.watch(site.url + "/p", "feed")
    for items in ((A,), (B._replace(title="Sale \x1b]0;owned\x07 \x9b2J [bold]now"), A)):
        site["/p"] = feed(*items)
        output = app("run", "--once", "--all").output + app("history").output
    assert output.count("[bold]now") == 2
    assert not re.search("[\x1b\x07\x9b]", output)


def test_the_demo_alerts_on_a_story_a_job_and_an_edit(app):
    output = app("demo").stdout
    assert all(text in output for text in ("Ferry to run all winter", "Python developer", "{+21+}", "unmatched"))


def test_a_run_with_nothing_to_do_imports_no_parser_and_no_server_driver(tmp_path):
    config = tmp_path / "config.toml"
    config.write_text('[[source]]\nurl = "http://127.0.0.1:9/"\npaused = true\n')
    code = "import sys; from monitor.cli import main; main(sys.argv[1:], standalone_mode=False); print(*sys.modules)"
    command = [sys.executable, "-c", code, "--config", config, "run", "--once"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert "peewee" in loaded
    assert not {"psycopg", "pymysql", "lxml", "requests", "feedparser"}.intersection(loaded)
