import os
import time

from prometheus_client.parser import text_string_to_metric_families

from tests.web.postings import feed, publish


def test_postings_are_paged_by_following_next(web, app, site):
    publish(app, site, "Python one", "Python two", "Python three", "Deckhand")
    first = web.ask("/api/postings?q=python&limit=2").json()
    last = web.ask(first["next"]).json()
    assert [p["title"] for p in first["postings"] + last["postings"]] == ["Python three", "Python two", "Python one"]
    assert last["next"] is None


def test_following_next_gives_each_event_once(web, app, site):
    publish(app, site, "Alpha", "Bravo")
    seen, path = [], "/api/events?after=0&limit=1&source=s0&type=new"
    for turn in range(5):
        if turn == 3:
            site["/feed"] = feed("Alpha", "Bravo", "Charlie")
            app.run()
        reply = web.ask(path).json()
        seen, path = seen + [event["title"] for event in reply["events"]], reply["next"]
    assert seen == ["Alpha", "Bravo", "Charlie"]
    assert [event["title"] for event in web.ask("/api/events?limit=2").json()["events"]] == ["Bravo", "Charlie"]
    assert web.ask("/api/events?type=closed").json()["events"] == []


def test_each_event_says_whether_it_alerted(web, app, site):
    publish(app, site, "Python developer", "Deckhand", match="python")
    told = {event["title"]: (event["alerted"], event["verdict"]) for event in web.ask("/api/events").json()["events"]}
    assert told == {"Python developer": (True, "alerted"), "Deckhand": (False, "unmatched")}


def test_the_feed_keeps_its_etag_until_a_posting_arrives(web, app, site, later):
    publish(app, site, "Alpha")
    known = {"If-None-Match": web.ask("/feed.atom").headers["ETag"]}
    later(minutes=5)
    assert web.ask("/feed.atom", headers=known).status_code == 304
    site["/feed"] = feed("Alpha", "Bravo")
    app.run()
    assert web.ask("/feed.atom", headers=known).status_code == 200


def test_sources_are_those_of_the_status_command(web, app, site):
    publish(app, site)
    publish(app, site, path="/other")
    first = web.ask("/api/sources?limit=1").json()
    assert first["sources"] + web.ask(first["next"]).json()["sources"] == app.json("status")


def test_mistakes_are_answered_in_json_and_nothing_can_be_written(web):
    for path, status in {"/api/postings?q=(": 400, "/api/events?limit=9999": 400, "/api/nothing": 404}.items():
        reply = web.ask(path)
        assert (reply.status_code, list(reply.json())) == (status, ["error"])
    assert web.ask("/api/sources", "POST", data={"csrf": web.token()}).status_code == 405


def test_health_fails_before_any_run_when_checks_are_overdue_and_when_the_loop_stalls(web, app, site):
    site["/feed"] = feed("A story")
    app.watch(site.url + "/feed")

    def health():
        reply = web.ask("/healthz")
        return reply.status_code, " ".join(reply.json()["problems"])

    assert health() == (503, "The loop has never run.")
    app.run()
    assert health() == (200, "")
    app.sql("UPDATE source SET due = ?", time.time() - 3600)
    assert health() == (503, "1 check is more than 15 min overdue.")
    app.run()
    os.utime(f"{app.database}.alive", (time.time() - 7200,) * 2)
    assert health() == (503, "The loop has made no progress for 2 h.")
    assert "no progress" in web.get("/").text


def test_prometheus_can_read_the_metrics(web, app, site):
    publish(app, site, "Alpha", "Bravo")
    families = text_string_to_metric_families(web.ask("/metrics").text)
    found = {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}
    wanted = {("monitor_postings_total",): 3, ("monitor_events_total",): 2, ("monitor_checks_total",): 2}
    wanted |= {("monitor_sources", "ok"): 1, ("monitor_deliveries_waiting", "pending"): 0, ("monitor_healthy",): 1}
    assert wanted.items() <= found.items()
