"""Whether a watched page has really been edited."""

from msgspec import Struct

from monitor.compare.diff import describe
from monitor.compare.noise import calm
from monitor.model import Block


class PageVerdict(Struct, frozen=True, kw_only=True):
    diff: str | None = None  # None: no real edit
    changed_text: str = ""  # what `match` looks at
    memory: bytes = b""  # handed back at the next check
    unsettled: bool = False  # the next check must compare again, even if the body is the same


def compare_page(old: tuple[Block, ...], new: tuple[Block, ...], memory: bytes, now: float) -> PageVerdict:
    diff = page_diff(old, new)
    return PageVerdict(diff=diff or None, changed_text=diff, memory=memory)


def page_diff(old: tuple[Block, ...], new: tuple[Block, ...]) -> str:
    return describe([calm(block.text) for block in old], [calm(block.text) for block in new])
