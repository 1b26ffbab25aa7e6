import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.documents.block_pages import Shell
from monitor.model import SourceError
from monitor.read.lists.links import MAX_LINKS
from tests.list_pages import MENU, ROLES, SITE, STORIES, page, read, recognised, rows, titles

LAYOUTS = {
    "a heading": '<article><h2><a href="{url}">{title}</a></h2><a href="/tag/t{n}">Local life</a></article>',
    "read more": '<div><h3>{title}</h3><p>More on this soon.</p><a href="{url}">Read more</a></div>',
    "read more in any language": '<div><h3>{title}</h3><p>Lisää pian.</p><a href="{url}">Lue lisää</a></div>',
    "an empty overlay": '<div class="card"><a href="{url}"></a><h3><div>Town</div><span>{title}</span></h3></div>',
    "a card in one link": '<a href="{url}"><div>Town</div><div>{title}</div><div>3 May 2026</div></a>',
    "several links": '<div><a href="{url}"><img></a><a href="{url}">{title}</a><a href="{url}#c">4 comments</a></div>',
    "no classes": '<div><div><a href="{url}">{title}</a></div><div><a href="/desk/{n}">Town desk</a></div></div>',
    "no wrapper": '<h3>{title}</h3><p>More on this soon.</p><p><a href="{url}">Read more</a></p>',
    "bare links": '<a href="{url}">{title}</a> 2026-05-03<br>',
    "a card's own header": '<div><header><h2><a href="{url}">{title}</a></h2></header></div>',
    "a cut title": '<p><a href="{url}" title="{title}">{title:.12}...</a></p>',
    "a title cut for phones": '<p><a href="{url}">{title:.12}...</a><br><a href="{url}">{title}</a></p>',
    "a class for each row": '<div class="{title}"><a href="{url}">{title}</a></div>',
    "a script": '<p><a href="#" onclick="window.open(\'{url}\')">{title}</a></p>',
    "rows left unclosed": '<div class="row"><a href="{url}">{title}</a>',
}
PROSE = "<p>" + "The council met on Monday and talked for three hours about the future of the harbour. " * 4 + "</p>"


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("wrapper", ["main", "div"])
def test_each_common_layout_gives_the_same_postings(layout, wrapper):
    cards = "".join(layout.format(url=f"/news/{7000 + n}", title=title, n=n) for n, title in enumerate(STORIES))
    reading = recognised(f"<nav>{MENU}</nav><{wrapper}><h1>News</h1>{cards}</{wrapper}>")
    assert [(p.title, p.url) for p in reading.postings] == [
        (t, f"{SITE}/news/{7000 + n}") for n, t in enumerate(STORIES)
    ]


@pytest.mark.parametrize(
    "url", ["https://paper{n}.example/a-story-about-us", "/files/notice{n}.pdf", "/view?id={n}&zz=9f"]
)
def test_off_site_pdf_and_query_links_are_postings(url):
    cells = "".join(f'<li><a href="{url.format(n=n)}">{title}</a></li>' for n, title in enumerate(STORIES))
    assert titles(read(page(f"<ul>{cells}</ul>"))) == STORIES


def test_two_hundred_filters_do_not_outweigh_three_jobs():
    filters = "".join(f'<li><a href="/jobs?city={n}">Town number {n}</a></li>' for n in range(200))
    assert titles(read(page(f"<ul>{filters}</ul>" + rows(ROLES[:3], folder="jobs")), "/jobs")) == ROLES[:3]


def test_a_menu_with_the_lists_own_markup_is_left_out():
    cells = "".join(f'<li><a href="/news/{n}">{title}</a></li>' for n, title in enumerate(STORIES))
    assert titles(read(f"<div><ul>{MENU}</ul></div><div><ul>{cells}</ul></div>")) == STORIES


def test_a_job_with_a_short_title_and_another_site_stays_among_its_neighbours():
    cells = "".join(f'<li><a href="/jobs/{n}">Data engineer {n}</a></li>' for n in range(100, 106))
    odd = '<li><a href="https://hire.example/x">Barista</a></li>'
    assert titles(read(page(f"<ul>{cells}{odd}</ul>"), "/jobs"))[-1] == "Barista"


def test_two_openings_that_share_a_link_are_two_postings():
    cells = "".join(
        f'<li><h3><a href="/jobs/{700 + n // 2}">{role}</a></h3></li>' for n, role in enumerate(ROLES[:2] * 2)
    )
    assert titles(read(page(f"<ul>{cells}</ul>"), "/jobs")) == ROLES[:2] * 2


def test_a_job_is_not_confused_with_its_company():
    cells = "".join(
        f'<tr><td><a href="/co/{800 + n}">Acme Number {n} Holdings Ltd</a></td>'
        f'<td><a href="/j/{5000 + n}">{role}</a></td></tr>'
        for n, role in enumerate(ROLES)
    )
    assert titles(read(page(f"<table>{cells}</table>"), "/jobs")) == ROLES


