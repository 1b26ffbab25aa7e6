"""What a digest says, and in what order."""

from datetime import UTC, date, datetime, timedelta
from io import BytesIO

import lxml.html
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from monitor.config import Channel, Topic
from monitor.language import translator
from monitor.model import HOUR, Attachment, Event, Posting, Source
from monitor.notify import markup
from monitor.notify.alert_text import plain
from monitor.notify.briefing import arrange, briefing, excerpt
from monitor.notify.composing import Composer, MessageLimits
from monitor.notify.outgoing import Alert, Outgoing
from monitor.store import marks
from monitor.store.statements import run

DUTIES = "You will build and run the pipelines that feed our reports, and work with analysts across the company."


def alert(number, title, source="a", group=None, topic=None, type="new", **facts):
    url = f"https://example.org/{number}/"
    posting = Posting(title=title, url=url, **facts)
    return Alert(
        Event(id=number, type=type, time=0, source=source, title=title, url=url, posting=posting), topic, group
    )


def text_of(mail):
    return mail.get_body(("plain",)).get_content().replace("\r\n", "\n")


def test_topics_are_sections_and_the_most_covered_story_leads_with_its_most_typical_headline():
    alerts = [
        alert(1, "Choir wins a prize"),
        alert(2, "Mine opens", topic="Mining"),
        alert(3, "You will not believe this", "b", 7),
        alert(4, "Lithium mine gets its permit", "c", 7, "Mining"),
        alert(5, "Permit granted after years", "d", 7),
        alert(6, "Lithium mine wins approval", "e", 7),
    ]
    outgoing = Outgoing(alerts=arrange(alerts, ["Trade", "Mining"]), now=0, has_topics=True)
    found = briefing(outgoing, 6, 8, date(2027, 1, 4), translator())
    assert (found.heading, found.date) == ("6 new from 5 sources", "Monday, 4 January 2027")
    assert [(section.name, [entry.headline for entry in section.entries]) for section in found.sections] == [
        ("Mining", ["Lithium mine gets its permit", "Mine opens"]),
        ("Other", ["Choir wins a prize"]),
    ]
    story = found.sections[0].entries[0]
    assert (story.marks, [link.label for link in story.related]) == (("4 sources",), ["b", "d", "e"])


@given(
    st.lists(st.tuples(st.sampled_from([None, 1, 2, ("job",)]), st.sampled_from([None, "A"])), min_size=1),
    st.integers(150, 900),
)
def test_however_short_the_messages_every_link_is_in_exactly_one(places, limit):
    alerts = arrange([alert(n, f"Posting {n}", f"s{n}", *place) for n, place in enumerate(places)], ["A"])
    limits = MessageLimits(markup.TEXT, 0, lambda message: len(message.body) <= limit)
    outgoing, bodies = Outgoing(alerts=alerts, now=0, digest=True, has_topics=True), []
    while outgoing.alerts:
        message = Composer(outgoing, Channel(), limits).message()
        bodies.append(message.body)
        outgoing = replace(outgoing, alerts=outgoing.alerts[message.count :], continued=True)
    assert max(map(len, bodies)) <= limit
    assert ["".join(bodies).count(each.event.url) for each in alerts] == [1] * len(alerts)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Mine opens\nBy A. Writer\n{DUTIES} {DUTIES} {DUTIES}", f"{DUTIES} {DUTIES}"),
        ("Short.", "Short."),
        ("word " * 100, "word " * 42 + "word…"),
        ("记者从市交通局获悉，新线路将于下月开通。" * 9, "记者从市交通局获悉，新线路将于下月开通。" * 5),
        (None, ""),
    ],
)
def test_an_excerpt_is_the_opening_sentences(text, expected):
    assert excerpt(alert(1, "Mine opens", text=text).event) == expected


def test_an_alert_names_the_deadline_the_files_and_what_to_be_wary_of():
    files = (Attachment("岗位表.xlsx", "https://example.org/a.xlsx"),)
    event = alert(1, "招聘公告", deadline="2027-03-01T17:00+08:00", attachments=files).event
    event = replace(event, repost_of=5, unread=True, reason="设计 in the text, no 实习 in the title")
    assert plain(event, "zh").split("\n  ") == [
        "新发布（再次发布，部分内容未能读取）：招聘公告",
        "2027-03-01 17:00 截止 · 来源：a",
        "提醒原因：正文含“设计”，标题不含“实习”",
        "https://example.org/1/",
        "↳ 附件 · 岗位表.xlsx https://example.org/a.xlsx",
    ]
    reminder = replace(event, type="deadline", unread=False, time=datetime(2027, 2, 26, 12).timestamp())
    assert plain(reminder).startswith("Closing soon: 招聘公告\n  deadline in 3 days, 2027-03-01 17:00")


def test_one_job_in_three_cities_is_one_message(office, mailbox):
    office.channels({"url": mailbox.url})
    job = {"company": "Acme", "text": DUTIES}
    urls = [
        office.alert(f"Data engineer - {city}", facts=job | {"location": city}).url for city in ("Oslo", "Rome", "Lyon")
    ]
    office.alert("Cook", facts=job | {"location": "Oslo"})
    office.run()
    grouped, other = mailbox
    assert (grouped["Subject"], other["Subject"]) == ("New: Data engineer", "New: Cook")
    assert "3 openings · Acme · from jobs" in text_of(grouped)
    assert lxml.html.fromstring(grouped.get_body(("html",)).get_content()).xpath("//a/@href") == urls
    assert len(office.printed) == 4


def test_a_digest_leaves_out_what_is_hidden_and_ends_with_deadlines_and_troubles(office, mailbox):
    def due(days):
        return {"deadline": str(datetime.now(UTC).date() + timedelta(days=days)), "location": "Oslo"}

    sources = (Source(url="https://example.org/", name="jobs", match="-senior"),)
    office.config = replace(office.config, sources=sources, topics=(Topic("Kitchen", "cook"),))
    for title, days in (("Porter", 5), ("Waiter", 2), ("Senior waiter", 2), ("Gardener", 30), ("Passed", -3)):
        office.alert(title, facts=due(days))
    office.alert("Porter - Rome", facts=due(5) | {"location": "Rome"})
    office.channels({"url": mailbox.url, "digest": "1h", "attach": "xlsx"})
    office.alert("Cook", ago=2 * HOUR, facts={"salary_text": "€30,000"})
    marks.set_status(office.db, [office.alert("Baker", facts=due(1)).posting_id], "hidden", 0)
    run(office.db, "UPDATE source SET failures = 4, last_error = 'HTTP 500' WHERE id = ?", office.source("board"))
    run(office.db, "UPDATE source SET warns = TRUE, note = 'it has no text' WHERE id = ?", office.source("blind"))
    office.run()
    (mail,) = mailbox
    assert "it has no text" in text_of(mail)
    headlines = [paragraph.partition("\n")[0] for paragraph in text_of(mail).strip().split("\n\n")]
    assert headlines == [
        "1 new from jobs",
        *("━━ Kitchen ━━", "Cook"),
        *("━━ Closing soon ━━", "Waiter", "Porter"),
        *("━━ Needs attention ━━", "board is failing", "blind may miss postings"),
    ]
    (book,) = mail.iter_attachments()
    assert [row[0] for row in openpyxl.load_workbook(BytesIO(book.get_content())).active.values] == ["Title", "Cook"]
    assert office.waiting() == []
