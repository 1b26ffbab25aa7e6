from datetime import UTC, datetime

import pytest

from monitor.read.lists.row_dates import is_day_first
from monitor.text import iso
from tests.list_pages import NOW, ROLES, STORIES, page, read, rows, titles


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


def test_figures_in_a_sentence_are_stored_as_the_publisher_wrote_them():
    sentence = "Director sold 5,000 shares at the close; motion won 7 votes to 2"
    before, after = (first_job(f"<p>{text}</p>") for text in (sentence, sentence.replace("5,000", "90,000")))
    assert before.text == sentence
    assert before.row_hash != after.row_hash


def test_an_age_that_ticks_within_a_line_is_kept_but_is_no_edit():
    before, after = (first_job(f"<p>Asked by Maria Rossi of the harbour office {n} hours ago</p>") for n in (2, 3))
    assert (after.text, after.row_hash) == ("Asked by Maria Rossi of the harbour office 3 hours ago", before.row_hash)


def test_a_time_element_wins_over_an_earlier_date_in_words():
    assert iso(first_job("<p>Since 3 May 2020</p><time>2026-12-30</time>").published)[:10] == "2026-12-30"


@pytest.mark.parametrize(
    "leaf", ["<p>09</p><p>2026-12</p>", "<p>2026</p><p>12.09</p>", "<p>12-09</p><p>2026</p>", "<p>9</p><p>Dec</p>"]
)
def test_a_date_set_out_like_a_calendars_leaf_is_read(leaf):
    job = first_job(f"<div>{leaf}</div>")
    assert (iso(job.published)[:10], job.text) == ("2026-12-09", None)


@pytest.mark.parametrize(
    ("title", "dated"),
    [
        ("Smith v. Jones and others (3 May 2026)", True),
        ("3 May 2026 — Opinion on auctioneers", True),
        ("Roads shut by the storm of 3 May 2026 reopen", False),
        ("Tender for road salt, closing date: 3 May 2026", False),
        ("Spring fair on the green - 3 May 2027", False),
    ],
)
def test_a_date_that_a_title_sets_apart_is_its_day_of_publication(title, dated):
    published = read(page(rows([title, *STORIES]))).postings[0].published
    assert published == (datetime(2026, 5, 3, tzinfo=UTC).timestamp() if dated else None)


@pytest.mark.parametrize(
    ("text", "host", "day_first"),
    [
        ("03/04/26", "a.gov", False),
        ("03/04/26", "a.co.uk", True),
        ("03/04/26", "a.com", None),
        ("23/04/26", "a.gov", True),
    ],
)
def test_a_pages_country_settles_the_order_that_its_dates_leave_open(text, host, day_first):
    assert is_day_first(text, host, "en") is day_first


@pytest.mark.parametrize(("language", "day_first"), [("pt-BR", True), ("en-GB", True), ("es-US", None), ("", None)])
def test_a_pages_language_settles_it_where_its_address_names_no_country(language, day_first):
    assert is_day_first("03/04/26", "a.com", language) is day_first


@pytest.mark.parametrize(
    "day",
    ["26.05.03", "26/05/03", "115-05-03", "115/05/03", "115年5月3日", "令和8年5月3日", "03/May/2026", "03-May-26"],
)
def test_years_are_read_as_east_asia_writes_them(day):
    notices = [f"關於第{n}次校務會議召開時間的通知" for n in range(4)]
    assert read(page(rows(notices, f"<span>{day}</span>"))).postings[0].published == 1777766400  # 3 May 2026


def test_captions_on_one_line_each_name_their_own_value():
    posting = read(page(rows(ROLES, "<p><b>Salary:</b> £30,000 <b>Office:</b> Diss</p>")), "/jobs").postings[0]
    assert (posting.salary_text, posting.location) == ("£30,000", "Diss")


@pytest.mark.parametrize(("host", "location"), [("firma.se", "Luleå"), ("firm.com", None)])
def test_a_small_town_is_a_place_on_a_site_of_its_own_country(monkeypatch, host, location):
    monkeypatch.setattr("tests.list_pages.SITE", f"https://{host}")
    assert read(page(rows(ROLES, "<span>Luleå</span>")), "/jobs").postings[0].location == location


@pytest.mark.parametrize(
    "row",
    [
        '<section><h2>{title}</h2><a href="/press/{n}">Leggi il comunicato stampa numero {n}</a></section>',
        '<h3>{title}</h3><div><p>It is out now. <a href="/press/{n}">Read more</a></p></div>',
        '<div><a href="/press/{n}"><div>{title}</div><div>Reply before 31 May 2026</div></a></div>',
    ],
)
def test_a_title_is_not_the_button_or_the_dateline_beside_it(row):
    names = ["Ferry times", "New playground", "Bin days", "Choir prize"]
    assert titles(read(page("".join(row.format(title=t, n=4100 + n) for n, t in enumerate(names))))) == names


def test_a_title_is_not_a_files_name_or_a_series_name():
    file = '<li><a class="title" href="/op{0}.pdf">op14-{0}.pdf</a><div class="title">{1}</div></li>'
    series = '<li><h3><a href="/{0}">The Town Podcast:</a></h3><h3><a href="/{0}">{1}</a></h3></li>'
    for row in (file, series):
        assert titles(read(page("".join(row.format(7000 + n, title) for n, title in enumerate(STORIES))))) == STORIES


def test_each_cell_of_a_grid_is_a_row():
    cell = '<td><a href="/p/{0}"><img src="/c.gif"></a><p><a href="/p/{0}">{1}</a> Free to all who ask.</p></td>'
    cells = [cell.format(7000 + n, title) for n, title in enumerate(STORIES)]
    grid = "".join(f"<tr>{''.join(cells[n : n + 2])}</tr>" for n in (0, 2, 4))
    assert [(p.title, p.text) for p in read(page(f"<table>{grid}</table>")).postings] == [
        (title, "Free to all who ask.") for title in STORIES
    ]


@pytest.mark.parametrize(
    ("summary", "dated"),
    [
        ("3 May 2026 – The office has made the following known to all whom it may concern.", True),
        ("Published 3 May 2026 in Announcements, Community and Regional Affairs by the press office", True),
        ("The office will look again at what it decided on 3 May 2026 and report to the council.", False),
        ("Closing date: 3 May 2026 – Send your papers to the office at the address that is given below.", False),
    ],
)
def test_a_date_that_opens_a_summary_is_the_day_of_publication(summary, dated):
    published = first_job(f"<p>{summary}</p>").published
    assert published == (datetime(2026, 5, 3, tzinfo=UTC).timestamp() if dated else None)
