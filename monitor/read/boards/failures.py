"""What a board's refusal means, and what to try after it."""

from urllib.parse import urlsplit

from monitor.model import Request, Source, SourceError
from monitor.read.boards.addresses import tenant_at, tenant_of
from monitor.read.boards.tenant import Tenant


def explain_failure(request: Request, error: SourceError, has_worked: bool = False) -> SourceError:
    """The error for a failed listing request, in the board's terms where its status has a known meaning."""
    tenant = tenant_of(request) or tenant_at(request.url)
    if tenant is None or error.status is None:
        return error
    board, status = tenant.board, error.status
    redirected = bool(board.unknown_redirect) and 300 <= status < 400
    if status in board.doubtful_statuses and (has_worked or status not in board.unknown_statuses):
        message = f"{board.name} answered HTTP {status}, as it does during maintenance; it will be tried again"
        return SourceError(message, status=status, transient=True)
    return no_such_board(tenant, status) if redirected or status in board.unknown_statuses else error


def fallback_request(request: Request, error: SourceError, source: Source) -> Request | None:
    """The request for the board's other listing, if it has one that this failure of its first page calls for."""
    tenant = tenant_of(request)
    cause = "forbidden" if error.status == 403 else "too large" if "larger than" in str(error) else None
    if tenant and cause and cause == tenant.board.falls_back_on and request == tenant.request(source):
        return fallback(tenant, source)
    return None


def fallback(tenant: Tenant, source: Source) -> Request | None:
    other = tenant.board.fallback
    if other is None:
        return None
    return Tenant(other, tenant.parts | ({} if other.filters else {"query": ""})).request(source)


def no_such_board(tenant: Tenant, status: int | None = None) -> SourceError:
    parts, board = tenant.parts, tenant.board
    name = "/".join(parts[part] for part in ("name", "site") if parts.get(part))
    answer = f" (HTTP {status})" if status else ""
    return SourceError(
        f"no such board: {board.name} does not know {name or urlsplit(parts.get('origin', '')).netloc!r}{answer}; "
        + board.unknown_hint,
        status=status,
    )
