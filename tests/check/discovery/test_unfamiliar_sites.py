"""Employers whose trades, languages and layouts no word list covers. None may be unwatched and `ok`."""

from typing import NamedTuple

import pytest
from msgspec.structs import replace

from monitor.check import state
from monitor.check.discovery import relocation
from tests.employers import INTRODUCTION, JOBS, internet, openings, titled  # noqa: F401
from tests.job_boards import BOARDS, Job
from tests.pages import Item, new

TRADES = ("Thatcher", "Farrier and smith", "Dry stone waller", "Cooper for the cask yard", "Wheelwright", "Saddler")
STORIES = (
    "Why I left the city for the mill",
    "How Ana came back after ten years",
    "Meet the night crew",
    "My first year",
)
PERKS = ("Pension plan", "Flexible working", "Thirty days of holiday", "Health insurance")
TEAMS = ("Engineering", "Sales and marketing", "Customer service", "Finance")
STARTS = pytest.mark.parametrize("find", [None, "jobs"])
TO_ROLES = '<p><a href="/careers/roles">See open roles</a></p>'


def items(titles, folder):
    return [Item(title, f"{folder}/{4100 + n}") for n, title in enumerate(titles)]


def cards(rows):
    card = '<li class="card"><h2><a href="{0.link}">{0.title}</a></h2><p>{0.text}</p></li>'
    return f"<ul>{''.join(map(card.format, rows))}</ul>"


def with_menu(page, path, label):
    return page.replace("</nav>", f'<a href="{path}">{label}</a></nav>')


def watch(app, site, path, find=None):
    """Take the baseline, from the home page with `find` or else from the page at `path`."""
    site.setdefault("/", titled("Acme", f'{INTRODUCTION}<a href="{path}">Careers</a>'))
    app.watch(**({"url": site.url, "find": find} if find else {"url": site.url + path}), browser=False)
    assert app.news() == []


def health(app):
    (source,) = app.json("status")
    return source["state"], source["last_error"] or source["note"] or ""


@pytest.mark.parametrize("title", ["Careers", "Vacancies", "Työpaikat"])
@pytest.mark.parametrize("label", ["Graduate careers", "Current vacancies"])
def test_a_pasted_list_of_unknown_trades_is_never_left(app, site, later, title, label):
    first, *rest = items(TRADES, "/p")
    site["/graduates"] = openings(*JOBS)
    site["/careers"] = with_menu(titled(title, cards(rest)), "/graduates", label)
    watch(app, site, "/careers")
    later(days=8)
    assert app.news() == []
    site["/careers"] = with_menu(titled(title, cards([first, *rest])), "/graduates", label)
    assert app.news() == new(first)


@STARTS
def test_a_rows_own_page_shows_that_unknown_trades_are_jobs(app, site, find):
    rows = items(TRADES, "/p")
    site["/careers"] = titled("Careers", cards(rows))
    for row in rows:
        site[row.link] = titled(row.title, f"{INTRODUCTION}<h2>Requirements</h2><p>Full time. Send your CV.</p>")
    watch(app, site, "/careers", find)
    assert health(app) == ("ok", "")


def test_rows_of_unknown_subject_are_watched_with_a_warning_that_names_the_other_list(app, site):
    link = '<p><a href="/careers/roles">Graduate vacancies</a></p>'
    site["/careers"], site["/careers/roles"] = titled("Careers", cards(items(TRADES, "/p")) + link), openings(*JOBS)
    watch(app, site, "/careers")
    app.run()
    state, note = health(app)
    assert state == "warning" and site.url + "/careers/roles" in note
    app.sources[0]["kind"] = "list"
    assert app.news() == [] and health(app) == ("ok", "")


def test_a_doubted_list_that_was_found_can_be_confirmed_as_the_warning_says(app, site):
    site["/careers"] = titled("Careers", cards(items(TRADES, "/p")))
    watch(app, site, "/careers", "jobs")
    state, note = health(app)
    assert state == "warning" and 'kind = "list"' in note
    app.sources[0] |= {"url": site.url + "/careers", "kind": "list"}
    assert app.news() == [] and health(app) == ("ok", "")


OTHER_ROWS = pytest.mark.parametrize(
    "rows",
    [items(STORIES, "/p"), items(STORIES, "/careers/people"), items(PERKS, "/careers"), items(TEAMS, "/careers")],
    ids=["stories", "people", "benefits", "departments"],
)


@STARTS
@OTHER_ROWS
def test_a_careers_page_that_lists_something_else_is_followed(app, site, rows, find):
    site["/careers"], site["/careers/roles"] = titled("Careers", cards(rows) + TO_ROLES), openings(*JOBS[1:4])
    watch(app, site, "/careers", find)
    site["/careers/roles"] = openings(*JOBS[:4])
    assert app.news() == new(JOBS[0]) and health(app) == ("ok", "")


