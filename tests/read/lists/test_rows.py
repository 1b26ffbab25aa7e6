from datetime import UTC, datetime

import pytest

from monitor.model import Attachment
from monitor.text import iso
from tests.list_pages import SITE, STORIES, page, read, recognised, rows, titles

CASES = ["Reed v. Harbour Board", "State v. Okafor", "In re Mill Lane Trust", "Novak v. Ferry Company"]


def table(headings, row, names=CASES):
    head = "".join(f"<th>{heading}</th>" for heading in headings.split("|"))
    cells = (row.format(n=n, name=name).replace("|", "</td><td>") for n, name in enumerate(names, 1))
    return page(f"<table><tr>{head}</tr>{''.join(f'<tr><td>{each}</td></tr>' for each in cells)}</table>")


@pytest.mark.parametrize("words", ["PDF", "Download", "26-10{n}", "No. 1{n}", "26-10{n}.pdf", "<img src=i.png>"])
@pytest.mark.parametrize("headings", ["Date|File|Case name", "Päivä|Tiedosto|Asia"])
def test_the_title_is_in_another_cell_than_the_link(words, headings):
    reading = recognised(table(headings, f'2026-12-0{{n}}|<a href="/op/260{{n}}.pdf">{words}</a>|{{name}}'))
    assert [(p.title, p.url, iso(p.published)[:10]) for p in reading.postings] == [
        (name, f"{SITE}/op/260{n}.pdf", f"2026-12-0{n}") for n, name in enumerate(CASES, 1)
    ]


def test_columns_give_the_place_and_the_deadline_and_views_are_left_out():
    row = '<a href="/t/700{n}">{name}</a>|2027-02-0{n}|2026-12-0{n}|Leeds|1.{n}k'
    tender = read(table("Subject|Closing date|Published|Venue|Views", row, STORIES)).postings[0]
    assert (iso(tender.published)[:10], tender.deadline, tender.location) == ("2026-12-01", "2027-02-01", "Leeds")
    assert "1.1k" not in tender.text


def test_a_row_with_several_documents_is_one_posting():
    row = '{n} May 2026|<ul><li><a href="/a{n}.pdf">Agenda</a></li><li><a href="/m{n}.pdf">Minutes</a></li></ul>'
    meetings = recognised(table("Date|Papers", row)).postings
    assert [(p.title, p.url, p.attachments) for p in meetings] == [
        (f"{n} May 2026 Agenda", f"{SITE}/a{n}.pdf", (Attachment("Minutes", f"{SITE}/m{n}.pdf"),)) for n in range(1, 5)
    ]


def test_a_definition_lists_title_may_be_in_its_description():
    entries = "".join(
        f'<dt><a href="/abs/2612.0{n}">ref:2612.0{n}</a> [<a href="/pdf/2612.0{n}">pdf</a>]</dt>'
        f"<dd><div class='title'>{title}</div><div>A. Reed, B. Novak</div></dd>"
        for n, title in enumerate(STORIES, 100)
    )
    assert titles(recognised(page(f"<dl>{entries}</dl>"))) == STORIES


@pytest.mark.parametrize(
    ("box", "entry", "title"),
    [
        ("div", "<h2>Version 1.{n}.0 (2026-12-0{n})</h2><ul><li>{name}</li></ul>", "Version 1.{n}.0 (2026-12-0{n})"),
        ("dl", "<dt>{n} May 2026</dt><dd>{name}</dd>", "{n} May 2026: {name}"),
        ("table", "<tr><td>2026-12-0{n}</td><td>{name}</td></tr>", "2026-12-0{n}: {name}"),
        ("ul", "<li>2026-12-0{n} {name}</li>", "2026-12-0{n} {name}"),
    ],
)
def test_dated_entries_need_no_link(box, entry, title):
    entries = "".join(entry.format(n=n, name=name) for n, name in enumerate(STORIES, 1))
    reading = recognised(page(f"<h1>Changes</h1><{box}>{entries}</{box}>"), "/changes")
    assert titles(reading) == [title.format(n=n, name=name) for n, name in enumerate(STORIES, 1)]


def test_a_table_of_daily_figures_is_no_list():
    assert recognised(table("Date|Cases|Tests", "2026-12-0{n}|1{n}|40{n}")) is None


def test_a_notice_with_a_timetable_and_attachments_is_no_list():
    prose = "<p>" + "Bids must be sealed, and handed in at the town hall before noon on the last day. " * 4 + "</p>"
    steps = "".join(f"<li>2026-12-0{n} {name}</li>" for n, name in enumerate(STORIES[:3], 1))
    files = "".join(f'<p><a href="/f/900{n}.pdf">Annex {n}: a form for bidders</a></p>' for n in range(3))
    assert recognised(page(f"<h1>Tender</h1>{prose * 3}<ul>{steps}</ul>{files}"), "/notices/4410") is None


