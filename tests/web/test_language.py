"""The page in the reader's language. tests/test_language.py holds that every marked message has a translation."""

import re
from pathlib import Path

import lxml.html
import pytest
from jinja2 import Environment, nodes

import monitor.web

TEMPLATES = sorted((Path(monitor.web.__file__).parent / "templates").rglob("*.html"))
SHOWN = "//text()[not(ancestor::code or ancestor::kbd)] | //@title | //@aria-label | //@placeholder | //@data-label"


@pytest.mark.parametrize("path", TEMPLATES, ids=lambda path: path.name)
def test_a_template_has_no_words_that_are_not_marked_for_translation(path):
    if '_("' not in (text := path.read_text("utf-8")):
        pytest.skip("not translated yet")
    tree = Environment(extensions=["jinja2.ext.i18n"]).parse(text)
    markup = lxml.html.fromstring("<div>" + " ".join(part.data for part in tree.find_all(nodes.TemplateData)))
    assert [
        words for words in markup.xpath(SHOWN) if re.search(r"(?<!/)\b(?!monitor\b)[A-Za-z]{2,}\b(?!=)", words)
    ] == []


@pytest.mark.parametrize(
    ("setting", "preferred", "shown"),
    [
        (None, "fr, zh-CN;q=0.9, en;q=0.8", "zh"),
        (None, "en, zh;q=0.5", "en"),
        ("zh", "en", "zh"),
        ("en", "zh", "en"),
    ],
)
def test_the_config_chooses_the_language_or_else_the_browser_does(web, app, setting, preferred, shown):
    app.settings |= {"language": setting} if setting else {}
    web.session.headers["Accept-Language"] = preferred
    page = web.get("/alerts")
    assert page.root.get("lang") == shown
    assert page.texts(".top [aria-current]") == [{"en": "Alerts", "zh": "提醒"}[shown]]