@STARTS
@OTHER_ROWS
@pytest.mark.parametrize("path", ["/careers", "/vacancies"])
def test_a_careers_page_that_lists_something_else_and_leads_nowhere_warns(app, site, rows, find, path):
    site[path] = titled("Careers", cards(rows))
    watch(app, site, path, find)
    assert health(app)[0] == "warning"
    site[path] = titled("Careers", cards([*rows, Item("Our summer party", rows[0].link + "7")]))
    app.run()
    assert health(app)[0] == "warning"


@STARTS
def test_stories_give_way_to_openings_that_are_linked_later(app, site, later, find):
    site["/careers"] = titled("Careers", cards(items(STORIES, "/p")))
    watch(app, site, "/careers", find)
    site["/careers"], site["/careers/roles"] = (
        site["/careers"].replace("</ul>", "</ul>" + TO_ROLES),
        openings(*JOBS[1:]),
    )
    later(days=2)
    app.news(2)
    site["/careers/roles"] = openings(*JOBS)
    assert app.news() == new(JOBS[0]) and health(app) == ("ok", "")


@pytest.mark.parametrize("added", [items(TRADES, "/p"), JOBS[1:4]], ids=["unknown rows", "featured jobs"])
def test_openings_that_were_followed_are_kept_when_the_careers_page_gains_a_list(app, site, later, added):
    site["/careers"], site["/careers/roles"] = titled("Careers", INTRODUCTION + TO_ROLES), openings(*JOBS[1:])
    watch(app, site, "/careers")
    site["/careers"] = titled("Careers", cards(added) + TO_ROLES)
    later(days=8)
    assert app.news() == []
    site["/careers/roles"] = openings(*JOBS)
    assert app.news() == new(JOBS[0])


def test_a_pasted_list_that_is_empty_is_not_left_for_another_in_its_menu(app, site):
    site["/graduates"] = openings(*JOBS[2:])
    site["/vacancies"] = with_menu(titled("Vacancies", "<p>There are no vacancies.</p>"), "/graduates", "Graduate jobs")
    watch(app, site, "/vacancies")
    site["/vacancies"] = with_menu(openings(JOBS[0]), "/graduates", "Graduate jobs")
    assert app.news(2) == new(JOBS[0])


@STARTS
def test_a_second_list_of_openings_is_named(app, site, find):
    site["/careers"] = titled("加入我们", INTRODUCTION + '<a href="/a">社会招聘</a> <a href="/b">校园招聘</a>')
    site["/a"], site["/b"] = (
        openings(*JOBS[:4]),
        openings(*items(["Sales intern", "Lab trainee", "Junior clerk"], "/b")),
    )
    watch(app, site, "/careers", find)
    state, note = health(app)
    assert state == "warning" and site.url + "/b" in note


def test_a_few_featured_openings_give_way_to_the_list_that_has_them_all(app, site):
    site["/careers"] = titled("Careers", cards(JOBS[1:4]) + '<a href="/careers/roles">See all jobs</a>')
    site["/careers/roles"] = openings(*JOBS[1:])
    watch(app, site, "/careers")
    site["/careers/roles"] = openings(*JOBS)
    assert app.news() == new(JOBS[0])


def test_a_list_that_has_been_watched_is_kept_on_upgrade_whatever_it_lists(app, site, later, monkeypatch):
    first, *rest = items(STORIES, "/p")
    site["/careers"], site["/careers/roles"] = titled("Careers", cards(rest) + TO_ROLES), openings(*JOBS)
    with monkeypatch.context() as release:
        release.setattr(relocation, "may_follow", lambda source: False)
        watch(app, site, "/careers")
    ((stored,),) = app.sql("select data from memory")
    app.sql("update memory set data = ?", state.encode(replace(state.decode(stored), upgraded=True, pages={})))
    for _ in range(3):
        assert app.news() == []
        later(days=8)
    site["/careers"] = titled("Careers", cards([first, *rest]) + TO_ROLES)
    assert app.news() == new(first) and site.url + "/careers/roles" in health(app)[1]


@STARTS
def test_unrecognised_rows_give_way_to_what_the_pages_own_text_calls_the_openings(app, site, find):
    rows = items(["Ana and the night ovens", "Ten years among the sacks", "Flour in the family"], "/p")
    site["/careers"], site["/careers/roles"] = titled("Careers", cards(rows) + TO_ROLES), openings(*JOBS[1:])
    watch(app, site, "/careers", find)
    site["/careers/roles"] = openings(*JOBS)
    assert app.news() == new(JOBS[0]) and health(app) == ("ok", "")


class Language(NamedTuple):
    careers: str
    openings: str
    news: str
    none: str
    jobs: tuple[str, ...]
    stories: tuple[str, ...]


