"""What the page reader and the page comparison agree that `Block.place` means.

A watched block's place stands for the heading or record that it belongs to. Blocks in the margins are kept too,
so that text which a redesign moves into or out of the margins is not taken for an edit.
"""

from collections.abc import Iterable

from monitor.model import Block

MARGIN = "margin"


def watched(blocks: Iterable[Block]) -> list[Block]:
    """The page's content: its blocks less menus, footers, banners and widgets."""
    return [block for block in blocks if block.place != MARGIN]
