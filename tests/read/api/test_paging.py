import json
from urllib.parse import parse_qsl, urlsplit

import pytest

from monitor.model import Context, Document, Request, Source, UsageError
from monitor.read.api import check_paging, read_json
from tests.sites import json_reply

URL = "https://example.org/api"
ROWS = [{"title": f"Job {n}", "url": f"/jobs/{n}"} for n in range(7)]


def walk(api, query="", body=None, **keys):
    """Page through `api`, a function from the parameters to the reply, or to the reply and its headers."""
    request = Request(URL + query, "POST" if body else "GET", body)
    readings = []
    while request and len(readings) < 9:
        sent = dict(parse_qsl(urlsplit(request.url).query))
        if request.body:
            sent |= json.loads(request.body) if body.startswith(b"{") else dict(parse_qsl(request.body.decode()))
        reply = api(sent)
        data, headers = reply if isinstance(reply, tuple) else (reply, {})
        document = Document(url=request.url, body=json.dumps(data).encode(), headers=headers, request=request)
        context = Context(now=0, page=len(readings) + 1, learned=readings[-1].learned if readings else b"")
        readings.append(read_json(document, Source(url=URL, **keys), context))
        request = readings[-1].next
    return readings


def three(start):
    return ROWS[int(start or 0) :][:3]


def after(start, form="{}"):
    return form.format(int(start or 0) + 3) if int(start or 0) + 3 < len(ROWS) else None


def by_header(sent):
    link = after(sent.get("at"), '<?at=0>; rel="first", <?at={}>; rel="next"')
    return three(sent.get("at")), {"link": link or '<?at=0>; rel="first"'}


def by_graphql(sent):
    start = sent["variables"].get("after")
    info = {"endCursor": str(int(start or 0) + 3), "hasNextPage": bool(after(start))}
    return {"data": {"jobs": {"nodes": three(start), "pageInfo": info}}}


APIS = {
    "next link": (lambda p: {"results": three(p.get("at")), "next": after(p.get("at"), URL + "?at={}")}, {}),
    "nested link": (
        lambda p: {"data": three(p.get("at")), "_links": {"next": {"href": after(p.get("at"), "?at={}")}}},
        {},
    ),
    "odata link": (lambda p: {"value": three(p.get("at")), "@odata.nextLink": after(p.get("at"), URL + "?at={}")}, {}),
    "link header": (by_header, {}),
    "cursor": (lambda p: {"data": three(p.get("cursor")), "meta": {"next_cursor": after(p.get("cursor"))}}, {}),
    "graphql": (by_graphql, {"body": b'{"query": "q", "variables": {}}'}),
    "offset sent": (lambda p: three(p["offset"]), {"query": "?offset=0"}),
    "offset echoed": (lambda p: {"offset": p.get("offset", 0), "total": 7, "jobs": three(p.get("offset"))}, {}),
    "offset in json": (lambda p: {"jobs": three(p["paging"]["from"] + 0)}, {"body": b'{"paging": {"from": 0}}'}),
    "page in form": (lambda p: {"list": three(int(p["pageNo"]) * 3 - 3)}, {"body": b"q=a&pageNo=1"}),
    "page from 0": (lambda p: {"hits": three(int(p.get("page", 0)) * 3), "page": 0, "nbPages": 3}, {}),
    "named page": (lambda p: three(int(p.get("p", 1)) * 3 - 3), {"paging": {"page": "p"}}),
    "named offset": (lambda p: {"n": 7, "jobs": three(p.get("o"))}, {"paging": {"offset": "o", "total": "n"}}),
    "named cursor": (
        lambda p: {"jobs": three(p.get("t")), "k": after(p.get("t"))},
        {"paging": {"next": "k", "cursor": "t"}},
    ),
}


@pytest.mark.parametrize("style", APIS)
def test_every_page_is_read_and_none_past_the_end(style):
    api, options = APIS[style]
    readings = walk(api, **options)
    assert [len(reading.postings) for reading in readings] == [3, 3, 1]
    assert [p.title for reading in readings for p in reading.postings] == [row["title"] for row in ROWS]
    assert not any(reading.partial for reading in readings)


def test_the_command_pages_through_a_posted_search(app, site):
    rows = list(ROWS)
    site["/api"] = lambda asked: json_reply({"jobs": rows[json.loads(asked.body)["offset"] :][:3], "total": len(rows)})
    app.watch(site.url + "/api", method="POST", body={"q": "job", "offset": 0}, complete=True, on=["new", "closed"])
    assert app.news() == []
    rows[-1] = {"title": "Miller", "url": "/jobs/99"}
    assert app.news(runs=2) == ["closed: Job 6", "new: Miller"]


def test_an_api_that_ignores_the_parameter_is_not_asked_for_ever():
    readings = walk(lambda sent: {"total": 7, "jobs": ROWS[:3]}, "?page=1")
    assert [reading.partial for reading in readings] == [False, True]


def test_a_total_that_cannot_be_reached_marks_the_reading_as_partial():
    assert [reading.partial for reading in walk(lambda sent: {"total": 70, "jobs": ROWS})] == [True]


def test_a_page_shorter_than_was_asked_for_is_the_last():
    assert len(walk(lambda sent: ROWS, "?page=1&limit=50")) == 1


def test_a_last_page_that_lacks_the_list_ends_paging():
    readings = walk(lambda sent: {"jobs": ROWS} if sent["page"] == "1" else {"tags": [{"name": "x"}]}, "?page=1")
    assert [len(reading.postings) for reading in readings] == [7, 0]


def test_a_date_is_not_taken_for_an_offset():
    assert len(walk(lambda sent: ROWS, "?from=20260101")) == 1


def test_the_body_is_not_sent_to_a_next_link_on_another_host():
    first, _ = walk(lambda sent: {"jobs": ROWS, "next": "https://other.example/2"}, body=b'{"key": "secret"}')
    assert first.next == Request("https://other.example/2")


def test_other_parameters_keep_their_bytes():
    assert walk(lambda sent: ROWS, "?q=%D6%D0+x&page=1")[0].next.url == URL + "?q=%D6%D0+x&page=2"


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"size": 5}, "no key 'size'"),
        ({"page": 2}, "a parameter's name"),
        ({"page": "p", "first": "0"}, "a number"),
        ({"page": "p", "offset": "o"}, "only one"),
        ({"cursor": "after"}, "needs paging.next"),
        ({"next": "links["}, "not a JMESPath"),
    ],
)
def test_a_paging_table_that_cannot_work_is_refused(table, cause):
    with pytest.raises(UsageError, match=cause):
        check_paging(table)
