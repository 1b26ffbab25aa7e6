"""A board's replies: its listing, one job's details, and its ways of saying that there is no such board."""

import re
from typing import Any
from urllib.parse import urlsplit

import msgspec
from lxml import etree
from msgspec.structs import replace

from monitor.model import Context, Document, Posting, Reading, Request, Source, SourceError
from monitor.read.api.paging import Progress, turn
from monitor.read.api.paths import load, search
from monitor.read.api.rows import entries, posting, postings
from monitor.read.boards.addresses import BOARDS, Tenant, id_on, listing_request, tenant_at
from monitor.read.boards.board import Board
from monitor.read.boards.embeds import embedded_board
from monitor.read.html import Element, decode
from monitor.read.values import line
from monitor.read.xml import repair


def read_board(document: Document, source: Source, context: Context) -> Reading:
    asked = document.request.url if document.request else document.url
    data = _data(document)
    tenant = tenant_at(asked) or _by_shape(data, asked)
    rows = search(tenant.board.items, data) if tenant else None
    if tenant is None or not isinstance(rows, list):
        return _elsewhere(document, source, tenant)
    board = tenant.board
    if board.unknown_is_empty and not rows and not Progress.of(context).items:
        raise _no_such_board(tenant)
    company = line(search(board.company, data)) if board.company else None
    found = entries(rows, {field: _filled(path, tenant) for field, path in board.fields.items()})
    if rows and not found and context.page == 1:
        raise SourceError(f'{board.name} sent jobs in a form that is not known; try kind = "json"')
    read, row_hashes = postings(found, document.url, context, source.timezone, jobs=True)
    following, partial, progress = turn(board.paging, document, data, len(rows), row_hashes, context)
    capped = progress.total == board.capped_at
    notes = [f"Read through {board.name}'s public listing."]
    if capped:
        notes.append(f"It shows at most {board.capped_at} jobs, so none will close. Narrow the search in the URL.")
    return Reading(
        kind="board",
        title=company,
        postings=tuple(_identified(replace(job, company=job.company or company), board) for job in read),
        row_hashes=row_hashes,
        next=following,
        partial=partial or capped,
        learned=msgspec.json.encode(replace(progress, items=board.items)),
        notes=tuple(notes) if context.explain else (),
    )


def read_detail(document: Document, now: float) -> Posting | None:
    """The job in a board's detail reply; None for any other document."""
    data = _data(document) if document.body.lstrip()[:1] == b"{" else None
    for board in BOARDS:
        if board.detail and (found := entries([search(board.detail, data)], board.detail_fields)):
            return _identified(posting(found[0], document.url, now, None, job=True), board)
    return None


def explain_failure(request: Request, error: SourceError) -> SourceError:
    """The error for a failed listing request, in the board's terms where its status has a known meaning."""
    tenant = tenant_at(request.url)
    return _no_such_board(tenant, error.status) if tenant and error.status in tenant.board.unknown_statuses else error


def _no_such_board(tenant: Tenant, status: int | None = None) -> SourceError:
    name = "/".join(tenant.parts[part] for part in ("name", "site") if part in tenant.parts)
    answer = f" (HTTP {status})" if status else ""
    message = f"no such board: {tenant.board.name} does not know {name!r}{answer}; {tenant.board.unknown_hint}"
    return SourceError(message, status=status)


def _elsewhere(document: Document, source: Source, tenant: Tenant | None) -> Reading:
    """The way to the listing from a document that is not one, or the reason why there is none."""
    if tenant is None:
        if instead := listing_request(document.url, source) or embedded_board(document, source):
            return Reading(kind="board", instead=instead)
        names = ", ".join(dict.fromkeys(board.name for board in BOARDS))
        raise SourceError(f'no job board was found here; try kind = "list". The known boards are {names}')
    listing = tenant.request(source)
    if listing is None:
        raise SourceError(f'{tenant.board.name}\'s API forbids robots; set kind = "list", or robots = false')
    if urlsplit(listing.url)[1:3] != urlsplit(tenant.url)[1:3]:
        return Reading(kind="board", instead=listing)
    # An unknown name is redirected to the vendor's home page.
    if re.fullmatch(rf"(?:www\.)?{tenant.board.name}\.\w+", urlsplit(document.url).hostname or "", re.I):
        raise _no_such_board(tenant)
    raise SourceError(
        f"{tenant.board.name} sent something other than its list of jobs; it may be down, or the board may have moved",
        transient=True,
    )


def _by_shape(data: Any, url: str) -> Tenant | None:
    """The board behind a custom domain."""
    lists = [(board, rows) for board in BOARDS if isinstance(rows := search(board.items, data), list)]
    signed = (board for board, rows in lists if any(isinstance(row, dict) and board.signature in row for row in rows))
    board = next(signed, None) or next((board for board, rows in lists if not rows), None)
    path = re.search(r"/(?:cxs|boards|companies)/(?P<name>[^/]+)/(?P<site>[^/?]+)", url)
    return Tenant(board, path.groupdict() if path else {}, url) if board else None


def _filled(path: str, tenant: Tenant) -> str:
    """A field's path with the employer's name in it, or one that finds nothing if the name is not known."""
    for part, value in tenant.parts.items():
        path = path.replace(f"<{part}>", value)
    return "`null`" if re.search(r"<\w+>", path) else path


def _identified(job: Posting, board: Board) -> Posting:
    found = id_on(board, job.url or "")
    if not found and job.guid and re.compile(board.job_url).groups == 1:  # with two, ids are per employer
        found = f"{board.name}:{job.guid}".lower()
    return replace(job, board_id=found, guid=job.guid or found or job.url, full=job.full and not board.page_says_more)


def _data(document: Document) -> Any:
    """The reply as JSON data, whether it came as JSON or as XML; None if it is neither."""
    try:
        if document.body.lstrip(b"\xef\xbb\xbf \t\r\n")[:1] != b"<":
            return load(document)
        root = etree.fromstring(
            repair(decode(document)).lstrip().encode(), etree.XMLParser(encoding="utf-8", resolve_entities=False)
        )
    except (SourceError, etree.XMLSyntaxError):
        return None
    return {root.tag: _xml_value(root)}


def _xml_value(element: Element) -> Any:
    children: dict[str, list[Any]] = {}
    for child in element.iterchildren("*"):
        children.setdefault(str(child.tag).rpartition("}")[2], []).append(_xml_value(child))
    return {tag: each[0] if len(each) == 1 else each for tag, each in children.items()} or (element.text or "").strip()
