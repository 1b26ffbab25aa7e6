"""What becomes of a link that appears outside the rows that are known."""

import json

import pytest

from tests.list_pages import ROLES, STORIES, page, read, rows, titles

FRESH = "Harbour wall repairs begin in early June"


def arrivals(before: str, after: str, **keys) -> list[str]:
    known = read(page(before, **keys))
    return [title for title in titles(read(page(after, **keys), after=known)) if title not in titles(known)]


def test_a_headline_that_appears_within_an_old_row_is_a_posting_and_stays_one():
    def boxes(extra):
        cells = (
            f'<div class="box"><h3><a href="/town/{n}001">{STORIES[n]}</a></h3>{extra * (n == 1)}</div>'
            for n in range(3)
        )
        return page(f"<div>{''.join(cells)}</div>")

    reading = read(boxes(""))
    for _ in range(2):
        reading = read(boxes(f'<ul><li><a href="/papers/7788.pdf">{FRESH}</a></li></ul>'), after=reading)
        assert titles(reading) == [*STORIES[:2], FRESH, STORIES[2]]


def test_a_lesser_headline_that_comes_with_its_row_never_becomes_a_posting():
    extra = '<p><a href="/files/7788.pdf">The full report of the committee</a></p>'
    reading = read(page(rows(STORIES[1:], extra)))
    for shown in (STORIES, [FRESH, *STORIES], STORIES):
        reading = read(page(rows(shown, extra)), after=reading)
        assert titles(reading) == shown


def test_a_banner_that_changes_at_every_visit_is_no_posting():
    def banner(token):
        words = f"Save ${token} on garden furniture today"
        return f'<div><a href="https://shop.example/c/{token}"><img src="/b.png">{words}</a></div>{rows(STORIES)}'

    assert titles(read(page(banner(4100)))) == STORIES
    assert arrivals(banner(4100), banner(5200)) == []


def test_a_new_headline_in_a_second_box_is_a_posting_though_a_menu_shows_it_too():
    link = f'<a href="/harbour-wall-repairs-begin">{FRESH}</a>'
    after = f"<nav>{link}</nav>{rows(STORIES)}<div class='latest'><h2>{link}</h2></div>"
    assert arrivals(rows(STORIES), after) == [FRESH]


@pytest.mark.parametrize("words", [FRESH, "PDF"])
def test_a_row_that_arrives_in_bold_with_its_own_class_and_another_sites_link_is_a_posting(words):
    old = "".join(f'<tr><td>{t}</td><td><a href="/files/{n}100.pdf">PDF</a></td></tr>' for n, t in enumerate(STORIES))
    new = f'<tr class="red"><td>{FRESH}</td><td><b><a href="https://partner.example/s/xQk">{words}</a></b></td></tr>'
    assert arrivals(f"<table>{old}</table>", f"<table>{new}{old}</table>") == [FRESH]


def links(names):
    return "".join(f'<p><a href="/notices/{7000 + n}">{name}</a></p>' for n, name in enumerate(names))


def test_a_notice_that_repeats_an_older_ones_title_is_new_while_that_one_stands():
    def boxed(count):
        cells = "".join(f'<p><a href="https://hall.example/n{n}">{FRESH}</a></p>' for n in range(count))
        return f"{rows(STORIES, '<p>3 May 2026</p>')}<div>{cells}</div>"

    known = read(page(boxed(3)))
    assert titles(known) == STORIES
    assert read(page(boxed(4)), after=known).postings[-1].url == "https://hall.example/n3"


def test_a_label_in_a_row_is_no_posting_when_its_address_changes():
    def forum(reply):
        last = '<p><a href="/post/{}">Go to the last post here</a></p>'
        old = rows(STORIES[1:], last.format(5000))
        return rows(STORIES[:1], last.format(reply)).replace("</ul>", old.removeprefix("<ul>"))

    known = read(page(forum(5001)))
    assert titles(read(page(forum(5002)), after=known)) == STORIES


@pytest.mark.parametrize(
    "listing",
    [
        "".join(f"<h2>{n + 1} May 2026</h2><p>{story}</p>" for n, story in enumerate(STORIES)),
        '<script type="application/json">{}</script>'.format(
            json.dumps({"jobs": [{"title": role, "url": f"/jobs/{n}", "city": "York"} for n, role in enumerate(ROLES)]})
        ),
    ],
    ids=["unlinked entries", "data"],
)
def test_a_headline_beside_a_list_without_links_is_a_posting_and_stays_one(listing):
    reading = read(page(f"<div>{listing}</div>"))
    known = titles(reading)
    assert known
    for _ in range(3):
        reading = read(page(f"<div>{listing}</div><div>{links([FRESH])}</div>"), after=reading)
        assert titles(reading) == [*known, FRESH]


