"""A PDF as lines of text."""

import io
import logging
import re
from typing import NamedTuple

from monitor.model import SourceError
from monitor.text import clean_lines, one_line

_PAGE_NUMBER = re.compile(r"[-– ]*(?:page|seite|第)? ?(\d+) ?(?:(?:of|von|sur|/) ?\d+|页.{0,10})?[-– ]*", re.I)


class Pdf(NamedTuple):
    title: str | None
    pages: list[list[str]]  # a scanned page has no lines


def read_pdf(body: bytes, max_pages: int) -> Pdf:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.ERROR)  # it warns of every oddity that it has coped with
    try:
        pdf = PdfReader(io.BytesIO(body))
        count = len(pdf.pages)
        pages = [page.extract_text() for page in pdf.pages] if count <= max_pages else []
        title = pdf.metadata and pdf.metadata.title
    except Exception as error:  # on a damaged file pypdf raises nearly anything
        raise SourceError(f"the PDF is damaged, cut off or locked with a password ({error})", transient=True) from None
    if count > max_pages:
        raise SourceError(f"the PDF has {count:,} pages, and the limit is {max_pages:,}")
    return Pdf(one_line(str(title)) if title else None, [_lines(text, n) for n, text in enumerate(pages, 1)])


def _lines(page: str, number: int) -> list[str]:
    """The page's lines without its number, which moves through the text whenever a line is added."""
    lines = list(clean_lines(page))
    edges = {
        n
        for n in (0, len(lines) - 1)
        if lines and (found := _PAGE_NUMBER.fullmatch(lines[n])) and found[1] == str(number)
    }
    return [line for n, line in enumerate(lines) if n not in edges]
