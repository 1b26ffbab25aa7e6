"""What the page reader and the page comparison agree that `Block.place` means.

A watched block's place stands for the heading or record that it belongs to. Blocks in the margins are kept too,
so that text which a redesign moves into or out of the margins is not taken for an edit.
"""

import re
from collections.abc import Iterable

from monitor.model import Block

MARGIN = "margin"

_DOCUMENT = re.compile(r"\.(pdf|docx?|xlsx?|pptx?|od[tsp]|csv|rtf|zip|rar|wps)($|[?#;])", re.I)


def is_document(link: str) -> bool:
    """A link to a form, report or table is content wherever it stands."""
    return _DOCUMENT.search(link) is not None


def watched(blocks: Iterable[Block]) -> list[Block]:
    """The page's content: its blocks less menus, footers, banners and widgets."""
    return [block for block in blocks if block.place != MARGIN]
