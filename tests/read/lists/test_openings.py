import pytest

from monitor.model import SourceError
from tests.list_pages import ROLES, SITE, STORIES, page, read, recognised, rows, titles

TERMS = "<p>Full-time, in Leeds. You will report to the finance director.</p>"
DUTIES = "<h4>Requirements</h4><ul><li>Two years as an engineer or analyst</li><li>A driving licence</li></ul>"
APPLY = '<a href="https://forms.example/apply">Apply now</a>'
LAYOUTS = {
    "headings": ("{}", f"<h3>{{}}</h3>{TERMS}{DUTIES}"),
    "cards": (
        "<div>{}</div>",
        f"<div class='job'><h3>{{}}</h3>{TERMS}<a href='mailto:hr@town.example'>Apply</a></div>",
    ),
    "details": ("<div>{}</div>", f"<details><summary>{{}}</summary>{TERMS}{DUTIES}</details>"),
    "buttons": ("<div>{}</div>", f"<div><h3><button>{{}}</button></h3><div hidden>{TERMS}</div></div>"),
    "toggles": ("<div>{}</div>", f"<div class='toggle-title'><a href='#one'>{{}}</a></div><div>{TERMS}</div>"),
    "bold lines": ("<div>{}</div>", f"<p><strong>{{}}</strong></p>{TERMS}"),
    "a table": ("<table><tr><th>Role</th><th>Location</th></tr>{}</table>", "<tr><td>{}</td><td>Leeds</td></tr>"),
    "a bare list": ("<ul>{}</ul>", "<li>{}</li>"),
    "one apply link": ("<div>{}</div>", f"<div class='job'><h3>{{}}</h3>{TERMS}{APPLY}</div>"),
    "one apply link, and no wrapper": ("{}", f"<h3>{{}}</h3>{TERMS}<p>{APPLY}</p>"),
}
TEAM = "<h2>Meet the team</h2>" + "".join(
    f"<div class='person'><h3>{name}</h3><h4>{role}</h4><p>I love it here.</p></div>"
    for name, role in (("Ana Ruiz", "Head of People"), ("Li Wei", "Staff engineer"))
)
PERKS = "<h2>Why work here</h2><h3>Flexible hours</h3><p>Full-time or part-time, remote or not.</p>"
HELP = '<ul><li><a href="/people">Our people</a></li><li><a href="/map">Find the office</a></li></ul>'


def careers(openings):
    return page(f"<h1>Careers</h1>{PERKS}<h2>Open positions</h2>{openings}<h2>How to apply</h2><p>Send a CV.</p>{TEAM}")


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_openings_with_no_link_of_their_own_come_and_go(layout):
    box, row = layout
    reading = None
    for roles in (ROLES[:1], ROLES[:3], ROLES, ROLES[3:], [], ROLES[1:2]):
        markup = careers(box.format("".join(map(row.format, roles))))
        reading = read(markup, "/careers", after=reading)
        assert (titles(reading), reading.relearned) == (roles, False)
        assert bool(recognised(markup, "/careers")) == bool(roles)


def test_openings_keep_the_apply_link_that_they_share_and_their_own_facts():
    cards = "".join(f"<div><h3>{role}</h3><p>Location: Town {n}</p>{APPLY}</div>" for n, role in enumerate(ROLES[:2]))
    assert [(p.title, p.url, p.location) for p in read(careers(cards), "/careers").postings] == [
        (role, "https://forms.example/apply", f"Town {n}") for n, role in enumerate(ROLES[:2])
    ]


def test_chinese_openings_need_no_links():
    names = ["高级算法工程师", "会计", "销售经理"]
    cards = "".join(f"<dl><dt>{name}</dt><dd>岗位职责：完成部门工作。</dd></dl>" for name in names)
    assert titles(recognised(page(f"<div>{cards}</div>", title="人才招聘"), "/about/12.html")) == names


def test_openings_come_before_the_blog_teasers():
    markup = careers(f"<h3>{ROLES[0]}</h3>{TERMS}").replace("</main>", rows(STORIES) + "</main>")
    assert titles(read(markup, "/careers")) == ROLES[:1]


