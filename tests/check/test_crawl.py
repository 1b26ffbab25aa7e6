"""Crawls, through the commands."""

import time
from contextlib import closing
from datetime import date, timedelta

import pytest

from monitor.fetch import browser_available
from monitor.model import DAY
from tests.newsroom import Newsroom
from tests.sites import Reply

HEADLINE = "Harbour plan wins the vote"
NEWS = [f"new: {HEADLINE}"]


@pytest.fixture
def paper():
    with closing(Newsroom()) as served:
        yield served


def watch(app, paper, **keys):
    return app.watch(paper.url + "/", "site", **keys)


def paths(paper):
    return [asked.path for asked in paper.log if asked.path != "/robots.txt"]


def stored(app):
    return app.sql("SELECT count(*) FROM postings")[0][0]


def test_a_new_article_is_told_once_with_its_text_and_fetched_once(app, paper):
    old = paper.fill(14)
    watch(app, paper, details=True)
    assert (app.news(), stored(app)) == ([], 14)
    story = paper.publish("city", HEADLINE, "Dredging starts soon.")
    (alert,) = app.run()
    assert (alert["title"], alert["url"]) == (HEADLINE, paper.url + story.path)
    assert "Dredging starts soon." in alert["posting"]["text"]
    assert app.news(runs=2) == []
    assert {len(paper.asked(known.path)) for known in (story, *old)} == {1}


@pytest.mark.parametrize("order", ["best", "breadth", "depth"])
@pytest.mark.parametrize("dated", [True, False])
def test_while_the_first_crawl_goes_on_new_articles_alert_and_old_ones_do_not(app, paper, dated, order):
    paper.dated = dated
    old = paper.fill(60)
    watch(app, paper, budget=10, order=order)
    assert app.news() == []
    assert len(paths(paper)) == 10
    for n in range(5):
        paper.box = old[n * 3 : n * 3 + 3]  # "Most read"
        story = paper.publish("science", related=old[20 + n : 22 + n])
        assert app.news() == [f"new: {story.title}"]
    assert app.news(runs=10) == []
    assert app.sql("SELECT count(*), max(sources.note) FROM postings, sources") == [(65, None)]


@pytest.mark.parametrize("dated", [True, False])
def test_new_articles_that_run_over_onto_later_pages_are_all_told(app, paper, dated):
    paper.dated = dated
    paper.fill(30)
    watch(app, paper)
    app.run()
    burst = [paper.publish("city") for _ in range(12)]
    assert app.news() == sorted(f"new: {story.title}" for story in burst)


def test_an_old_article_that_slides_up_from_the_next_page_is_not_news(app, paper):
    paper.dated = False
    paper.fill(80)
    watch(app, paper, budget=3)
    app.run()
    del paper.sections["city"][1]
    assert app.news(runs=3) == []


def test_an_old_article_brought_back_to_the_front_is_not_news(app, paper):
    old = paper.fill(80)
    watch(app, paper, budget=4)
    app.run()
    paper.sections["city"].insert(0, old[0])
    assert app.news(runs=2) == []
    assert paper.asked(old[0].path)


def test_once_the_whole_site_is_known_an_article_is_news_whatever_its_date(app, paper):
    paper.fill(6)
    watch(app, paper)
    app.run()
    paper.publish("city", HEADLINE, age=400 * DAY)
    assert app.news() == NEWS


def test_an_article_on_a_list_not_yet_reached_is_news_by_its_date(app, paper):
    paper.fill(2)
    paper["/"] = paper.frame("The Courier", "<p>Choose a section.</p>")
    watch(app, paper, budget=2)
    app.run()
    paper.publish("science", HEADLINE, age=-2)
    assert app.news(runs=8) == NEWS


def test_a_date_that_is_only_the_page_s_clock_makes_no_news(app, paper):
    stories = paper.fill(40)
    watch(app, paper, budget=8)
    app.run()
    for story in stories:
        story.published = time.time() + 60
    assert app.news(runs=10) == []
    assert stored(app) == 40


def test_a_new_section_s_articles_are_news(app, paper):
    paper.dated = False
    paper.fill(4)
    paper["/"] = lambda asked: paper.frame("The Courier", "<p>Choose a section.</p>")
    watch(app, paper)
    app.run()
    paper.sections["sport"] = []
    paper.publish("sport", HEADLINE)
    assert app.news() == NEWS