LANGUAGES = {
    "de": Language(
        "Karriere", "Stellenangebote", "Aktuelles", "Derzeit sind leider keine Stellen zu besetzen.",
        ("Zerspaner Drehtechnik", "Hauswirtschaftskraft", "Bäcker in Nachtschicht", "Fachkraft Lagerlogistik"),
        ("Warum ich gern hier arbeite", "Mein Weg in die Backstube", "Wie Jana zu uns kam", "Ein Tag mit Jonas"),
    ),
    "fr": Language(
        "Nous rejoindre", "Nos offres", "Actualités", "Nous n'avons pas de poste à pourvoir actuellement.",
        ("Chaudronnier soudeur", "Aide-soignant de nuit", "Boulanger tourier", "Cariste en entrepôt"),
        ("Pourquoi j'ai choisi le moulin", "Portrait de Léa", "Mon parcours chez Acme", "Rencontre avec Paul"),
    ),
    "ja": Language(
        "採用情報", "募集職種", "お知らせ", "現在、募集は行っておりません。",
        ("製パンスタッフ", "配送ドライバー", "店舗販売員", "品質管理担当"),
        ("社員インタビュー 山田", "先輩の声 製造部の佐藤", "社員インタビュー 鈴木", "若手社員の座談会"),
    ),
    "zh": Language(
        "加入我们", "招聘职位", "新闻中心", "目前暂无空缺岗位。",
        ("面点师傅", "仓库保管员", "叉车司机", "门店收银员"),
        ("员工故事：十年磨一剑", "我在面包房的第一年", "员工风采：夜班的灯光", "专访烘焙车间老张"),
    ),
}  # fmt: skip


@pytest.fixture(params=LANGUAGES)
def words(request, site):
    """A site whose addresses say nothing, with staff stories on its careers page."""
    words = LANGUAGES[request.param]
    site["/"] = titled("Acme", f'{INTRODUCTION}<a href="/c1">{words.news}</a> <a href="/c2">{words.careers}</a>')
    site["/c2"] = titled(words.careers, f'{cards(items(words.stories, "/s"))}<a href="/c3">{words.openings}</a>')
    return words


@STARTS
@pytest.mark.parametrize("count", [0, 1, 2, 3])
def test_the_next_opening_is_told_however_few_there_were(app, site, words, find, count):
    jobs = items(words.jobs, "/d")
    site["/c3"] = titled(words.openings, cards(jobs[:count]) if count else f"<p>{words.none}</p>")
    watch(app, site, "/c2", find)
    assert count or health(app) == ("ok", "")
    site["/c3"] = titled(words.openings, cards(jobs[: count + 1]))
    (alert,) = app.run() + app.run()  # a page with too few rows to read as a list tells of them as a change
    assert jobs[count].title in (alert["title"] if alert["type"] == "new" else alert["diff"])


def test_news_is_found_in_each_language(app, site, words):
    first, *rest = (row._replace(text="2026-03-02") for row in items(words.stories, "/n"))
    site["/c1"] = titled(words.news, cards(rest))
    watch(app, site, "/c1", "news")
    site["/c1"] = titled(words.news, cards([first, *rest]))
    assert app.news() == new(first) and health(app) == ("ok", "")


@STARTS
def test_a_list_of_unknown_trades_that_moves_is_found_again(app, site, words, find):
    site["/c3"] = titled(words.openings, cards(items(words.jobs[:3], "/d")))
    watch(app, site, "/c2", find)
    del site["/c3"]
    site["/c2"], site["/c4"] = site["/c2"].replace("/c3", "/c4"), titled(words.openings, cards(items(words.jobs, "/e")))
    assert app.news(3) == [f"new: {words.jobs[3]}"] and health(app) == ("ok", "")


@STARTS
@pytest.mark.parametrize(
    "beside", [INTRODUCTION, INTRODUCTION * 12, cards(items(PERKS, "/p"))], ids=["short", "long", "list"]
)
@pytest.mark.parametrize("jobs", [JOBS, items(TRADES, "/p")], ids=["known", "unknown"])
def test_openings_in_a_frame_are_watched(app, site, find, beside, jobs):
    site["/careers"] = titled("Careers", f'{beside}<iframe src="/embed" height="900"></iframe>')
    site["/embed"] = f"<html><body>{cards(jobs[1:])}</body></html>"
    watch(app, site, "/careers", find)
    site["/embed"] = f"<html><body>{cards(jobs)}</body></html>"
    assert app.news() == new(jobs[0])


@STARTS
@pytest.mark.parametrize("count", [0, 2])
@pytest.mark.parametrize("how", ['<iframe src="{}"></iframe>', '<a href="{}">Open roles</a>'], ids=["frame", "link"])
def test_a_board_beside_staff_stories_is_watched(app, internet, find, count, how):  # noqa: F811
    board, jobs = next(url for url in BOARDS if "lever" in url), [Job(n, TRADES[n]) for n in range(1, count + 2)]
    internet.update(BOARDS[board](jobs[:-1]))
    internet["acme.example/careers"] = titled("Careers", cards(items(STORIES, "/p")) + how.format(board))
    app.watch("https://acme.example/careers", **({"find": find} if find else {}))
    app.run()
    internet.update(BOARDS[board](jobs))
    assert app.news() == new(jobs[-1])
