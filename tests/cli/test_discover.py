import tomllib

import pytest
from click.testing import CliRunner

from monitor.cli import main
from tests.employers import INTRODUCTION, JOBS, employer, internet, titled  # noqa: F401
from tests.job_boards import BOARDS, Job

GREENHOUSE, LEVER = (next(url for url in BOARDS if board in url) for board in ("greenhouse", "lever"))


def edited_by_commands(app):
    app.write()
    app.text = app.config.read_text()


def sources(app):
    return tomllib.loads(app.config.read_text()).get("source", [])


def answering(app, answer, *args):
    return CliRunner().invoke(main, ["--config", str(app.config), *args], input=answer, catch_exceptions=False)


def test_discover_lists_jobs_and_news_with_their_counts(app, employer):  # noqa: F811
    found = [(o["url"], o["kind"], o["count"], o["find"]) for o in app.json("discover", employer.url)]
    assert found == [(employer.url + "/careers/roles", "list", 5, "jobs"), (employer.url + "/press", "list", 5, "news")]
    assert len(employer.log) == len({request.path for request in employer.log})
    assert not app.database.exists()


def test_discover_in_a_saved_file_makes_no_request(app, employer, tmp_path):  # noqa: F811
    (saved := tmp_path / "home.html").write_text(employer["/"])
    found = app.json("discover", saved, "--url", employer.url, "--find", "jobs")
    assert [offer["url"] for offer in found] == [employer.url + "/careers"] and not employer.log


@pytest.mark.parametrize(("args", "said"), [(["gone.html"], "no file"), (["Acme"], "--find jobs")])
def test_discover_explains_what_it_cannot_start_from(app, args, said):
    assert said in app("discover", *args, status=2).stderr


def test_add_with_find_says_where_it_found_the_openings(app, employer):  # noqa: F811
    edited_by_commands(app)
    added = app("add", employer.url, "--find", "jobs")
    assert employer.url + "/careers/roles" in added.stderr and JOBS[1].title in added.stdout
    assert [(source["url"], source["find"]) for source in sources(app)] == [(employer.url, "jobs")]


@pytest.mark.parametrize(("answer", "added"), [("y\n", 1), ("n\n", 0), ("", 0)])
def test_a_bare_name_is_added_only_once_it_is_confirmed(app, internet, answer, added):  # noqa: F811
    internet.update(BOARDS[LEVER]([Job(1, "Miller")]))
    edited_by_commands(app)
    result = answering(app, answer, "add", "Acme", "--find", "jobs")
    assert "Miller" in result.output and result.exit_code == 1 - added
    assert [(source["name"], "lever" in source["url"]) for source in sources(app)] == [("Acme", True)] * added


def test_the_user_chooses_between_namesakes_even_with_yes(app, internet):  # noqa: F811
    internet.update(BOARDS[GREENHOUSE]([Job(1, "Miller"), Job(2, "Baker")]) | BOARDS[LEVER]([Job(3, "Welder")]))
    edited_by_commands(app)
    answering(app, "2\n", "add", "Acme", "--find", "jobs", "--yes")
    assert "lever" in sources(app)[0]["url"]


def test_a_bare_name_without_find_is_explained(app):
    assert "--find jobs" in app("add", "Acme", status=2).stderr


def test_importing_employers_ends_in_one_table(app, internet, tmp_path):  # noqa: F811
    internet.update(BOARDS[LEVER]([Job(1, "Miller")]) | BOARDS[GREENHOUSE]([Job(2, "Baker"), Job(3, "Driver")]))
    internet["mill.example/"] = titled("Mill", f'{INTRODUCTION}<a href="{GREENHOUSE}">Careers</a>')
    internet["quiet.example/"] = titled("Quiet", INTRODUCTION)
    rows = "Company,Website\nQuiet,quiet.example\nMill,mill.example\nAcme,\nNobody,\nGone,gone.example\n"
    (file := tmp_path / "employers.csv").write_text(rows)
    edited_by_commands(app)
    result = app("import", file, "--find", "jobs", "--yes")
    table = {name: cells for name, *cells in (line.split("\t") for line in result.stdout.splitlines()[1:])}
    assert "greenhouse" in table["Mill"][0] and table["Mill"][1:] == ["job board", "2", ""]
    assert "no openings could be found" in table["Quiet"][3] and "404" in table["Gone"][3]
    assert "no job board has that name" in table["Nobody"][3]
    assert "greenhouse" in table["Acme"][3] and "lever" in table["Acme"][3]
    assert "1 found; 4 need a hand" in result.stderr
    assert [source["name"] for source in sources(app)] == ["Quiet", "Mill", "Gone"]
    assert app.news() == []


def test_a_file_of_names_alone_can_be_imported_twice(app, internet, tmp_path):  # noqa: F811
    internet.update(BOARDS[LEVER]([Job(1, "Miller")]))
    (file := tmp_path / "employers.txt").write_text("Company\nAcme\n")
    edited_by_commands(app)
    assert "not confirmed" in app("import", file, "--find", "jobs").stdout and not sources(app)
    app("import", file, "--find", "jobs", "--yes")
    assert "1 already there" in app("import", file, "--find", "jobs").stderr and len(sources(app)) == 1


@pytest.mark.parametrize("options", [[], ["--find", "jobs", "--no-check"], ["--find", "jobs", "--dry-run"]])
def test_an_import_can_make_no_request(app, employer, tmp_path, options):  # noqa: F811
    (file := tmp_path / "employers.txt").write_text(employer.url)
    app("import", file, *options)
    assert not employer.log