def test_an_invitation_to_apply_if_no_role_suits_hides_no_opening():
    markup = careers(f"<h3>{ROLES[0]}</h3>{TERMS}<p>If there are no suitable roles, write to us.</p>")
    assert titles(read(markup, "/careers")) == ROLES[:1]


def test_a_page_that_stands_in_for_the_openings_closes_none():
    known = read(careers(f"<h3>{ROLES[0]}</h3>{TERMS}"), "/careers")
    with pytest.raises(SourceError):
        read('<div class="q"><b>Back soon.</b></div>', "/careers", after=known)


def test_a_jobs_own_page_is_not_a_list_of_its_sections():
    markup = page(f"<h1>Data engineer</h1><h2>The engineer we need</h2>{TERMS}{DUTIES}{APPLY}")
    assert recognised(markup, "/jobs/data-engineer") is None


@pytest.mark.parametrize("path", ["/careers", "/notices"])
@pytest.mark.parametrize("row", ['<ul><li><a href="/p/x">Barista</a></li></ul>', '<p><a href="/p/x">Barista</a></p>'])
def test_the_first_row_of_a_list_that_was_empty_is_found_however_plain(path, row):
    reading = read(page(f"<h1>Latest</h1><p>Nothing just now.</p>{HELP}"), path)
    assert reading.postings == ()
    for _ in range(2):
        reading = read(page(f"<h1>Latest</h1>{row}{HELP}"), path, after=reading)
        assert [(p.title, p.url) for p in reading.postings] == [("Barista", f"{SITE}/p/x")]


def test_a_link_added_to_an_empty_lists_prose_is_no_posting():
    empty = read(page("<p>Nothing just now.</p>"))
    assert not read(page('<p>Nothing just now, but do see <a href="/map">the map</a>.</p>'), after=empty).postings


TRADES = ["Archivist, rare books", "Bookbinder (two posts)", "Cataloguer of maps", "Digital curator", "Events officer"]
TRADES += ["Facilities manager", "Gilder", "Head of learning", "Imaging technician"]
LINKED = {
    "items": ("<ul>{}</ul>", '<li><a href="{url}">{title}</a> <span>Leeds</span></li>'),
    "bare items": ("<ul>{}</ul>", '<li><a href="{url}">{title}</a></li>'),
    "cells": ("<table>{}</table>", '<tr><td><a href="{url}">{title}</a></td><td>Leeds</td></tr>'),
    "headings": ("<div>{}</div>", '<div><h3><a href="{url}">{title}</a></h3><p>Full-time, in Leeds</p></div>'),
    "whole cards": ("<div>{}</div>", '<a class="job" href="{url}"><h3>{title}</h3><span>Leeds</span></a>'),
}


@pytest.mark.parametrize("link", ["/openings/{}", "/openings/4100{}", "/job.php?id={}"])
@pytest.mark.parametrize(("frame", "row"), LINKED.values(), ids=LINKED)
@pytest.mark.parametrize("afresh", [True, False])
def test_linked_openings_keep_their_titles_and_links_at_every_length(frame, row, link, afresh):
    reading = None
    for count in range(3, len(TRADES) + 1):
        wanted = [(title, SITE + link.format(n)) for n, title in enumerate(TRADES[:count], 1)]
        main = "<h1>Openings</h1>" + frame.format("".join(row.format(title=t, url=url) for t, url in wanted))
        reading = read(page(main, title="Openings"), "/openings", after=None if afresh else reading)
        assert [(posting.title, posting.url) for posting in reading.postings] == wanted


def test_two_bare_links_are_too_few_for_a_list_but_a_third_that_arrives_is_found():
    frame, row = LINKED["bare items"]
    items = [row.format(title=title, url=f"/openings/{n}") for n, title in enumerate(TRADES[:3], 1)]
    before, after = (page("<h1>Openings</h1>" + frame.format("".join(shown))) for shown in (items[:2], items))
    assert TRADES[2] in titles(read(after, "/openings", after=read(before, "/openings")))


