"""Postings from an HTML list, with no selector. docs/lists.md describes the method."""

from monitor.model import Context, Document, Reading, Request, Source
from monitor.read.html import decode
from monitor.read.lists.memory import recall
from monitor.read.lists.survey import Survey


def read_list(document: Document, source: Source, context: Context) -> Reading:
    """The postings on a page that is known to be a list. A list with nothing on it is a good, empty reading."""
    learned = recall(context.learned, source)
    outline = learned and context.page == 1 and not context.explain and learned.outline
    if outline and context.seen.issuperset(outline.row_hashes) and outline.fits(decode(document), document.url):
        following = Request(outline.next) if outline.next else None
        return Reading(
            kind="list", title=outline.title, row_hashes=outline.row_hashes, next=following, learned=context.learned
        )
    return Survey(document, source, context, learned).reading()


def as_list(document: Document, source: Source, context: Context) -> Reading | None:
    """The reading if the page is a list, and None if it is a single page."""
    survey = Survey(document, source, context, recall(context.learned, source))
    return survey.reading() if survey.is_list() else None
