import pytest

from tests.pages import ITEMS, Item, feed

FLOOD = (
    ("Derwent floods close the Ashby bridge", "Hundreds left their homes in Ashby as the Derwent burst its banks."),
    ("Ashby evacuated as river Derwent bursts banks", "The bridge is closed and flooding has reached the market."),
    ("What we know about the Ashby flooding", "The Derwent rose overnight, and homes by the bridge were evacuated."),
)
ADVERT = "We are looking for a colleague at our {} depot. You will load vans and keep stock. Full-time, with a pension."


@pytest.fixture
def stories(app, site):
    """Each posting appears in an outlet of its own. Gives the sizes of their stories."""
    shown = {f"/{n}": [ITEMS[n]] for n in range(3)}

    def publish(*postings, outlets=(0, 1, 2)):
        for outlet, (title, text) in zip(outlets, postings, strict=False):
            items = shown[f"/{outlet}"]
            items.insert(0, Item(title, f"/o{outlet}/read/{700 + len(items)}", text=text))
        for path, items in shown.items():
            site[path] = feed(*items)
        app.run()
        return sorted(n for (n,) in app.sql("select count(*) from postings where not baseline group by story"))

    for path in shown:
        app.watch(site.url + path, "feed")
    publish()
    return publish


def test_postings_about_one_event_share_a_story_and_all_alert(app, stories):
    assert stories(*FLOOD) == [3]
    assert stories(*((item.title, item.text) for item in ITEMS[5:8])) == [1, 1, 1, 3]
    assert app.sql("select count(*) from events where verdict = 'alerted'") == [(6,)]


def test_chinese_headlines_are_grouped(stories):
    titles = "青岚市地铁三号线今日开通运营", "地铁三号线开通，青岚市民排队试乘", "云渚县茶叶产量再创新高"
    assert stories(*((title, "") for title in titles)) == [1, 2]


def test_a_story_takes_no_posting_days_later(stories, later):
    stories(*FLOOD[:2])
    later(days=4)
    assert stories(FLOOD[2], outlets=[2]) == [1, 2]


@pytest.mark.parametrize(
    "postings",
    [
        [(f"Warehouse operative, {town}", ADVERT.format(town)) for town in ("Leeds", "York")],
        [(f"{college}2027年公开招聘专职辅导员公告", "") for college in ("青岚师范学院", "云渚师范学院")],
    ],
    ids=["jobs", "notices"],
)
def test_postings_on_one_template_are_no_story(stories, postings):
    assert stories(*postings) == [1, 1]


def test_one_sources_numbered_series_is_no_story(stories):
    assert stories(*((f"Parish letter number {n}", "") for n in (88, 89)), outlets=(0, 0)) == [1, 1]
