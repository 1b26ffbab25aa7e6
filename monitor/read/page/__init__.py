"""A watched page, as blocks of text."""

from monitor.model import Block, Context, Document, Reading, Source
from monitor.read.html import parse, text_of
from monitor.read.walls import Shell, is_shell, refuse_wall


def read_page(document: Document, source: Source, context: Context) -> Reading:
    root = parse(document)
    refuse_wall(root, document)
    if is_shell(root):
        raise Shell
    blocks = tuple(map(Block, text_of(root).splitlines()))
    return Reading(kind="page", title=root.findtext("head/title"), blocks=blocks)