def test_one_opening_beats_the_blog_teasers_on_a_careers_page():
    job = '<div><h3>Barista</h3><span>Full-time</span><a href="https://hire.example/barista">Apply</a></div>'
    markup = page(f"<h1>Work here</h1>{PROSE}<section>{job}</section>" + rows(STORIES[:3], "<p>3 May 2026</p>"))
    assert titles(recognised(markup, "/careers")) == ["Barista"]


def test_a_careers_page_with_no_openings_lists_nothing():
    markup = page("<p>There are no open positions at the moment.</p>" + rows(STORIES[:3]))
    assert read(markup, "/careers").postings == ()
    assert recognised(markup, "/careers") is None


def test_a_hidden_notice_that_there_are_no_openings_is_not_believed():
    markup = page('<p style="display: none">No open positions.</p>' + rows(STORIES, folder="p"))
    assert titles(read(markup, "/careers")) == STORIES


@pytest.mark.parametrize("count", [0, 1, 2])
def test_a_short_list_never_borrows_from_menus_or_sidebars(count):
    assert titles(read(page(rows(STORIES[:count]), aside=rows(STORIES[2:], name="top")))) == STORIES[:count]


def test_a_hero_a_grid_and_a_river_are_one_list_in_page_order():
    hero = f'<div class="hero"><a href="/news/9001"><h2>{STORIES[0]}</h2></a></div>'
    grid = f'<div class="grid"><p><a href="/news/9002">{STORIES[1]}</a></p></div>'
    assert titles(read(page(hero + grid + rows(STORIES[2:])))) == STORIES


def test_stories_that_a_menu_shows_too_are_still_postings():
    cells = "".join(f'<li><h3><a href="/{title.replace(" ", "-")}">{title}</a></h3></li>' for title in STORIES)
    assert titles(read(f"<nav>{cells}</nav>" + page(f"<ul>{cells}</ul>"))) == STORIES


def test_a_short_rich_box_does_not_hide_the_longer_plainer_news():
    shows = ["Talking about the harbour with the mayor", "A walk along the old canal path", "The choir on its big year"]
    box = rows(shows, "<p>Listen to all forty minutes.</p><p>3 May 2026</p>", name="show", folder="audio")
    assert titles(read(page(rows(STORIES) + box))) == STORIES + shows


def test_a_featured_job_with_its_own_markup_and_site_is_kept():
    odd = '<li class="gold"><h3><a href="https://other.example/x">Head chef</a></h3></li></ul>'
    assert titles(read(page(rows(ROLES, folder="jobs").replace("</ul>", odd)), "/jobs")) == [*ROLES, "Head chef"]


@pytest.mark.parametrize(
    "advert",
    [
        '<li class="row ad"><h3><a href="/news/4444">Ten mattresses that you will love</a></h3></li>',
        '<li class="row"><b>Sponsored</b><h3><a href="/news/4444">Ten mattresses that you will love</a></h3></li>',
        '<li class="row"><h3><a rel="sponsored" href="/news/4444">Ten mattresses that you will love</a></h3></li>',
    ],
)
def test_an_advert_shaped_like_a_posting_is_left_out(advert):
    assert titles(read(page(rows(STORIES).replace("</ul>", advert + "</ul>")))) == STORIES


def test_a_chinese_list_is_read_with_its_dates():
    names = ["关于寒假值班安排的通知", "实验中心招聘管理员公告", "冬季运动会报名开始了"]
    cells = "".join(
        f'<li><a href="/col/1.htm">[通知]</a><a href="info/{2000 + n}.htm">{name}</a><span>12-0{n + 1}</span></li>'
        for n, name in enumerate(names)
    )
    reading = read(f"<div><ul>{cells}</ul></div>")
    assert titles(reading) == names
    assert reading.postings[1].published - reading.postings[0].published == 86400


def test_an_article_with_related_links_is_not_a_list():
    heading = "Harbour talks end with no agreement"
    markup = page(f"<article><h1>{heading}</h1>{PROSE * 4}</article>{rows(STORIES)}", title=heading)
    assert recognised(markup, "/news/4321") is None


def test_a_front_page_is_a_list_however_long_its_small_print():
    assert recognised(page(rows(f"Story number {n} {'x' * n}" for n in range(60)) + PROSE * 40), "/")


def test_a_long_menu_beside_the_content_gives_no_postings_but_a_long_pager_is_followed():
    menu = f"<footer>{rows(f'Story number {n}' + '!' * n for n in range(30))}</footer>"
    pager = "<nav><b>1</b>" + "".join(f'<a href="?page={n}">{n}</a>' for n in range(2, 40)) + "</nav>"
    reading = read(f"<main>{rows(STORIES)}</main>{pager}{menu}")
    assert (titles(reading), reading.next.url) == (STORIES, f"{SITE}/news?page=2")


