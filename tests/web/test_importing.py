"""Importing on the page, and adding an employer by its name."""

import tomllib

import pytest

from tests.employers import internet  # noqa: F401
from tests.job_boards import BOARDS, Job
from tests.sites import until
from tests.web.conftest import Page

GREENHOUSE, LEVER = (next(url for url in BOARDS if board in url) for board in ("greenhouse", "lever"))


def written(app):
    return tomllib.loads(app.config.read_text("utf-8")).get("source", [])


def upload(web, name, data, **form):
    return Page(web.ask("/sources/import", "POST", data={"csrf": web.token(), **form}, files={"file": (name, data)}))


def test_a_large_file_is_imported_once_with_a_tag(web, app):
    outlines = "".join(f'<outline text="{n} {"x" * 400}" xmlUrl="https://a.test/{n}"/>' for n in range(600))
    opml = f"<opml><body>{outlines}</body></opml>"
    page = upload(web, "feeds.opml", opml, tags="moved")
    assert "Added 600 sources" in page.text and "And 400 more" in page.text
    assert {tag for source in written(app) for tag in source["tags"]} == {"moved"}
    assert "Already there: 600" in upload(web, "feeds.opml", opml).text


def test_a_spreadsheet_in_another_encoding_asks_for_it(web, app):
    data = "名称,网址\n港务局,https://a.test/\n".encode("gbk")
    assert "choose its encoding" in upload(web, "单位.csv", data).texts("[role=alert]")[0]
    upload(web, "单位.csv", data, encoding="gb18030")
    assert written(app) == [{"name": "港务局", "url": "https://a.test/"}]


@pytest.mark.parametrize(("pasted", "words"), [("", "Choose a file"), ("only words", "no sources")])
def test_a_list_with_no_sources_is_explained_and_kept(web, pasted, words):
    page = web.post("/sources/import", 422, pasted=pasted)
    assert words in page.texts("[role=alert]")[0] and page.texts("#pasted") == [pasted]


def test_an_imported_name_is_added_only_once_its_board_is_chosen(web, app, internet):  # noqa: F811
    internet.update(BOARDS[GREENHOUSE]([Job(1, "Miller"), Job(2, "Baker")]) | BOARDS[LEVER]([Job(3, "Welder")]))
    path = web.post("/sources/import", pasted="Company\nAcme\nNobody\n", find="jobs", tags="mills").path
    page = until(lambda: (page := web.get(path)).root.cssselect("fieldset") and page)
    assert "No job board has that name" in page.texts("fieldset")[1] and written(app) == []
    (welders,) = page.root.xpath("//label[contains(., 'Welder')]/input/@value")
    assert web.post(path, **{"board Acme": welders}).texts("legend") == ["Nobody"]
    assert written(app) == [{"name": "Acme", "url": welders, "tags": ["mills"]}]


def test_a_typed_name_is_previewed_only_once_its_board_is_confirmed(web, app, internet):  # noqa: F811
    internet.update(BOARDS[LEVER]([Job(1, "Miller")]))
    offered = web.post("/add", url="Acme")
    assert "Miller" in offered.texts("#offers li")[0] and not offered.root.cssselect("#save")
    chosen = web.post("/add", url="Acme", offer=offered.root.cssselect("[name=offer]")[0].get("value"))
    web.post("/add/save", **dict(chosen.root.cssselect("main form")[0].form_values()))
    assert [(source["name"], "lever" in source["url"]) for source in written(app)] == [("Acme", True)]
