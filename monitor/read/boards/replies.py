"""The forms in which boards send their data: JSON, XML, or JSON inside a page. Each gives None for anything else."""

import re
from collections.abc import Callable
from typing import Any

from lxml import etree

from monitor.documents import html
from monitor.model import Document, SourceError
from monitor.read.api.paths import load
from monitor.read.jsonld import json_in
from monitor.read.xml import repair


def is_json(document: Document) -> bool:
    return re.match(rb"(?:\xef\xbb\xbf)?\s*[{\[]", document.body) is not None


def json_or_xml(document: Document) -> Any:
    try:
        if is_json(document):
            return load(document)
        # SuccessFactors writes elements that have no name.
        markup = repair(re.sub(r"<>[^<]*</>", "", html.decode(document))).lstrip().encode()
        root = etree.fromstring(markup, etree.XMLParser(encoding="utf-8", resolve_entities=False))
    except (SourceError, etree.XMLSyntaxError):
        return None
    return {root.tag: _xml_value(root)}


def _xml_value(element: html.Element) -> Any:
    children: dict[str, list[Any]] = {}
    for child in element.iterchildren("*"):
        children.setdefault(str(child.tag).rpartition("}")[2], []).append(_xml_value(child))
    return {tag: each[0] if len(each) == 1 else each for tag, each in children.items()} or (element.text or "").strip()


def json_after(pattern: str) -> Callable[[Document], Any]:
    """A loader of the JSON that follows a pattern in a page's scripts, or of a reply that is all JSON."""

    def loader(document: Document) -> Any:
        if is_json(document):
            return json_or_xml(document)
        text = html.decode(document)
        start = re.search(rf"{pattern}\s*(?=[{{\[])", text)
        return json_in(text, start.end()) if start else None

    return loader


def json_at(xpath: str) -> Callable[[Document], Any]:
    """A loader of the JSON in an attribute or an element of a page, or of a reply that is all JSON."""

    def loader(document: Document) -> Any:
        if is_json(document):
            return json_or_xml(document)
        root = html.parse_text(html.decode(document))
        return None if root is None else json_in(str(root.xpath(f"string({xpath})")).strip())

    return loader


NEXT_DATA = json_at("//script[@id='__NEXT_DATA__']")
