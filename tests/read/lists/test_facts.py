import pytest

from monitor.text import iso
from tests.list_pages import NOW, ROLES, STORIES, page, read, rows


def first_job(extra):
    return read(page(rows(ROLES, extra, folder="jobs")), "/jobs").postings[0]


@pytest.mark.parametrize(
    "extra",
    [
        '<span class="job-company">Acme Ltd</span><span class="jobLocation">Austin, TX</span><b class="pay">$90k</b>',
        "<dl><dt>Company:</dt><dd>Acme Ltd</dd></dl><p>Location: Austin, TX</p><p>Salary: $90k</p>",
        "<div><span>Acme Ltd</span><span>Austin, TX</span><span>$90k</span></div>",
    ],
    ids=["classes", "captions", "wording"],
)
def test_company_place_and_pay_come_from_the_row(extra):
    job = first_job(extra + "<p>Join a small team.</p>")
    assert (job.company, job.location, job.salary_text, job.text) == (
        "Acme Ltd",
        "Austin, TX",
        "$90k",
        "Join a small team.",
    )


@pytest.mark.parametrize("noise", ["posted 3 days ago", "Posted 3 Days Ago", "Just Now", "5 Days Left", "12 Likes"])
def test_an_age_or_a_count_is_no_part_of_a_place_whatever_its_capitals(noise):
    assert first_job(f'<span class="location">Leeds · {noise}</span>').location == "Leeds"


def test_a_tables_headings_name_its_cells():
    cells = "".join(
        f'<tr><td><a href="/jobs/{n}">{r}</a></td><td>Leeds</td><td>Finance</td></tr>' for n, r in enumerate(ROLES)
    )
    job = read(page(f"<table><tr><th>Role</th><th>Location</th><th>Team</th></tr>{cells}</table>"), "/jobs").postings[0]
    assert (job.location, job.department) == ("Leeds", "Finance")


def test_a_machine_readable_date_wins_over_its_wording():
    assert iso(first_job('<time datetime="2026-12-30T08:00:00Z">last week</time>').published) == "2026-12-30T08:00:00Z"


def test_a_deadline_is_text_and_not_the_date_of_publication():
    job = first_job("<p>Closes 2 January 2027</p>")
    assert (job.published, job.text) == (None, "Closes 2 January 2027")


def test_counters_relative_times_and_buttons_stay_out_of_the_text():
    job = first_job('<p>Posted 3 hours ago · Hybrid · 1,204 views</p><span>17</span><a href="#">Bookmark</a>')
    assert (job.published, job.text) == (NOW - 3 * 3600, "Hybrid")


def test_a_date_before_its_link_belongs_to_the_link_after_it():
    cells = "".join(f'<dt>2026-12-0{n}</dt><dd><a href="/news/{n}">{t}</a></dd>' for n, t in enumerate(STORIES, 1))
    postings = read(page(f"<dl>{cells}</dl>")).postings
    assert [iso(posting.published)[:10] for posting in postings] == [f"2026-12-0{n}" for n in range(1, 7)]