def test_postings_that_exist_only_in_a_scripts_data_are_found():
    menu = [{"title": name, "url": f"/{name}"} for name in ("home", "about", "team", "press", "shop")]
    jobs = [
        {"id": n, "title": role, "url": f"/jobs/{n}", "location": {"name": "Leeds"}}
        for n, role in enumerate(ROLES, 500)
    ]
    data = json.dumps({"props": {"links": menu, "jobs": jobs}})
    for script in (
        f'<script id="__NEXT_DATA__" type="application/json">{data}</script>',
        f"<script>window.__STATE__ = {data};</script>",
        f"<script>self.__next_f.push([1,{json.dumps('5:' + data)}])</script>",
    ):
        reading = recognised(f'<div id="__next"></div>{script}', "/careers")
        assert titles(reading) == ROLES
        assert (reading.postings[0].url, reading.postings[0].location) == (f"{SITE}/jobs/500", "Leeds")


def test_schema_org_item_lists_and_job_postings_are_found():
    items = [{"@type": "ListItem", "item": {"name": t, "url": f"/news/{n}"}} for n, t in enumerate(STORIES, 100)]
    jobs = [{"@type": "JobPosting", "title": role, "url": f"/jobs/{n}"} for n, role in enumerate(ROLES)]
    for data, wanted in (({"@type": "ItemList", "itemListElement": items}, STORIES), (jobs, ROLES)):
        assert (
            titles(recognised(page("", head=f'<script type="application/ld+json">{json.dumps(data)}</script>')))
            == wanted
        )


def test_a_javascript_shell_is_reported_as_that():
    for reader in (read, recognised):
        with pytest.raises(Shell):
            reader('<div id="root"></div><script src="/app.js"></script>')


def test_rows_after_an_early_end_of_the_page_are_read():
    assert titles(read(f"<html><body><nav>{MENU}</nav></body></html>{rows(STORIES)}")) == STORIES


def test_three_hundred_unclosed_rows_are_all_read():
    markup = "".join(f'<div class="row"><a href="/news/{n}">Notice number {n} of the year</a>' for n in range(300))
    assert len(read(markup).postings) == 300


def test_a_page_past_the_limits_is_refused_by_name():
    with pytest.raises(SourceError, match="50,000 links"):
        read("<a href=x></a>" * (MAX_LINKS + 1))
    with pytest.raises(SourceError, match="2,048 deep"):
        read("<div>" * 3000)


FRAGMENTS = [
    f"<{tag}>" for tag in ("li", "/li", "tr", "td", "table", "h2", "/h2", "/a", "main", "aside", "/div", "/html")
]
FRAGMENTS += ['<div class="ad">', '<a href="/news/1001">', '<a href="/jobs/x?id=2">', '<a href="http://[">', "<a>", "2"]
FRAGMENTS += [
    '<a rel="next" href="?page=2">',
    "<time>",
    "3 days ago",
    "Location:",
    " ",
    "<!--",
    "<o:p>",
    *STORIES[:2],
    ROLES[0],
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join))
def test_any_markup_gives_titled_web_links_or_a_clear_error(markup):
    try:
        reading = read(markup, "/jobs", explain=True)
        recognised(markup)
    except SourceError:
        return
    assert all(posting.title and (posting.url or SITE).startswith("https://") for posting in reading.postings)
    assert read(markup, "/jobs", after=reading).row_hashes == reading.row_hashes


def test_a_linked_badge_is_not_the_title_and_a_byline_is_no_place():
    card = (
        '<div><h3>{0}</h3><a href="/news/{1}"><b class="title">Video</b></a><i class="author-location">By Ana</i></div>'
    )
    postings = read(page("".join(card.format(title, n) for n, title in enumerate(STORIES[:2], 7000)))).postings
    assert [(posting.title, posting.location) for posting in postings] == [(title, None) for title in STORIES[:2]]


@pytest.mark.parametrize(("body", "is_list"), [("page page-id-12", True), ("single postid-12", False)])
def test_a_standing_page_is_no_article_although_its_site_calls_every_page_one(body, is_list):
    papers = "".join(f'<p>{n} May 2026 <a href="/papers/{4100 + n}.pdf">Agenda</a></p>' for n in range(1, 5))
    markup = page(PROSE * 4 + papers, head='<meta property="og:type" content="article">')
    markup = markup.replace("<body>", f'<body class="{body}">')
    assert bool(recognised(markup, "/council/past-meetings-of-the-council/")) is is_list


def test_a_wrapper_that_says_that_it_is_not_the_footer_is_content():
    markup = f'<html><body><div class="site-not-footer">{rows(STORIES[:3])}</div><p>{PROSE * 3}</p></body></html>'
    assert titles(read(markup)) == STORIES[:3]


def test_undated_links_to_another_section_do_not_join_a_dated_list():
    guides = "".join(f'<li><a href="/help/{70 + n}">How to apply for a permit of kind {n}</a></li>' for n in range(4))
    assert titles(read(page(f"<div><ul>{guides}</ul></div>" + rows(STORIES, "<p>3 May 2026</p>")))) == STORIES