@pytest.mark.parametrize("count", [1, 2, 3])
@pytest.mark.parametrize(
    ("heading", "row"),
    [
        ("Current vacancies", '<li><a href="/jobs/{slug}">{trade}</a></li>'),
        ("Current vacancies", '<li><a href="/files/{slug}.pdf">{trade}</a></li>'),
        ("Open positions", '<li><a href="/careers/{slug}">{trade}</a> <span>Location: Leeds</span></li>'),
        ("Careers", '<li><h3>{trade}</h3><p>On-site</p><a href="/vacancy/{slug}">Read more</a></li>'),
    ],
)
def test_a_few_short_openings_of_unknown_trades_are_a_list(heading, row, count):
    trades = ["Gilder", "Farrier", "Thatcher"][:count]
    items = "".join(row.format(trade=trade, slug=trade.lower()) for trade in trades)
    assert titles(recognised(page(f"<h1>{heading}</h1><ul>{items}</ul>"), "/careers")) == trades


def test_departments_under_a_heading_of_openings_are_no_list():
    items = "".join(f'<li><a href="/careers/{name.lower()}">{name}</a></li>' for name in ("Sales", "Finance"))
    assert recognised(page(f"<h1>Open positions</h1><ul>{items}</ul>"), "/careers") is None


@pytest.mark.parametrize(
    ("heading", "folder", "title"),
    [
        ("Our people", "careers", "{}, data engineer"),
        ("Read on", "careers/stories", "{}, data engineer"),
        ("Read on", "careers", "Meet {}, our data engineer"),
    ],
)
def test_stories_about_staff_do_not_pass_for_the_openings(heading, folder, title):
    stories = rows([title.format(name) for name in ("Ana Ruiz", "Li Wei", "Tom Hale")], "<p>3 May 2026</p>", "", folder)
    opening = f'<div class="job"><h3><a href="/jobs/gilder">Gilder</a></h3>{TERMS}</div>'
    markup = page(f"<h2>Open positions</h2>{opening}<h2>{heading}</h2>{stories}")
    assert titles(read(markup, "/careers")) == ["Gilder"]


def test_a_job_that_appears_in_the_data_is_found_beside_many_teasers():
    def shown(jobs):
        teasers = rows([*STORIES, "Harbour wall repairs begin in June", "Library opens on Sundays again"])
        return page(teasers, head=f'<script type="application/json">{{"jobs": [{jobs}]}}</script>')

    job = '{"title": "Data engineer", "url": "/jobs/4100", "location": "Leeds"}'
    before = read(shown(""), "/careers")
    assert "Data engineer" in titles(read(shown(job), "/careers", after=before, skip=True))


SEEKING = "We are looking for a careful {} to start in March."
SMALL_FIRMS = {
    "bold first lines": ("{}", "<p><strong>{title}</strong><br>{text}</p>"),
    "bold lines in one block": ("<div>Our posts:<br>{}</div>", "<b>{title}</b><br>{text}<br><br>"),
    "toggles": ("<div>{}</div>", "<div class='toggle'><h5>{title}</h5><div><p>{text}</p></div></div>"),
    "an accordion": (
        "<div>{}</div>",
        "<div><h2><a href='#n'>{title}</a></h2><p>{text}</p><a href='/f'>Apply</a></div>",
    ),
    "bullets": ("<p>We are recruiting for:</p><ul>{}</ul>", "<li>{title}</li>"),
}


@pytest.mark.parametrize(("box", "row"), SMALL_FIRMS.values(), ids=SMALL_FIRMS)
def test_one_opening_that_is_plainly_asked_for_vouches_for_its_like(box, row):
    openings = {"Gilder": SEEKING.format("gilder"), "Farrier": "Early starts, and some Saturdays."}
    shown = "".join(row.format(title=title, text=text) for title, text in openings.items())
    assert titles(recognised(page(f"<h1>Careers</h1>{box.format(shown)}"), "/careers")) == list(openings)


