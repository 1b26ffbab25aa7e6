"""The recipe and the table of pay in docs/jobs.md, run as they are written."""

import re
import shlex
import tomllib
from contextlib import closing
from pathlib import Path

from monitor.model import Posting
from monitor.read.facts import with_facts
from tests.job_boards import BOARDS, Internet, Job

PAGE = (Path(__file__).parents[2] / "docs" / "jobs.md").read_text("utf-8")


def block(language):
    return re.search(f"```{language}\n(.*?)```", PAGE, re.S)[1]


def test_a_job_seeker_hears_once_of_each_matching_opening_and_of_its_closing(app, monkeypatch):
    config = tomllib.loads(block("toml"))
    run, search, closed = (shlex.split(line)[1:] for line in block("sh").splitlines())
    staying = [Job(1, "Cook", text="You will cook."), Job(2, "Cleaner", text="You will clean.")]
    leaving = Job(3, "Python developer")
    with closing(Internet(app.folder, monkeypatch)) as internet:

        def publish(*jobs_by_source):
            for source, jobs in zip(config["source"], jobs_by_source, strict=True):
                internet.update(BOARDS[source["url"]]([*jobs, *staying]))

        app.defaults, app.sources = config["defaults"] | internet.settings, config["source"]
        publish([leaving], [], [])
        assert leaving.title not in app(*run).stdout
        assert leaving.title in app(*search).stdout

        publish(
            [Job(10, "Data engineer", ("Remote - EU",)), Job(11, "Senior data engineer")],
            [Job(12, "Backend engineer", ("Munich", "Berlin")), Job(13, "Tester", pay=(40_000, 50_000))],
            [Job(14, "Analyst", ("Paris",)), Job(15, "Designer", text="You will draw.")],
        )
        told = app(*run, "--all").stdout
        assert re.findall(r"Senior|Tester|Analyst|Designer", told) == []
        for fact in ("Data engineer", "Remote - EU", "Backend engineer", "Munich; Berlin", "€70,000 - €90,000 a year"):
            assert fact in told
        assert app.news(runs=2) == [f"closed: {leaving.title}"]
        assert leaving.title in app(*closed).stdout


def test_the_table_of_pay_is_true():
    rows = re.findall(r"^\| `([^`]+)` \|([\d. ]*)\|([\d. ]*)\|([A-Z ]*)\|([a-z ]*)\|$", PAGE, re.M)
    assert len(rows) == 8
    for text, *stated in rows:
        job = with_facts(Posting(title="Clerk", salary_text=text))
        read = (job.salary_min, job.salary_max, job.salary_currency, job.salary_period)
        assert [str(value or "").removesuffix(".0") for value in read] == [cell.strip() for cell in stated], text
