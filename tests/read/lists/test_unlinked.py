"""Entries with no link: dated sections, and the bare rows of a linked list."""

import pytest

from tests.employers import titled
from tests.list_pages import SITE, STORIES, page, read, recognised, titles

DAYS = ("3 May 2026", "9 April 2026", "2 March 2026", "5 February 2026")
DATED = {
    "cards": "<div class='card'><span>{day}</span><h3>{title}</h3><p>All are welcome.</p></div>",
    "no wrapper": "<h4>{title}</h4><p><em>{day}</em></p><p>All are welcome.</p>",
    "an accordion": "<h3><button>{title}</button></h3><div><p><b>Issued:</b> {day}</p><p>All are welcome.</p></div>",
    "wrapped headings": "<div class='head'><h3>{title}</h3></div><div class='text'><p>{day}</p><p>Do come.</p></div>",
    "speakers' links": "<div><p>{day}</p><h3>{title}</h3><p>By <a href='https://{n}.example/'>Ana Ruiz</a></p></div>",
}
ROWS = {
    "items": ("<ul>{}</ul>", "<li class='row'><h4>{title}</h4><small>{day}</small>{link}</li>"),
    "cards": ("<div>{}</div>", "<div class='row'><h3>{title}</h3><p>All are welcome.</p>{link}</div>"),
}


@pytest.mark.parametrize("row", DATED.values(), ids=DATED)
def test_dated_sections_are_titled_by_their_headings(row):
    shown = "".join(row.format(title=STORIES[n], day=day, n=n) for n, day in enumerate(DAYS))
    reading = recognised(page(f"<h1>Events</h1>{shown}"))
    assert titles(reading) == STORIES[:4]
    assert all(posting.published for posting in reading.postings)


def test_sections_with_no_dates_are_no_list():
    assert recognised(page("".join(f"<h3>{title}</h3><p>All are welcome.</p>" for title in STORIES))) is None


def partly_linked(frame, row, stories, bare=()):
    def link(title):
        return "" if title in bare else f"<a href='/files/{4100 + STORIES.index(title)}.pdf'>Download</a>"

    days = dict(zip(STORIES, ("9 June 2026", "1 June 2026", *DAYS), strict=True))
    return frame.format("".join(row.format(title=title, day=days[title], link=link(title)) for title in stories))


@pytest.mark.parametrize(("frame", "row"), ROWS.values(), ids=ROWS)
def test_a_row_with_no_link_keeps_its_place_among_linked_ones(frame, row):
    reading = read(page(partly_linked(frame, row, STORIES, bare=STORIES[2:3])))
    assert titles(reading) == STORIES
    assert [posting.url for posting in reading.postings][1:3] == [f"{SITE}/files/4101.pdf", None]


@pytest.mark.parametrize(("frame", "row"), ROWS.values(), ids=ROWS)
def test_a_row_that_arrives_with_no_link_is_told_once(app, site, frame, row):
    def publish(stories, bare=()):
        site["/reports"] = titled("Reports", partly_linked(frame, row, stories, bare))

    publish(STORIES[1:])
    app.watch(site.url + "/reports")
    assert app.news(runs=2) == []
    publish(STORIES, bare=STORIES[:1])
    assert app.news(runs=2) == [f"new: {STORIES[0]}"]
    publish(STORIES)
    assert app.news(runs=2) == []
    publish(STORIES, bare=STORIES[1:4:2])
    assert app.news(runs=2) == []


def test_a_meeting_is_told_when_it_is_called_and_its_agenda_when_that_is_published(app, site):
    held = [(day, f"<a href='/papers/{4100 + n}.pdf'>Agenda</a>") for n, day in enumerate(DAYS)]

    def publish(*first):
        rows = "".join(f"<tr><td>{day}</td><td>Full Council</td><td>{link}</td></tr>" for day, link in (*first, *held))
        site["/meetings"] = titled("Meetings", f"<table><tr><th>Date</th><th>Meeting</th><th></th></tr>{rows}</table>")

    publish()
    app.watch(site.url + "/meetings")
    assert app.news(runs=2) == []
    publish(("9 June 2099", ""))
    assert app.news(runs=2) == ["new: 9 June 2099: Full Council"]
    publish(("9 June 2099", "<a href='/papers/4200.pdf'>Agenda</a>"))
    assert app.news(runs=2) == ["new: Full Council"]
    held[2] = (DAYS[2], "")
    publish(("9 June 2099", "<a href='/papers/4200.pdf'>Agenda</a>"))
    assert app.news(runs=2) == []


@pytest.mark.parametrize(
    "other",
    [
        "<div class='row'><h2>Reports for this year</h2><p>All are welcome.</p></div>",
        "<div class='row'><h3>No more results</h3><p>There are no further posts.</p></div>",
        "<div class='row'><p>Page 1 of 4</p></div>",
    ],
)
def test_what_stands_among_the_rows_without_being_one_is_left(other):
    frame, row = ROWS["cards"]
    assert titles(read(page(partly_linked(frame.format(other + "{}"), row, STORIES)))) == STORIES


def test_dated_sections_do_not_take_a_link_that_they_share():
    row = "<div><p>{}</p><h3>{}</h3><p><a href='https://rooms.example/j/4100'>Join online</a></p></div>"
    postings = read(page("".join(map(row.format, DAYS, STORIES)))).postings
    assert [(posting.title, posting.url) for posting in postings] == [(title, None) for title in STORIES[:4]]


def test_a_front_pages_dated_notices_come_before_its_cards_for_standing_pages():
    names = ("calendar", "uniform", "club")
    cards = "".join(f"<div><h3><a href='/parents/{name}'>All about the school {name}</a></h3></div>" for name in names)
    notices = "".join(DATED["cards"].format(title=STORIES[n], day=day) for n, day in enumerate(DAYS[:3]))
    assert titles(read(page(cards).replace("<aside>", f"<div>{notices}</div><aside>"), "/")) == STORIES[:3]