def test_a_changelog_needs_no_dates():
    versions = ["2.1.0", "2.0.0", "0.5.23", "0.5"]
    entries = "".join(
        f"<h2>{v}<a href='#v'>¶</a></h2><ul><li>{t}</li></ul>" for v, t in zip(versions, STORIES, strict=False)
    )
    assert titles(recognised(page(entries), "/history")) == versions


def test_a_document_with_no_words_beside_it_is_named_after_its_file():
    assert titles(read(table("File", '<a href="/f/reply-260{n}.pdf">Download</a>')))[0] == "reply-2601.pdf"


@pytest.mark.parametrize(
    ("days", "expected"),
    [(["03/04/2026", "25/03/2026"], (4, 3)), (["03/04/2026", "02/25/2026"], (3, 4)), (["03/04/2026"] * 2, None)],
)
def test_the_other_dates_on_a_page_show_whether_the_day_comes_first(days, expected):
    items = (f'<li><a href="/news/{n}100">{STORIES[n]}</a> <span>{day}</span></li>' for n, day in enumerate(days))
    first = read(page(f"<ul>{''.join(items)}</ul>")).postings[0]
    assert first.published == (expected and datetime(2026, *expected, tzinfo=UTC).timestamp())
    assert first.text == days[0]


@pytest.mark.parametrize(
    ("words", "title"),
    [
        ("【置顶】关于公开招聘教师的公告", "关于公开招聘教师的公告"),
        ("<i>置顶</i>关于公开招聘教师的公告<font>new</font>", "关于公开招聘教师的公告"),
        ("Ferry timetable changes for the winter <em>NEW</em>", "Ferry timetable changes for the winter"),
        ("The choir tries something <em>new</em>", "The choir tries something new"),
        ("<em>New</em> playground opens beside the canal", "New playground opens beside the canal"),
    ],
)
def test_a_badge_is_no_part_of_a_title(words, title):
    assert titles(read(page(rows(STORIES).replace(STORIES[0], words))))[0] == title


def test_a_meeting_that_is_headed_by_its_dates_takes_its_name():
    row = '<tr><td><h4><a href="/agenda/{0}00{0}">May {0}, 2026 — Posted Apr 28, 2026</a></h4><p>{1}</p></td></tr>'
    table = "".join(row.format(n, name) for n, name in enumerate(STORIES, 1))
    assert titles(read(page(f"<table>{table}</table>"))) == STORIES


def test_a_changelog_keeps_the_entries_that_have_no_link():
    names = [f"2026-0{9 - n}-14: Version 3.{9 - n}.0" for n in range(6)]
    headings = [name if n % 3 == 0 else f'<a href="/log/3{n}00.html">{name}</a>' for n, name in enumerate(names)]
    found = read(page("".join(f"<h3>{heading}</h3><p>Faster joins, and fixes.</p>" for heading in headings))).postings
    assert [(posting.title, bool(posting.url)) for posting in found] == [(t, n % 3 > 0) for n, t in enumerate(names)]


def test_a_place_in_several_spans_has_no_space_before_its_commas():
    place = '<p class="location"><span>Charlotte</span> , <span>NC</span> , <span>USA</span></p>'
    assert read(page(rows(STORIES, place))).postings[0].location == "Charlotte, NC, USA"


def test_a_linked_badge_is_not_the_title_of_a_card_under_an_overlay_link():
    def card(n, title):
        badge = f'<a href="/news/{7000 + n}">Video</a>' * (n == 2)
        return f'<div class="card"><a class="overlay" href="/news/{7000 + n}"></a>{badge}<h3>{title}</h3></div>'

    assert titles(read(page("".join(card(n, title) for n, title in enumerate(STORIES))))) == STORIES


def test_a_meetings_papers_that_are_listed_in_a_cell_belong_to_its_row():
    paper = '<li><a href="/get?fid={}">{}</a></li>'
    cells = (f"<ul>{paper.format(600 + n, 'Agenda')}{paper.format(700 + n, 'Minutes')}</ul>" for n in range(1, 5))
    table = "".join(f"<tr><td>{n} May 2026</td><td>{cell}</td></tr>" for n, cell in enumerate(cells, 1))
    assert titles(read(page(f"<table>{table}</table>"))) == [f"{n} May 2026 Agenda" for n in range(1, 5)]


def test_headings_that_share_a_link_are_a_posting_each():
    names = [f"CVE-2026-{4100 + n} / Acme" for n in range(5)]
    shown = "".join(f'<li><h2><a href="/fix/{7000 + n // 2}">{name}</a></h2></li>' for n, name in enumerate(names))
    assert titles(read(page(f"<ul>{shown}</ul>"))) == names


def test_rows_that_say_only_what_their_buttons_do_are_not_lost():
    shown = "".join(f'<li><a href="/get?fid={600 + n}">Agenda</a></li>' for n in range(6))
    assert [posting.url[-3:] for posting in read(page(f"<ul>{shown}</ul>")).postings] == [f"60{n}" for n in range(6)]
