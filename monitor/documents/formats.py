"""What kind of file a document is. The body decides, since servers label PDF and JSON as nearly anything."""

import codecs
import re
from typing import Literal

from monitor.model import Document

Format = Literal["HTML", "XML", "JSON", "PDF", "binary", "text"]

SNIFF = 2048  # how far into a file its format shows

_BOMS = {"utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)}
_MARKUP = re.compile(r"<(?:!doctype|!--|html|head|body)")
_JSON = re.compile(r'\{\s*["}]|\[\s*(?:[\[{"\]]|[-\d.]+\s*(?:,|\]\s*$))')


def format_of(document: Document) -> Format:
    body, label = document.body, document.content_type.lower()
    encoding = next((name for name, marks in _BOMS.items() if body.startswith(marks)), "utf-8-sig")
    start = body[:SNIFF].decode(encoding, errors="replace").lstrip().lower()
    if start.startswith("%pdf-"):
        return "PDF"
    if start.startswith("<?xml"):
        return "HTML" if "<html" in start else "XML"
    if _MARKUP.match(start) or (start.startswith("<") and ("text/plain" not in label or "</" in start)):
        return "HTML"
    if "json" in label or _JSON.match(start):
        return "JSON"
    if "\0" in start and "utf-16" not in label:
        return "binary"
    return "HTML" if "html" in label else "text"


def is_html(document: Document) -> bool:
    return format_of(document) == "HTML"
