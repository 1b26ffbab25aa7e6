import random

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from msgspec.structs import replace

from monitor.compare.postings import compare_postings, prepare
from monitor.compare.snapshot import Chain, SeenRows, Snapshot
from monitor.model import DAY, Posting, StoredPosting
from monitor.text import digest
from tests.pages import ITEMS

NOW = 1_800_000_000.0
SITE = "https://example.org"
LONG = "We keep the pipelines running for a small team that cares about maps, trains and the people who use them."


class Watcher:
    """Comparison with a store in memory."""

    def __init__(self, *baseline):
        self.known, self.seen, self.edits = {}, SeenRows(), []
        self.see(*baseline, baseline_status="baseline")

    def find(self, keys, ids):
        def shares(known):
            return any(
                getattr(known.keys, n) == getattr(k, n) is not None for k in keys for n in ("guid", "link", "title")
            )

        return [known for known in self.known.values() if known.id in ids or shares(known)]

    def see(self, *rows, **snapshot):
        """The titles of the new postings."""
        rows = [replace(row, row_hash=digest(repr(row))) for row in rows]
        fresh = tuple({row.row_hash: row for row in rows if row.row_hash not in self.seen.rows}.values())
        hashes = tuple(dict.fromkeys(row.row_hash for row in rows))
        chains = (Chain(hashes, len(hashes), open_ended=False),)
        comparison = prepare(Snapshot(row_hashes=hashes, rows=fresh, chains=chains, **snapshot), self.seen)
        changes = compare_postings(comparison, self.find(comparison.wanted_keys, comparison.wanted_ids), NOW - 60, NOW)
        ids = range(len(self.known) + 1, len(self.known) + 1 + len(changes.arrivals))
        for id, new in zip(ids, changes.arrivals, strict=True):
            self.known[id] = StoredPosting(id=id, source_id=1, row=new.row, keys=new.keys, first_seen=NOW)
        self.known |= {edit.after.id: edit.after for edit in changes.edits}
        self.edits += [edit.diff for edit in changes.edits if edit.diff]
        self.seen = changes.seen_with(ids)
        return [new.row.title for new in changes.arrivals if not new.baseline]


def post(title, path=None, guid=None, text=None, **facts):
    return Posting(title=title, url=path and SITE + path, guid=guid, text=text, **facts)


OTHERS = [post(item.title, item.link, item.guid, item.text) for item in ITEMS[:4]]

SAME = {
    "a corrected headline and its id": (
        post("Brigde opens", "/n/123", "brigde"),
        post("Bridge opens", "/n/123", "bridge"),
    ),
    "a rewritten headline": (post("Storm nears coast", "/n/123"), post("Thousands lose power", "/n/123")),
    "a slug rewritten around its id": (
        post("Storm nears", "/n/881234/storm-nears"),
        post("Storm passes", "/n/881234/storm-passes"),
    ),
    "a new link under the same id": (post("Storm nears", "/a", "7"), post("Storm nears", "/b", "7")),
    "a session id": (post("Clerk", "/j;jsessionid=A1?id=1"), post("Clerk", "/j;jsessionid=B2?id=1")),
    "tracking tags and www": (
        post("Clerk", "/j/1/"),
        Posting(title="Clerk", url="http://www.example.org/j/1?utm_source=x"),
    ),
    "a signed link": (post("Tender", "/t/4711.pdf?s=9f31ab77"), post("Tender", "/t/4711.pdf?s=c0de1234")),
    "a moved section": (post("Storm nears", "/news/4711"), post("Storm nears", "/weather/4711")),
    "an edit with no link or id": (post("Road works", text="Until May"), post("Road works", text="Until June")),
    "a typo put right in the headline, the slug and the id": (
        post("Brigde opens", "/n/brigde-opens", "brigde-opens"),
        post("Bridge opens", "/n/bridge-opens", "bridge-opens"),
    ),
    "a headline and its slug reworded under one time and text": (
        post("Storm nears the north coast", "/n/storm-nears", text="Stay in.", published=NOW + 61),
        post("Storm batters the north coast", "/n/storm-batters", text="Stay in.", published=NOW + 61),
    ),
    "a new headline and link under a serial id": (
        post("Storm nears", "/a", "urn:4711", "Stay in."),
        post("Thousands of homes lose power", "/b", "urn:4711", "Stay in."),
    ),
    "a longer title at a short link": (
        post("Data analyst", "/data-analyst"),
        post("Data analyst (SQL, remote)", "/data-analyst"),
    ),
    "a new date at a short link": (
        post("Data analyst", "/data-analyst", published=NOW - DAY),
        post("Data analyst", "/data-analyst", published=NOW),
    ),
    "its place in the link": (
        post("Storm nears the north coast", "/n/123?at=1"),
        post("Storm nears the north coast", "/n/123?at=2"),
    ),
    "a counter in the title": (post("Ask me (3 comments)", "/t"), post("Ask me (9 comments)", "/t")),
}

