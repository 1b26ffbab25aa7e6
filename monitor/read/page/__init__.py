"""A watched page or file, as blocks of text."""

import re
from collections import Counter

from monitor.blocks import MARGIN, watched
from monitor.model import Block, Context, Document, Reading, Source, SourceError
from monitor.read import html
from monitor.read.block_pages import refuse_wall_or_shell
from monitor.read.page import files
from monitor.read.page.layout import Layout
from monitor.read.page.margins import margins
from monitor.read.page.places import places
from monitor.read.page.signs import is_widget
from monitor.read.page.stand_ins import is_hollow, parts_of, refuse_stand_in
from monitor.read.template import Template
from monitor.text import one_line

SNIFF = 1024  # how far into a file its kind shows

_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*([\[{"\]]|[-\d.]+\s*(,|\]\s*$)))')
_MARKUP = re.compile(r"\s*<(!doctype|html|head|body|\?xml)", re.I)


def read_page(document: Document, source: Source, context: Context) -> Reading:
    """Read by what the body is, since servers label PDF and JSON as nearly anything."""
    if document.body[:SNIFF].lstrip().startswith(b"%PDF-"):
        return _file("PDF", *files.read_pdf(document), source, context)
    text = html.decode(document)
    head, label = text[:SNIFF], document.content_type.lower()
    if not text.strip():
        raise SourceError("the page is blank; it will be tried again", transient=True)
    if _MARKUP.match(head):
        return _read_html(document, source, context)
    if "json" in label or _JSON.match(head):
        return _file("JSON", None, files.json_blocks(text, source), source, context)
    if "\0" in head and "html" not in label:
        return _file("binary", None, files.opaque_blocks(document), source, context)
    if "html" in label or (head.lstrip().startswith("<") and "text/plain" not in label):
        return _read_html(document, source, context)
    return _file("text", None, files.text_blocks(text), source, context)


def _file(form: str, title: str | None, blocks: list[Block], source: Source, context: Context) -> Reading:
    if source.select and form != "JSON":
        raise SourceError(f"`select` cannot pick part of a {form} file; remove it, and narrow alerts with `match`")
    template = Template.of([form], sum(len(block.text.encode()) for block in blocks))
    notes = [f"Watching {len(blocks)} lines of a {form} file."]
    if not source.select and form != "JSON":  # an API's "[]" is an answer, but "Error" in place of a PDF is not
        refuse_stand_in(Template.recall(context.learned), template, blocks, hollow=False)
    return _reading(title, blocks, template, notes, context)


def _read_html(document: Document, source: Source, context: Context) -> Reading:
    root = html.parse(document)
    refuse_wall_or_shell(root, document)
    regions = html.select(root, source.select) if source.select else [root]
    if not regions:
        raise SourceError(f"`select` {source.select!r} matches nothing on the page; correct it or remove it")
    title = one_line(root.findtext(".//title") or "") or None
    base = html.base_url(root, document)
    notes = [f"`ignore` {selector!r} matches nothing." for selector in html.drop_ignored(root, source.ignore)]

    layout = Layout()
    chosen = set(regions)
    for region in regions:
        if isinstance(region, str):
            layout.add_text(region)
        elif chosen.isdisjoint(region.iterancestors()):
            layout.add(region, is_widget)
    files.check_lines(len(layout.lines))
    reasons = margins(layout, selected=bool(source.select))
    blocks = [
        Block(line.text, _addresses(base, line.links), MARGIN if reason else place)
        for line, reason, place in zip(layout.lines, reasons, places(layout), strict=True)
        if line.text
    ]
    content = watched(blocks)
    template = Template.of(parts_of(layout), sum(len(block.text.encode()) for block in content))
    if context.explain:
        notes = [*_explain(content, Counter(filter(None, reasons))), *notes]
    if not source.select:  # a chosen region, such as a box for alerts, may well be empty
        refuse_stand_in(Template.recall(context.learned), template, content, hollow=is_hollow(root))
    return _reading(title, blocks, template, notes, context)


def _reading(title: str | None, blocks: list[Block], template: Template, notes: list[str], context: Context) -> Reading:
    known = Template.recall(context.learned)
    return Reading(
        kind="page",
        title=title,
        blocks=tuple(blocks),
        learned=template.pack(),
        relearned=known is not None and not known.is_like(template),
        notes=tuple(notes) if context.explain else (),
    )


def _addresses(base: str, links: tuple[str, ...]) -> tuple[str, ...]:
    """Where links lead, less those that stay on the page."""
    return tuple(address for link in links if link[0] != "#" and (address := html.absolute(base, link)))


def _explain(content: list[Block], left_out: Counter[str]) -> list[str]:
    if content:
        notes = [f"Watching {len(content)} blocks, from {content[0].text[:60]!r} to {content[-1].text[:60]!r}."]
    else:
        notes = ["The page has no content yet; you will hear when it gets some."]
    if left_out:
        counts = ", ".join(f"{reason} ({count})" for reason, count in left_out.most_common())
        notes.append(f"Blocks left out: {counts}. Name a region with `select` to watch it whole.")
    return notes