def test_a_reworded_link_has_its_article_read_again(app, paper):
    story = paper.fill(4)[-1]
    watch(app, paper, on=["new", "changed"])
    app.run()
    story.text += "<p>The mayor has since resigned over the matter, and the plan has been withdrawn.</p>"
    assert app.news() == []
    paper["/"] = paper.frame("The Courier", f'<a href="{story.path}">Mayor resigns over the plan</a>')
    (alert,) = app.run()
    assert alert["type"] == "changed"
    assert "resigned" in alert["diff"]


def test_one_article_at_two_addresses_is_one_posting(app, paper):
    paper.fill(2)
    watch(app, paper)
    app.run()
    story = paper.publish("city", HEADLINE)
    story.text += f'<a href="{story.path}?print=1">Print</a>'
    assert (app.news(runs=2), stored(app)) == (NEWS, 3)


def test_a_calendar_and_filters_are_sampled_and_not_exhausted(app, paper):
    paper.traps = True
    paper.fill(20)
    watch(app, paper, budget=400, depth=50, order="breadth")
    assert (app.news(), stored(app)) == ([], 20)
    assert len(paths(paper)) < 80
    paper.log.clear()
    paper.publish("city", HEADLINE)
    assert app.news() == NEWS
    assert len(paths(paper)) < 20


@pytest.mark.parametrize("sentences", [1, 8])
def test_a_calendar_s_empty_days_are_not_articles(app, paper, sentences):
    def day(asked):
        shown = date.fromisoformat(asked.path[-10:])
        links = (f'<a href="/day?on={d}">{d:%d %B %Y}</a>' for d in (shown - timedelta(1), shown + timedelta(1)))
        prose = "Nothing has been planned for this day so far, so please look again later. " * sentences
        return paper.frame(f"{shown:%d %B %Y}", f"<p>{prose}</p>{' '.join(links)}")

    paper["/day"], paper["/"] = day, paper.frame("The Courier", '<a href="/day?on=2020-06-01">Diary</a>')
    watch(app, paper, depth=1000)
    assert app.news(runs=3) == []
    assert stored(app) <= 1
    assert len(paths(paper)) < 60


def test_a_notice_of_one_line_is_an_article(app, paper):
    paper.fill(2)
    watch(app, paper)
    app.run()
    paper.publish("city", HEADLINE).text = "<p>See the attached table.</p>"
    assert app.news() == NEWS


def test_best_first_goes_for_what_matches(app, paper):
    paper.per_page = 40
    wanted = paper.publish("science", "Lithium found under the old quarry", age=90 * DAY)
    paper.fill(60)
    watch(app, paper, budget=4, match="lithium")
    app.run()
    assert paths(paper)[-1] == wanted.path


def test_it_keeps_to_the_site_robots_deny_and_depth(app, paper, other_site):
    paper.fill(30)
    paper["/robots.txt"] = Reply("User-agent: *\nDisallow: /private/", type="text/plain")
    links = (other_site.url + "/a", "/private/a", "/logout", "/away", "/film.mp4")
    paper["/"] = paper.frame("The Courier", "".join(f'<a href="{link}">Here</a>' for link in links))
    paper["/away"] = Reply(status=302, headers={"Location": other_site.url + "/moved"})
    other_site["/moved"] = '<a href="/further">Further</a>'
    watch(app, paper, deny=["/science/"], depth=2, allow_private=True)
    app.run()
    assert paths(other_site) == ["/moved"]
    assert {path.split("/")[1] for path in paths(paper)} == {"", "city", "away"}
    assert stored(app) == 5


def test_raising_the_depth_makes_no_news(app, paper):
    paper.dated = False
    paper.fill(20)
    source = watch(app, paper, depth=1)
    app.run()
    source["depth"] = 4
    assert (app.news(runs=2), stored(app)) == ([], 20)