DIFFERENT = {
    "one title and text, two ids": (
        post("Engineer", "/j/4411", "4411", LONG),
        post("Engineer", "/j/4412", "4412", LONG),
    ),
    "one title, two links": (post("Engineer", "/j?id=4411"), post("Engineer", "/j?id=4412")),
    "one title, two cities": (
        post("Data engineer", "/berlin/data-engineer"),
        post("Data engineer", "/lisbon/data-engineer"),
    ),
    "one link, two cities": (post("Clerk", "/jobs", location="Leeds"), post("Clerk", "/jobs", location="York")),
    "a reused id": (post("Storm nears", "/n/1", "x", "Wind."), post("Bakery wins", "/n/2", "x", "Bread.")),
    "a numbered series under one id": (post("Tender 12", "/t/12", "x"), post("Tender 13", "/t/13", "x")),
    "a link to the latest": (post("Minutes of May", "/latest.pdf"), post("Budget report", "/latest.pdf")),
    "a daily bulletin": (
        post("Forecast", "/today", "1", "Rain", published=NOW - DAY),
        post("Forecast", "/today", "2", "Sun", published=NOW),
    ),
    "a bulletin that says the same again": (
        post("All clear", "/status", "1", "Trains run as usual.", published=NOW - DAY),
        post("All clear", "/status", "2", "Trains run as usual.", published=NOW),
    ),
    "a bulletin at a long address": (
        post("Forecast", "/the-daily-forecast", "1", "Rain", published=NOW - DAY),
        post("Forecast", "/the-daily-forecast", "2", "Sun", published=NOW),
    ),
    "a general link that is also the id": (
        post("Minutes of May", "/latest", SITE + "/latest"),
        post("Budget report", "/latest", SITE + "/latest"),
    ),
    "two ranks": (post("Senior cook", "/j/senior-cook", text=LONG), post("Junior cook", "/j/junior-cook", text=LONG)),
    "one long title, two cities": (
        post("Head cook for a new hotel", "/head-cook-leeds"),
        post("Head cook for a new hotel", "/head-cook-york"),
    ),
    "ids that look like tokens": (
        post("Cook", "/work-for-us/view?jk=9f31ab77"),
        post("Cook", "/work-for-us/view?jk=c0de1234"),
    ),
    "one id and one boilerplate": (post("Cook", "/j/1", "x", LONG), post("Driver", "/j/2", "x", LONG)),
    "a column's id": (post("Storm nears", "/info/10115/88.htm"), post("Bakery wins", "/info/10115/89.htm")),
    "a company's id": (post("Cook", "/company/881234/cook"), post("Driver", "/company/881234/driver")),
    "a date in the link": (post("Storm nears", "/20270104/storm"), post("Bakery wins", "/20270104/bakery")),
    "a figure in the slug": (post("Homes lose power", "/100000-homes"), post("People march", "/100000-people")),
    "two anchors": (post("Release 1.1", "/changes#v1.1"), post("Release 1.2", "/changes#v1.2")),
}


@pytest.mark.parametrize("others", [[], OTHERS], ids=["alone", "among others"])
@pytest.mark.parametrize(("before", "after"), SAME.values(), ids=SAME)
def test_a_posting_survives(before, after, others):
    watcher = Watcher(before, *others)
    assert watcher.see(after, *others) == []
    assert watcher.see(before, *others) == []
    assert len(watcher.known) == len(others) + 1


@pytest.mark.parametrize("others", [[], OTHERS], ids=["alone", "among others"])
@pytest.mark.parametrize("replaces", [True, False], ids=["replacing", "joining"])
@pytest.mark.parametrize(("first", "second"), DIFFERENT.values(), ids=DIFFERENT)
def test_two_postings_are_never_merged(first, second, others, replaces):
    assert Watcher(first, *others).see(second, *([] if replaces else [first]), *others) == [second.title]


def test_a_redesign_that_moves_every_link_hides_no_new_posting_and_repeats_no_old_one():
    old = [post(item.title, item.link, text=item.text) for item in ITEMS[:6]]
    moved = [post(item.title, "/blog/" + item.title.lower().replace(" ", "-"), text=item.text) for item in ITEMS[:7]]
    watcher = Watcher(*old)
    assert watcher.see(moved[6], *moved[:5]) == [ITEMS[6].title]
    assert watcher.see(*moved) == []


@pytest.mark.parametrize(("size", "blank"), [(1, False), (3, True)], ids=["one posting", "after a blank"])
def test_a_move_is_known_however_little_was_shown_before_it(size, blank):
    watcher = Watcher(*(post(item.title, item.link, item.guid) for item in ITEMS[:size]))
    if blank:
        watcher.see()
    moved = [post(item.title, "/blog/" + item.title.split()[0], item.title) for item in ITEMS[: size + 1]]
    assert watcher.see(*moved) == [ITEMS[size].title]
    assert watcher.see(post(ITEMS[0].title, ITEMS[0].link, ITEMS[0].guid)) == []  # a stale cache