@pytest.mark.parametrize(("path", "taken"), [("/", [FRESH]), ("/sport", [])])
def test_a_headline_in_a_menu_is_a_posting_only_on_the_front_page(path, taken):
    def site(shown):
        return f"<body><nav>{rows(shown, name='card')}</nav><div>{rows(STORIES[1:], '<p>3 May 2026</p>')}</div>"

    known = read(site(STORIES[:1]), path)
    assert titles(read(site([FRESH, STORIES[0]]), path, after=known)) == taken + STORIES[1:]


@pytest.mark.parametrize("skip", [False, True])
def test_a_restyled_row_is_found_where_each_row_is_a_list_of_its_own(skip):
    row = '<ul class="{}"><li><a href="{}">{}</a></li><li>3 May 2026</li></ul>'
    old = "".join(row.format("topic", f"/t/{7000 + n}", title) for n, title in enumerate(STORIES))
    new = row.format("pinned", "/topic/rules", "Rules")
    known = read(page(f"<div>{old}</div>"))
    assert titles(read(page(f"<div>{new}{old}</div>"), after=known, skip=skip))[0] == "Rules"


def test_short_names_that_grow_in_a_second_box_are_postings():
    cases = ["State v. Wood", "Ames v. Hall", "Roe v. Kemp", "Lee v. Park"]
    main = rows(STORIES, "<p>3 May 2026</p>")
    assert arrivals(f"{main}<div>{links(cases[:3])}</div>", f"{main}<div>{links(cases)}</div>") == cases[3:]


DATED = rows(STORIES, "<p>3 May 2026</p>")


def arrives(before, after, skip=False):
    known = read(before)
    return [posting.url for posting in read(after, after=known, skip=skip).postings if posting.title == FRESH]


@pytest.mark.parametrize(
    "card",
    [
        f'<h2>{FRESH}</h2><p>All that you need to know.</p><a href="{{}}">Read more</a>',
        f'<img src="/top.jpg"><div>{FRESH}</div><a class="cover" href="{{}}"></a>',
    ],
    ids=["read more", "cover link"],
)
@pytest.mark.parametrize("url", ["https://town.example/news/9001", "https://forms.example/d/83jf7Qk2"])
def test_a_new_card_is_a_posting_though_its_link_has_no_headline(card, url):
    assert arrives(page(DATED), page(f"<div class='spotlight'>{card.format(url)}</div>{DATED}")) == [url]


def test_a_new_card_with_a_short_name_under_an_empty_link_is_a_posting():
    card = '<div class="spotlight"><div>Ames v. Hall</div><a href="https://files.example/get?filing=8841"></a></div>'
    assert arrivals(DATED, card + DATED) == ["Ames v. Hall"]


def test_the_firm_that_comes_with_a_new_card_is_no_posting():
    card = f'<div><h2><a href="/news/9001">{FRESH}</a></h2><a href="/news/4400">Harbour Trust</a></div>'
    assert arrivals(DATED, card + DATED) == [FRESH]


@pytest.mark.parametrize("skip", [False, True])
def test_a_new_card_beside_a_list_that_stands_outside_main_is_a_posting(skip):
    def site(card):
        return f"<body><main><h1>News</h1></main><div>{card}<div>{DATED}</div></div></body>"

    card = f'<div class="spotlight"><h2>{FRESH}</h2><a href="/news/9001">Read more</a></div>'
    assert arrives(site(""), site(card), skip) == ["https://town.example/news/9001"]


def test_the_first_notice_of_an_empty_list_is_a_posting_though_its_markup_says_menu():
    def site(row):
        return f'<body><h1>Notices</h1><div><ul class="nav nav-stacked">{row}</ul></div></body>'

    row = f'<li><a href="/article/14998">{FRESH}</a></li>'
    assert arrives(site(""), site(row)) == ["https://town.example/article/14998"]


def test_a_short_link_whose_token_changes_is_no_posting():
    def site(token):
        return page(f'<p><a href="/calendar?session={token}">Calendar</a></p>')

    assert titles(read(site("a91f03"), after=read(site("77c2e8")))) == titles(read(site("77c2e8")))


def test_a_scanned_notice_that_arrives_among_documents_is_a_posting():
    def shown(*files):
        return page(
            "<ul>" + "".join(f'<li><a href="/files/{name}">{title}</a></li>' for name, title in files) + "</ul>"
        )

    known = [(f"{4100 + n}.pdf", title) for n, title in enumerate(STORIES[1:])]
    assert titles(read(shown(("scan.jpg", STORIES[0]), *known), after=read(shown(*known)))) == STORIES


def test_a_dated_card_that_arrives_outside_the_content_is_a_posting():
    def shown(card):
        return page(rows(STORIES[1:])).replace("<aside>", f"<div><h2>Noticeboard</h2>{card}</div><aside>")

    card = f'<div><time>3 May 2026</time><h3>{STORIES[0]}</h3><a href="/board/ferry">Read more</a></div>'
    assert STORIES[0] in titles(read(shown(card), after=read(shown(""))))
