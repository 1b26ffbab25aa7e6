"""Links within the README and the manual."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from lxml import html
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *sorted((ROOT / "docs").glob("*.md"))]


def rendered(page):
    return html.fromstring(MarkdownIt().enable("table").render(page.read_text("utf-8")))


def anchors(page):
    """As GitHub makes them from headings."""
    headings = rendered(page).iter("h1", "h2", "h3", "h4")
    return {re.sub(r"[^\w -]", "", heading.text_content().lower()).replace(" ", "-") for heading in headings}


def resolves(page, link):
    target = page.parent / unquote(link.path) if link.path else page
    return target.exists() and (not link.fragment or unquote(link.fragment) in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_relative_link_leads_to_a_file_and_a_heading_that_exist(page):
    links = map(urlsplit, rendered(page).xpath("//a/@href | //img/@src"))
    assert [link.geturl() for link in links if not link.scheme and not resolves(page, link)] == []