def test_values_that_ask_for_a_kind_of_person_are_no_openings():
    values = "".join(f"<h3>{name}</h3><p>{SEEKING.format('person')}</p>" for name in ("Honesty", "Curiosity"))
    assert recognised(page(f"<h1>Careers</h1>{values}"), "/careers") is None


def test_a_lone_opening_is_not_named_after_the_page():
    opening = '<h4>Gilder</h4><p>Full-time</p><p><a href="/files/4100.pdf">Details</a></p>'
    assert titles(read(page(f"<div><h1>Work with us</h1>{opening}</div>"), "/careers")) == ["Gilder"]


def test_openings_on_lines_of_one_paragraph_take_the_words_before_their_links():
    lines = (f'{role} – <a href="/files/{n}.pdf">View position specification</a>' for n, role in enumerate(ROLES))
    assert titles(read(page(f"<p>{'<br>'.join(lines)}</p>"), "/careers")) == ROLES


def test_a_link_to_the_place_where_jobs_are_listed_is_no_opening():
    link = '<a href="https://jobs.town.example/search/?startrow=0">our recruiting portal</a>'
    assert recognised(page(f"<h1>Careers</h1><p>Our vacancies are on {link}.</p>"), "/careers") is None


BUTTONS = {
    "off-site": '<div><h5>{0}</h5><p>Full time</p><a href="https://jobs.example/v?jk={1}">Apply on Jobsite</a></div>',
    "a file": '<div><h2>{0}</h2><p>Vollzeit</p><p><a href="/files/{1}.pdf">Stellenbeschreibung (PDF)</a></p></div>',
    "no wrapper": '<h4>{0}</h4><p>Full time</p><p>For the terms <a href="/files/{1}.pdf">click here</a>.</p>',
    "a whole card": '<div><a href="/jobs/{1}"><p>{0}</p><p>Leeds · Full time</p></a></div>',
}


@pytest.mark.parametrize("row", BUTTONS.values(), ids=BUTTONS)
def test_a_short_list_is_not_titled_by_its_buttons_or_its_terms(row):
    reading = None
    for trades in (["Gilder", "Farrier"], ["Farrier"], ["Thatcher"]):
        cards = "".join(row.format(trade, 4100 + len(trade)) for trade in trades)
        reading = read(page(f"<h1>Careers</h1><div>{cards}</div>"), "/careers", after=reading)
        assert titles(reading) == trades


FOREIGN = {
    "/vacatures": ("Leerkracht bovenbouw", "Begeleider peutergroep", "<h4>Wat je doet</h4><h4>Wat wij bieden</h4>"),
    "/kariera": ("Operator wózka", "Kontroler jakości", "<h4>Obowiązki</h4><h4>Oferujemy</h4>"),
    "/vakansii": ("Кладовщик", "Администратор", "<h4>Обязанности</h4><h4>Условия</h4>"),
}


@pytest.mark.parametrize("path", FOREIGN)
def test_adverts_in_any_language_are_known_by_the_parts_that_they_repeat(path):
    *trades, parts = FOREIGN[path]
    adverts = "".join(f"<div><h3>{trade}</h3>{parts}</div>" for trade in trades)
    assert titles(recognised(page(f"<h1>Firma</h1>{adverts}"), path)) == trades


def test_an_accordions_toggles_are_the_openings_and_not_the_duties_under_them():
    item = '<li><a data-bs-toggle="collapse"><span>{}</span><span class="tag">IT</span></a><div>{}</div></li>'
    markup = careers("<ul>" + "".join(item.format(role, TERMS + DUTIES) for role in ROLES) + "</ul>")
    assert titles(recognised(markup, "/careers")) == ROLES


def test_questions_in_the_markup_of_the_openings_are_no_openings():
    def folded(names):
        return "".join(f"<details><summary>{name}</summary>{TERMS}</details>" for name in names)

    markup = page(f"<h2>Open positions</h2>{folded(ROLES)}<h2>FAQ</h2>{folded(['Can a nurse work part-time?'])}")
    assert titles(recognised(markup, "/careers")) == ROLES


