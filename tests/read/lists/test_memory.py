import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.model import Reading, SourceError
from tests.list_pages import ROLES, STORIES, page, read, rows, titles

TEASERS = rows(
    ["Ten walks for a wet day", "Five soups to make this week", "Six films for the holidays"], name="tip", folder="tips"
)
DETAIL = "<p>All that we know of this so far.</p><p>3 May 2026</p>"


def noisy(visit=0, stories=STORIES[:5], more=""):
    extra = f"<p>Fee: 52 pounds.</p><span>{visit + 2} hours ago</span><span>{visit * 7} views</span>"
    advert = f'<div class="ad"><a href="https://ads.example/{visit}">Offer {visit}</a></div>'
    token = f'<meta name="csrf" content="{visit:x}"><script>t={visit}</script>'
    return page(advert + rows(stories, extra) + more, aside=f"Tip {visit}", head=token)


def test_the_choice_holds_as_the_list_shrinks_to_nothing_and_returns():
    reading = read(page(rows(STORIES, DETAIL) + TEASERS))
    for stories in (STORIES[:1], [], [], STORIES[4:]):
        reading = read(page(rows(stories, DETAIL) + TEASERS), after=reading)
        assert (titles(reading), reading.relearned) == (stories, False)


def test_the_first_opening_is_found_on_a_page_that_had_only_teasers():
    before = read(page(TEASERS), "/careers")
    assert ROLES[0] in titles(read(page(rows(ROLES[:1], folder="jobs") + TEASERS), "/careers", after=before))


@pytest.mark.parametrize("url", ["https://zoo.example/x", "/series/zebras", "/special/z"])
@pytest.mark.parametrize(
    "row", ['<li><a href="{}">{}</a><span>3 May 2026</span></li>', '<p><a href="{}">{}</a></p>'], ids=["li", "p"]
)
def test_a_new_row_built_like_its_neighbours_is_found_wherever_it_leads(row, url):
    cells = [row.format(f"/news/{7000 + n}", title) for n, title in enumerate(STORIES)]
    before = read(page(f"<div>{''.join(cells)}</div>"))
    cells.insert(2, row.format(url, "Zebras"))
    assert titles(read(page(f"<div>{''.join(cells)}</div>"), after=before)) == [*STORIES[:2], "Zebras", *STORIES[2:]]


def test_a_row_that_lacks_its_second_line_does_not_turn_the_others_into_postings():
    def table(odd=""):
        cells = [
            f'<tr><td class="title"><a href="https://paper{n}.example/a-story-about-us">{title}</a></td></tr>'
            f'<tr><td class="sub">By a reader <span>3 May 2026</span> <a href="/item?id={n}">discuss</a></td></tr>'
            for n, title in enumerate(STORIES)
        ]
        return page(f"<table>{''.join(cells[:2])}{odd}{''.join(cells[2:])}</table>")

    odd = '<tr><td class="title"><a href="https://zoo.example/two-zebras-are-born">Two zebras are born</a></td></tr>'
    assert titles(read(table(odd), after=read(table()))) == [*STORIES[:2], "Two zebras are born", *STORIES[2:]]


def test_renamed_classes_are_no_redesign():
    reading = read(page(rows(STORIES, name="tile")), after=read(page(rows(STORIES))))
    assert (titles(reading), reading.relearned) == (STORIES, False)


def test_a_redesign_is_noticed_and_learned():
    cards = "".join(
        f'<article><h2><a href="/2027/01/{n}">{title}</a></h2></article>' for n, title in enumerate(STORIES)
    )
    markup = f'<body class="new"><section class="top"><b>Town</b></section><div class="feed">{cards}</div>'
    reading = read(markup, after=read(page(rows(STORIES))))
    assert (titles(reading), reading.relearned) == (STORIES, True)
    assert not read(markup + " ", after=reading).relearned


@pytest.mark.parametrize(
    "markup", ["<h1>Just a moment...</h1>", '<div class="q"><b>You are number 31 in line.</b></div>']
)
def test_a_page_that_stands_in_for_the_list_is_no_reading(markup):
    with pytest.raises(SourceError):
        read(markup, after=read(page(rows(STORIES))))


def test_a_list_kept_in_data_may_be_empty():
    def shell(roles):
        jobs = [{"title": role, "url": f"/jobs/{n}", "city": "Leeds"} for n, role in enumerate(roles)]
        return f'<div id="root"></div><script type="application/json">{json.dumps({"jobs": jobs})}</script>'

    known = read(shell(ROLES))
    assert (titles(known), titles(read(shell([]), after=known))) == (ROLES, [])


def test_rows_that_can_no_longer_be_read_are_not_an_empty_list():
    unlinked = page(rows(STORIES, DETAIL).replace("href", "data-go"))
    with pytest.raises(SourceError, match="the list has gone"):
        read(unlinked, after=read(page(rows(STORIES, DETAIL))))


def test_another_readers_memory_is_ignored():
    assert titles(read(page(rows(STORIES)), after=Reading(kind="page", learned=b"\x92\x01"))) == STORIES


def test_a_later_page_leaves_the_memory_as_it_was():
    first = read(page(rows(STORIES[:3])))
    second = read(page(rows(STORIES[3:])), "/news?page=2", after=first, number=2)
    assert (titles(second), second.learned) == (STORIES[3:], first.learned)


def test_a_page_where_only_noise_differs_is_not_read_again():
    first = read(noisy(more='<a rel="next" href="?page=2">Next</a>'))
    second = read(noisy(9, more='<a rel="next" href="?page=2">Next</a>'), after=first)
    assert (second.postings, second.row_hashes, second.next, second.learned) == (
        (),
        first.row_hashes,
        first.next,
        first.learned,
    )
    assert len(first.learned) < 1024


def test_rows_are_given_again_to_a_caller_that_has_not_seen_them():
    unseen = Reading(kind="list", learned=read(noisy()).learned)
    assert titles(read(noisy(1), after=unseen)) == STORIES[:5]


@pytest.mark.parametrize(
    "changed",
    [
        noisy(1, STORIES),
        noisy(1).replace("52", "57", 1),
        noisy(1, more='<section><h2><a href="/news/8888">Market hall reopens on Saturday</a></h2></section>'),
        noisy(1)
        .replace('class="ad"', 'class="lead"')
        .replace('https://ads.example/1">Offer 1', '/news/8888">A new story on top'),
    ],
    ids=["a new row", "one digit", "a new section", "a posting in the advert's place"],
)
def test_the_shortcut_hides_no_posting_or_edit(changed):
    first = read(noisy())
    assert {posting.row_hash for posting in read(changed, after=first).postings} - set(first.row_hashes)


def test_a_relative_time_in_a_headline_is_not_noise():
    first = read(noisy(stories=["The flood of 30 years ago", *STORIES]).replace("/news/", "/n/"))
    edited = noisy(stories=["The flood of 30 years ago", *STORIES]).replace("/news/", "/n/").replace("of 30", "of 40")
    assert titles(read(edited, after=first))[0] == "The flood of 40 years ago"


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.integers(0, len(noisy())),
    st.sampled_from(["7", "x", "</div>", "<!--", rows(STORIES[5:]), "</aside>", '"', "<script>"]),
)
def test_the_shortcut_agrees_with_a_full_reading_whatever_is_inserted(position, insertion):
    first, markup = read(noisy()), noisy(1)
    markup = markup[:position] + insertion + markup[position:]

    def marks(explain):
        try:
            return read(markup, after=first, explain=explain).row_hashes
        except SourceError:
            return None

    assert marks(False) == marks(True)
