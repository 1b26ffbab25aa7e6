"""Word, Excel and PowerPoint files as lines of text: one for each paragraph, and one for each row of a table."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Literal

from monitor.model import SourceError
from monitor.text import one_line

OfficeFormat = Literal["docx", "xlsx", "pptx", "doc", "xls", "ppt"]

MAX_UNPACKED = 50_000_000  # bytes; a sheet takes eight times as much in memory
MAX_TEXT = 20_000_000  # characters; a small workbook can repeat one long cell without end
LONG_CELL = 50  # bytes; a shorter text takes little more room than the markup that repeats it

_SHARED_CELL = re.compile(rb"""\st=["']s["'][^<>]{0,200}>\s{0,99}<(?:\w{1,20}:)?v>(\d+)""")
_ZIP, _OLE = b"PK\3\4", b"\xd0\xcf\x11\xe0"
_PARTS: dict[str, OfficeFormat] = {"word/": "docx", "xl/": "xlsx", "ppt/": "pptx"}
_STREAMS: dict[str, OfficeFormat] = {"PowerPoint Document": "ppt", "WordDocument": "doc", "Workbook": "xls"}


def office_lines(body: bytes) -> list[str] | None:
    """An office file's lines, or None for any other file. One that is damaged, locked or too large is a SourceError."""
    error = None
    for form in _formats(body):  # an old file that embeds another has the streams of both
        try:
            return _lines(body, form)
        except SourceError as refusal:
            error = refusal
    if error:
        raise error
    return None


def archive_members(body: bytes) -> Iterator[bytes]:
    """The files in a zip archive; none if it is something else."""
    if archive := _archive(body):
        _check_size(archive)
        try:
            yield from (archive.read(member) for member in archive.infolist() if not member.is_dir())
        except Exception as error:  # each method of compression has errors of its own
            raise SourceError(f"the archive is damaged or locked with a password ({error})") from None


def _archive(body: bytes) -> zipfile.ZipFile | None:
    try:
        return zipfile.ZipFile(io.BytesIO(body)) if body.startswith(_ZIP) else None
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        if b"[Content_Types].xml" in body or b"_rels/.rels" in body:
            raise SourceError("the office file is damaged or cut off", transient=True) from None
        return None


def _check_size(archive: zipfile.ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
        raise SourceError(f"the file unpacks to more than the limit of {MAX_UNPACKED // 10**6} MB")


def _check_shared_text(archive: zipfile.ZipFile) -> None:
    """Refuse a workbook whose cells repeat a long text past the limit, before the repeats fill the memory."""
    names = archive.namelist()
    try:
        shared = b"".join(archive.read(name) for name in names if name.endswith("sharedStrings.xml"))
        texts = (re.sub(rb"<[^<>]*>", b"", item) for item in re.split(rb"</(?:\w+:)?si>|<(?:\w+:)?si/>", shared))
        sizes = {b"%d" % number: len(text) for number, text in enumerate(texts) if len(text) > LONG_CELL}
        sheets = (archive.read(name) for name in names if sizes and "/worksheets/" in name)
        size = sum(sizes.get(cell[1], 0) for sheet in sheets for cell in _SHARED_CELL.finditer(sheet))
    except Exception:  # the reader reports damage in its own words
        return
    if size > 3 * MAX_TEXT:  # a character may take three bytes
        raise SourceError(f"the xlsx file holds more than the limit of {MAX_TEXT:,} characters")


def _formats(body: bytes) -> list[OfficeFormat]:
    if body.startswith(_OLE):
        return [form for stream, form in _STREAMS.items() if stream.encode("utf-16-le") in body]
    archive = _archive(body)
    if archive is None or "[Content_Types].xml" not in archive.namelist():
        return []
    _check_size(archive)
    _check_shared_text(archive)
    return [form for part, form in _PARTS.items() if any(name.startswith(part) for name in archive.namelist())]


def _lines(body: bytes, form: OfficeFormat) -> list[str]:
    from office_oxide import Document, OfficeOxideError

    is_sheet = form in ("xlsx", "xls")
    try:
        with Document.from_bytes(body, form) as document:
            text = document.plain_text() if is_sheet else document.to_html()
    except OfficeOxideError as error:
        raise SourceError(f"the {form} file is damaged or locked with a password ({error})", transient=True) from None
    if len(text) > MAX_TEXT:
        raise SourceError(f"the {form} file holds more than the limit of {MAX_TEXT:,} characters")
    if is_sheet:
        return [line for row in text.split("\n") if (line := one_line(row.rstrip("\t").replace("\t", " | ")))]
    from monitor.documents.html import parse_text
    from monitor.read.layout import TextLayout

    layout = TextLayout()
    if (root := parse_text(text)) is not None:
        layout.add(root, apart=lambda _: False)
    return [line.text for line in layout.lines if line.text]