def test_a_redesign_that_flaps_does_not_hide_later_openings():
    old, moved = ([post(t, f"/{part}/{t}", text="Leeds") for t in ("Cook", "Clerk")] for part in ("jobs", "careers"))
    watcher = Watcher(*old)
    assert watcher.see(*moved) + watcher.see(*old) + watcher.see(*moved) == []
    assert watcher.see(post("Cook", "/careers/Cook-2", text="Leeds"), moved[1]) == ["Cook"]


def test_second_openings_for_several_titles_do_not_make_their_ids_pass_for_tokens():
    first, second = ([post(title, f"/jobs/{title}?id={n}") for title in ("Cook", "Clerk")] for n in (1, 2))
    assert Watcher(*first).see(*second, *first) == ["Cook", "Clerk"]


def test_most_jobs_advertised_again_beside_one_that_stays_are_new():
    stays = post("Nurse", "/jobs/100")
    first, again = ([post("Cook", f"/jobs/{n}1"), post("Clerk", f"/jobs/{n}2")] for n in (20, 30))
    assert Watcher(*first, stays).see(*again, stays) == ["Cook", "Clerk"]


def test_a_busy_search_that_repeats_its_titles_loses_no_opening():
    def page(first, titles):
        return [post(title, f"/jobs/{first + n}") for n, title in enumerate(titles)]

    assert len(Watcher(*page(100, ["Engineer"] * 8)).see(*page(200, ["Engineer"] * 8))) == 8
    watcher = Watcher(*page(100, ["Cook", "Clerk", "Driver"]))
    watcher.see(*page(200, ["Nurse", "Porter", "Guard"]))
    assert watcher.see(*page(300, ["Cook", "Clerk", "Driver"])) == ["Cook", "Clerk", "Driver"]


def test_a_headline_corrected_while_every_link_gets_a_new_token_is_not_new():
    def rows(token, first):
        return [post(title, f"/p?id={n}&t={token}") for n, title in enumerate([first, "Otters return", "Rents frozen"])]

    assert Watcher(*rows("111", "Brigde opens")).see(*rows("222", "Bridge opens")) == []


def test_flapping_between_two_versions_is_one_edit_and_a_lasting_revert_is_another():
    may, june = (post("Bids", "/bids/123", text=f"Close in {month}") for month in ("May", "June"))
    watcher = Watcher(may)
    for row in (june, may, june, may, june):
        watcher.see(row)
    assert len(watcher.edits) == 1
    watcher.see(may)
    watcher.see(may)
    assert len(watcher.edits) == 2


def test_a_redesign_that_uncovers_the_archive_tells_only_what_is_above_the_known_postings():
    rows = [post(item.title, item.link) for item in ITEMS]
    assert Watcher(*rows[1:4]).see(*rows, baseline_status="redesigned") == [rows[0].title]


GUIDS = {
    "none": lambda n, place, visit: None,
    "stable": lambda n, place, visit: f"id-{n}",
    "constant": lambda n, place, visit: "x",
    "by position": lambda n, place, visit: f"item-{place}",
    "fresh": lambda n, place, visit: f"{n}-{visit}",
}
LINKS = {
    "stable": lambda n, visit: f"/stories/{500 + n}",
    "token": lambda n, visit: f"/story?id={500 + n}&k=a{visit * 7919:06x}",
    "session": lambda n, visit: f"/story;jsessionid={visit}?id={n}",
    "token in the path": lambda n, visit: f"/s/a{visit * 7919:06x}/story/{500 + n}",
    "shared": lambda n, visit: "/news",
}


@given(st.sampled_from(list(GUIDS)), st.sampled_from(list(LINKS)), st.integers(0, 10_000), st.booleans())
def test_whatever_a_publisher_does_each_posting_is_new_exactly_once(guids, links, seed, redated):
    assume((guids, links) != ("by position", "token in the path"))  # then chance decides which ids seem to hold
    chance = random.Random(seed)

    def window(top, visit):
        numbers = chance.sample(range(top - 6, top), 6)
        date = NOW + visit * DAY if redated else None
        return [
            post(ITEMS[n].title, LINKS[links](n, visit), GUIDS[guids](n, place, visit), ITEMS[n].text, published=date)
            for place, n in enumerate(numbers)
        ]

    watcher, top, told = Watcher(*window(6, 0)), 6, []
    for visit in range(1, 8):
        top += chance.randrange(3)
        told += watcher.see(*window(top, visit))
        told += watcher.see(*window(max(6, top - chance.randrange(2)), visit + 100))  # a stale cache
    assert sorted(told) == sorted(item.title for item in ITEMS[6:top])
    assert watcher.edits == []
