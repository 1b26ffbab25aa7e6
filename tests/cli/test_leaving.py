"""Someone who leaves changedetection.io or urlwatch hears of the changes that they heard of there."""

import json

import pytest

from monitor.config.importers.entry import json_path
from tests.pages import page
from tests.sites import json_reply


def file_of(tool, url, selector=None):
    if tool == "urlwatch":
        return "urls.yaml", f"url: {url}\n" + (f"filter:\n - jq: {selector}\n" if selector else "")
    watch = {"url": url, "include_filters": [f"json:${selector}"] if selector else []}
    return "url-watches.json", json.dumps({"watching": {"a": watch}})


def imported(app, name, text):
    (app.folder / name).write_text(text)
    app("import", app.folder / name)
    app.text = app.config.read_text()


either_tool = pytest.mark.parametrize("tool", ["urlwatch", "changedetection"])


@either_tool
def test_a_price_that_changes_in_a_list_alerts(app, site, tool):
    def publish(price):
        names = ("Alba", "Bern", "Cork", "Derry", "Essen", "Faro")
        rows = (
            f'<li><a href="/item/{100 + n}">Garden chair {name} in oak</a> <span>€{50 if n else price}</span></li>'
            for n, name in enumerate(names)
        )
        site["/shop"] = page(f"<h1>Shop</h1><ul>{''.join(rows)}</ul>")

    publish(10)
    imported(app, *file_of(tool, site.url + "/shop"))
    app.run()
    publish(12)
    (alert,) = app.run()
    assert "[-10-]{+12+}" in alert["diff"]


@either_tool
def test_a_plain_json_filter_still_narrows_the_watch(app, site, tool):
    imported(app, *file_of(tool, site.url + "/api", ".version.latest"))
    alerts = []
    for took, latest in enumerate(("1.0", "1.0", "1.1")):
        site["/api"] = json_reply({"version": {"latest": latest}, "took": took})
        alerts += app.run()
    (alert,) = alerts
    assert "1.1" in alert["diff"] and "took" not in alert["diff"]


@pytest.mark.parametrize(
    ("written", "path"),
    [("$.a[0].b", "a[0].b"), (".a[].b", "a[].b"), (".[0].c", "[0].c"), ("$..price", None), (".a | length", None)],
)
def test_only_a_filter_that_names_a_value_is_carried_over(written, path):
    assert json_path(written) == path