def test_a_page_that_fails_is_tried_again_and_fails_no_check(app, paper):
    paper.fill(4)
    watch(app, paper)
    app.run()
    story = paper.publish("city", HEADLINE)
    paper[story.path] = Reply("busy", 500)
    assert app.news() == []
    ((error, note),) = app.sql("SELECT last_error, note FROM sources")
    assert error is None
    assert "HTTP 500" in note
    del paper[story.path]
    assert app.news() == NEWS


def test_a_new_article_that_cannot_be_read_is_told_by_its_link(app, paper):
    paper.fill(4)
    watch(app, paper)
    app.run()
    paper[paper.publish("city", HEADLINE).path] = Reply("Subscribers only", 403)
    assert app.news(runs=2) == NEWS


def test_a_site_that_keeps_failing_is_left_alone_and_nothing_is_lost(app, paper):
    stories = paper.fill(10)
    paper.update({story.path: Reply("busy", 500) for story in stories})
    watch(app, paper)
    app.run()
    assert sum(len(paper.asked(story.path)) for story in stories) == 5
    assert "HTTP 500" in app.sql("SELECT last_error FROM sources")[0][0]
    paper.clear()
    assert (app.news(), stored(app)) == ([], 10)


def test_a_start_page_that_fails_takes_no_baseline(app, paper):
    paper.fill(4)
    paper["/"] = Reply("busy", 500)
    watch(app, paper)
    app.run()
    del paper["/"]
    assert (app.news(), stored(app)) == ([], 4)


def test_a_crawl_starts_from_each_search_of_a_form(app, paper):
    paper.fill(4)
    paper["/"] = '<form action="/find" method="post"><input name="q"><button>Search</button></form>'
    paper["/find"] = lambda asked: "".join(
        f'<p><a href="{story.path}">{story.title}</a>' for story in paper.sections[asked.body.decode()[2:]]
    )
    watch(app, paper, form={"q": ["city", "science"]}, depth=1)
    assert (app.news(), stored(app)) == ([], 4)
    paper.publish("science", HEADLINE)
    assert app.news() == NEWS


def test_a_crawl_logs_in_again_when_its_session_lapses(app, paper):
    def log_in(asked):
        if b"password=open-sesame" not in asked.body:
            return form
        sessions.append(f"session={len(paper.log)}")
        return Reply(status=302, headers={"Location": "/", "Set-Cookie": sessions[-1]})

    def guarded(asked):
        if asked.path in ("/login", "/robots.txt") or asked.headers["Cookie"] in sessions:
            return answer(asked)
        return Reply(status=302, headers={"Location": "/login"})

    form = '<form method="post" action="/login"><input name="user"><input type="password" name="password"></form>'
    sessions, answer = [], paper.answer
    paper["/login"], paper.answer = log_in, guarded
    paper.fill(4)
    watch(app, paper, login={"url": paper.url + "/login", "fields": {"user": "me", "password": "open-sesame"}})
    assert (app.news(), stored(app)) == ([], 4)
    sessions.clear()
    paper.publish("city", HEADLINE)
    assert app.news() == NEWS


@pytest.mark.skipif(not browser_available(), reason="needs Playwright and Chromium")
def test_a_crawl_follows_links_that_a_script_draws(app, paper):
    def front(asked):
        links = "".join(f"<p><a href={story.path}>{story.title}</a>" for story in paper.stories.values())
        return f'<div id="app"></div><script>document.getElementById("app").innerHTML = "{links}"</script>'

    paper["/"] = front
    paper.fill(1)
    watch(app, paper, browser=True, depth=1)
    assert (app.news(), stored(app)) == ([], 1)
    paper.publish("city", HEADLINE)
    assert app.news() == NEWS


def test_adding_a_site_lists_what_matches_now(app, paper):
    paper.fill(2)
    paper.publish("city", HEADLINE, "It needs lithium.", age=DAY)
    app.text = '[defaults]\nhost_delay = "0s"\n'
    assert HEADLINE in app("add", paper.url + "/", "--kind", "site", "--match", "lithium").stdout
    assert app.news() == []


def test_a_preview_reads_the_start_page_alone(app, paper):
    stories = paper.fill(3)
    shown = app.json("preview", paper.url + "/", "--kind", "site")
    assert {posting["title"] for posting in shown["postings"]} == {story.title for story in stories}
    assert paths(paper) == ["/"]
