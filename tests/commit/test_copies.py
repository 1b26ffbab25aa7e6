import pytest

from tests.pages import A, B, Item, article, feed, new

STORY = (
    "The county will plant forty thousand trees along its old railway line over the next three winters, after a "
    "grant was confirmed on Thursday. Volunteers are wanted for the first weekend in February, and spades will be "
    "provided. The council says the belt of oak, hazel and birch should shelter walkers from the wind and link two "
    "ancient woods that have been apart since the line was built."
)
WIRE = Item("County to plant forty thousand trees along old railway", "/wire/7001", "w1", STORY)
COPY = Item(WIRE.title, "/local/trees", "c1", f"(Agency) {STORY} Further reporting by our staff.")


@pytest.fixture
def publish(app, site):
    """Each of two sources adds some postings. Gives the alerts."""
    shown = {"/a": [A], "/b": [B]}

    def publish(a=(), b=()):
        for path, items in (("/a", a), ("/b", b)):
            shown[path][:0] = items
            site[path] = feed(*shown[path])
        return app.news()

    for path in shown:
        app.watch(site.url + path, "feed")
    publish()
    return publish


def test_one_link_in_two_sources_alerts_once(app, publish):
    assert publish([WIRE], [WIRE._replace(link=WIRE.link + "?utm_medium=rss", guid="b", text="")]) == new(WIRE)
    assert app.sql("select count(duplicate_of) from postings") == [(1,)]


def test_a_syndicated_copy_alerts_once(publish):
    assert publish([WIRE]) + publish(b=[COPY]) == new(WIRE)


def test_copies_are_known_by_their_own_pages_too(app, site, publish):
    app.defaults["details"] = True
    site[WIRE.link], site[COPY.link] = article(WIRE.title, WIRE.text), article(COPY.title, COPY.text)
    assert publish([WIRE._replace(text="")], [COPY._replace(text="")]) == new(WIRE)


def test_a_copy_alerts_where_its_original_did_not(app, publish):
    app.sources[0]["match"] = "ferries"
    assert publish([WIRE]) == []
    assert publish(b=[COPY]) == new(COPY)


def test_an_old_story_told_again_is_news(publish, later):
    publish([WIRE])
    later(days=31)
    assert publish(b=[COPY]) == new(COPY)


def test_shared_boilerplate_under_another_title_is_no_copy(publish):
    jobs = [Item(title, f"/jobs/{len(title)}00", title, STORY) for title in ("Forester", "Senior forester")]
    assert publish(jobs[:1], jobs[1:]) == new(*jobs)


def test_two_ids_in_one_source_are_not_copies_of_one_original(publish):
    publish([WIRE])
    assert publish(b=[COPY, COPY._replace(link="/local/trees-2", guid="c2")]) == new(COPY)


def test_a_link_that_several_rows_share_proves_nothing(publish):
    cook, clerk, driver = (Item(title, "/all-our-open-jobs", title) for title in ("Cook", "Clerk", "Driver"))
    publish([cook, clerk])
    assert publish(b=[driver]) == new(driver)


@pytest.mark.parametrize("tail", ["?ref=rss", "#comments"])
def test_a_link_that_says_how_it_was_reached_is_the_same_link(publish, tail):
    assert publish([WIRE], [WIRE._replace(link=WIRE.link + tail, text="")]) == new(WIRE)


def test_a_short_headline_with_a_papers_name_added_is_a_copy(publish):
    title = "County to plant new woods"
    publish([WIRE._replace(title=title)])
    assert publish(b=[COPY._replace(title=title + " - Valley Post", text=STORY)]) == []


def test_long_titles_that_name_two_places_are_not_copies(publish):
    title = "Head forester for the old railway woods project, "
    jobs = WIRE._replace(title=title + "Leeds"), COPY._replace(title=title + "York")
    assert publish(jobs[:1], jobs[1:]) == new(*jobs)


def test_a_general_link_proves_nothing_though_each_source_has_it_once(publish):
    cook, clerk = (Item(title, "/all-our-open-jobs", title) for title in ("Cook", "Clerk"))
    assert publish([cook], [clerk]) == new(cook, clerk)


def test_two_ids_on_one_site_are_not_copies_though_two_feeds_list_them(publish):
    assert publish([WIRE], [WIRE._replace(link="/wire/7002", guid="w2")]) == new(WIRE, WIRE)


NOTICE = (
    "根据事业单位公开招聘工作的有关规定，结合{0}实际，决定面向社会公开招聘专职辅导员{1}名。"
    "坚持德才兼备、以德为先的用人标准，贯彻民主、公开、竞争、择优的原则。遵守法律，具有良好的品行和职业道德。"
    "本次招聘采取网上报名的方式进行，每人限报一个岗位。资格审查贯穿招聘工作全过程，凡提供虚假材料的取消资格。"
    "考试分为笔试和面试，根据笔试成绩从高分到低分的顺序确定参加面试人员，两项成绩各占一半。\n{2}"
)
TEMPLATES = {
    "a college": (NOTICE.format("青岚学院", 8, ""), NOTICE.format("云渚学院", 8, "")),
    "a number of posts": (NOTICE.format("我校", 8, ""), NOTICE.format("我校", 12, "")),
    "a signature": (NOTICE.format("我校", 8, "青岚师范学院"), NOTICE.format("我校", 8, "云渚市第一医院")),
    "a name": tuple(STORY.replace("The county", name) for name in ("Wessex", "Mercia")),
    "a name in Cyrillic": tuple(f"{STORY} Заявки принимает {name} до конца недели." for name in ("Тверь", "Псков")),
    "a month": (STORY, STORY.replace("February", "March")),
    "a figure": tuple(STORY.replace("forty thousand", figure) for figure in ("40,000", "15,000")),
}


@pytest.mark.parametrize(("one", "other"), TEMPLATES.values(), ids=TEMPLATES)
def test_one_template_with_other_particulars_is_no_copy(publish, one, other):
    assert publish([WIRE._replace(text=one)], [COPY._replace(text=other)]) == new(WIRE, COPY)


def test_copies_may_differ_in_their_credits(publish):
    texts = (NOTICE.format("青岚学院", 8, f"责任编辑：{name}") for name in ("张三", "李四"))
    assert publish([WIRE._replace(text=next(texts))], [COPY._replace(text=next(texts))]) == new(WIRE)


def test_a_redirect_around_a_known_link_is_a_copy(site, publish):
    assert publish([WIRE], [COPY._replace(link=f"/out?url={site.url}{WIRE.link}&sig=x1", text="")]) == new(WIRE)


def test_one_short_title_and_id_in_two_sections_is_no_copy(publish):
    jobs = [Item("Cook", f"/{section}/11020/cook") for section in ("hotels", "schools")]
    assert publish(jobs[:1], jobs[1:]) == new(*jobs)