def test_an_openings_number_and_its_count_of_posts_are_no_part_of_its_title():
    def shown(*names):
        return page("<h2>招聘岗位</h2>" + "".join(f"<p><b>{name}</b></p><p>任职要求：大专。</p>" for name in names))

    assert titles(read(shown("（一）主班教师 2名", "（二）保育员 3名"), "/zhaopin")) == ["主班教师", "保育员"]
    assert titles(read(shown("1、保健医生", "2、主班教师（1人）"), "/zhaopin")) == ["保健医生", "主班教师"]


def test_a_new_title_among_the_openings_is_one_and_a_title_that_was_passed_over_is_not():
    def shown(*trades):
        adverts = "".join(f"<h3>{trade}</h3>{TERMS if trade in ROLES else '<p>Early starts.</p>'}" for trade in trades)
        return page(f"<h2>The bakery</h2><h3>Fresh every day</h3><p>Since 1920.</p><h2>Open positions</h2>{adverts}")

    before = read(shown(ROLES[0]), "/careers")
    assert titles(before) == ROLES[:1]
    assert titles(read(shown("Saturday help"), "/careers", after=before)) == ["Saturday help"]


def test_departments_do_not_replace_the_linked_openings_under_them():
    def department(name, start):
        links = (f'<li><a href="/entry/{start + n}">Maker of levels for game {start + n}</a></li>' for n in range(3))
        return f"<div><h3>{name}</h3><ul>{''.join(links)}</ul></div>"

    markup = page("<h2>Open positions</h2>" + department("Planner", 4100) + department("Designer", 4200))
    assert len(read(markup, "/careers").postings) == 6


@pytest.mark.parametrize(
    "shown",
    [
        '<ul class="nav nav-tabs"><li><a role="tab" href="#a">{0}</a></li><li><a role="tab" href="#b">{1}</a></li></ul>'
        '<div id="a">{terms}</div><div id="b">{terms}</div>',
        "<table><tr><td>Position:</td><td>{0}</td></tr><tr><td>Terms:</td><td>{terms}</td></tr></table>"
        "<table><tr><td>Position:</td><td>{1}</td></tr><tr><td>Terms:</td><td>{terms}</td></tr></table>",
        "<table><tr><th>Town</th><th>Position</th></tr><tr><td>Otley</td><td>{0}</td></tr>"
        "<tr><td>Ilkley</td><td>{1}</td></tr></table>",
        "<ul><li><div><span>{0}</span><span>2</span></div>{terms}{terms}</li>"
        "<li><div><span>{1}</span><span>1</span></div>{terms}{terms}</li></ul>",
        "<p><b>We are looking for:</b></p><ul><li>{0} – mornings</li><li>{1}: £14 an hour</li></ul>"
        "<p><b>What we offer:</b></p><ul><li>A staff discount</li><li>Free water and coffee</li></ul>",
    ],
    ids=["tabs", "a table each", "a later column", "first words", "bullets"],
)
def test_an_openings_title_is_found_wherever_its_layout_puts_it(shown):
    assert titles(recognised(page(shown.format(*ROLES, terms=TERMS)), "/careers")) == ROLES[:2]


def test_a_bullets_terms_are_its_facts_and_not_its_title():
    posting = read(careers("<ul><li>Night nurse: £18.50 an hour</li></ul>"), "/careers").postings[0]
    assert (posting.title, posting.salary_text) == ("Night nurse", "£18.50 an hour")


@pytest.mark.parametrize("heading", ["Rejoignez notre équipe", "Our team is growing", "We need new colleagues"])
def test_a_heading_that_invites_to_the_team_hides_no_opening(heading):
    adverts = "".join(f"<h3>{role}</h3>{TERMS}{DUTIES}" for role in ROLES[:2])
    assert titles(recognised(page(f"<h2>{heading}</h2>{adverts}"), "/careers")) == ROLES[:2]


def test_a_title_may_begin_by_saying_that_it_is_a_vacancy():
    names = ["Vacancy: Roofer", "Vacancy: Plasterer"]
    assert titles(recognised(careers("".join(f"<h3>{name}</h3>{TERMS}" for name in names)), "/careers")) == names
