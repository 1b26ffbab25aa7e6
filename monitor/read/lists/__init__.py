"""Postings from an HTML list, with no selector. reader.py is where its parts meet."""

from monitor.model import Context, Document, Reading, Source
from monitor.read.lists.reader import ListReader


def read_list(document: Document, source: Source, context: Context) -> Reading:
    """The postings on a page that is known to be a list. A list with nothing on it is a good, empty reading."""
    reader = ListReader(document, source, context)
    return reader.unchanged() or reader.reading()


def as_list(document: Document, source: Source, context: Context) -> Reading | None:
    """The reading if the page is a list, and None if it is a single page."""
    reader = ListReader(document, source, context)
    return reader.unchanged() or (reader.reading() if reader.is_list() else None)
