"""What the page reader and the page comparison agree that `Block.place` means.

A watched block's place is the heading or record that it belongs to, if any. Blocks in the margins are kept too,
so that text which a redesign moves into or out of the margins is not taken for an edit.
"""

import re
from collections.abc import Iterable

from monitor.model import Block

MARGIN = "margin"
LABEL = 60  # characters of a heading that name it

_DOCUMENT = re.compile(r"\.(pdf|docx?|xlsx?|pptx?|od[tsp]|csv|rtf|zip|rar|wps)($|[?#;])", re.I)


def under(label: str) -> str:
    """The place of the blocks that belong to this heading or record."""
    return f"under “{label[:LABEL]}”"


def is_document(link: str) -> bool:
    """A link to a form, report or table is content wherever it stands."""
    return _DOCUMENT.search(link) is not None


def document_name(link: str) -> str:
    """The name of the document that a link leads to, without its folder or the tokens after it."""
    found = _DOCUMENT.search(link)
    return re.split("[/=]", link[: found.end(1)])[-1] if found else ""


def watched(blocks: Iterable[Block]) -> list[Block]:
    """The page's content: its blocks less menus, footers, banners and widgets."""
    return [block for block in blocks if block.place != MARGIN]
