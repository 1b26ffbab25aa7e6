"""What a careers office or a job seeker finds in a sheet."""

import csv
from datetime import date, timedelta

from tests.pages import Item, listing

CLOSES = date.today() + timedelta(days=20)
TEXT = f"面向社会公开招聘工作人员。报名截止时间：{CLOSES.year}年{CLOSES.month}月{CLOSES.day}日17:00。具体岗位见附件。"


def rows_of(result):
    return list(csv.reader(result.stdout.removeprefix("\ufeff").splitlines()))[1:]


def test_what_alerted_includes_a_notice_whose_attachment_could_not_be_read(app, site):
    app.watch(site.url + "/p", match="美术", details=True)
    old = [Item(f"第{n}批事业单位公开招聘工作人员公告", f"/zp/{100 + n}.html") for n in range(5)]
    site["/p"] = listing(*old)
    app.run()
    items = [Item(f"{name}招聘公告", f"/zp/{200 + n}.html") for n, name in enumerate(("美术馆", "医院", "博物院"))]
    for item, file in zip(items, ("", "", '<p>附件：<a href="/posts.rar">岗位表.rar</a></p>'), strict=True):
        site[item.link] = f'<meta charset="utf-8"><article><h1>{item.title}</h1><p>{TEXT * 3}</p>{file}</article>'
    site["/posts.rar"], site["/p"] = b"Rar!\x1a\x07\x00" + bytes(400), listing(*items, *old)
    reasons = {alert["title"]: alert["reason"] for alert in app.run()}
    assert reasons["博物院招聘公告"] == "some of it could not be read, so it may not match"
    exported = app("export", "is:alerted", "--to", "-", "--format", "csv", "--columns", "title,deadline")
    assert sorted(rows_of(exported)) == [[f"{name}招聘公告", f"{CLOSES} 17:00"] for name in ("博物院", "美术馆")]
    assert {found["title"] for found in app.json("search", "title:(医院 OR 博物院) -is:alerted")} == {"医院招聘公告"}


def test_sql_writes_a_whole_number_without_a_decimal_point(app):
    assert rows_of(app("sql", "--csv", "select 85000.0, -2.5, 100")) == [["85000", "-2.5", "100"]]
