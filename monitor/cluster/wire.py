"""A result on its way from a worker to the planner. It travels without its source, which holds secrets."""

import time
from dataclasses import dataclass
from dataclasses import replace as amended

from msgspec import Struct, msgpack
from msgspec.structs import replace

from monitor.check.details import Details
from monitor.check.source import Check
from monitor.commit.writer import Result
from monitor.model import Held, Posting, Source, SourceError
from monitor.store import detail_tasks, sources
from monitor.store.database import Database
from monitor.store.postgres.tickets import Ticket
from monitor.text import scrub

_NO_SOURCE = Source(url="")


@dataclass(frozen=True)
class _Details(Details):
    page: Posting  # msgspec cannot decode "a posting or an error"


class _Answer(Struct):
    check: Check | None = None
    details: _Details | None = None
    unread: SourceError | None = None  # in place of the details' page


def failure(db: Database, ticket: Ticket, message: str, source: Source = _NO_SOURCE) -> Result | None:
    """For a ticket that gave no result. As a failure, it is shown to the user, and not tried again at once."""
    error = SourceError(message, transient=True)
    if ticket.task == "check":
        return Check(source=source, was=sources.standing(db, ticket.subject), time=time.time(), error=error)
    detail_task = detail_tasks.get(db, ticket.subject)
    return Details(source, detail_task, error, time.time()) if detail_task else None


def encode(result: Result | None) -> bytes:
    def plain(value: object) -> object:
        if isinstance(value, SourceError):
            return isinstance(value, Held), scrub(str(value), secrets), value.status, value.transient, value.retry_at
        if isinstance(value, str):  # lxml has a kind of its own
            return str(value)
        raise NotImplementedError(type(value))

    answer, secrets = _Answer(), result.source.secrets if result else ()
    if isinstance(result, Check):
        answer.check = amended(
            result,
            source=_NO_SOURCE,
            was=replace(result.was, quiet=int(result.was.quiet)),
            diff=result.diff and scrub(result.diff, secrets),
            changed_text=scrub(result.changed_text, secrets),
        )
    elif result:
        page = result.page
        if isinstance(page, SourceError):
            answer.unread, page = page, Posting(title="")
        answer.details = amended(_Details(**vars(result)), source=_NO_SOURCE, page=page)
    return msgpack.encode(answer, enc_hook=plain)


def _error(kind: type, fields: tuple[bool, str, int | None, bool, float | None]) -> SourceError:
    held, message, status, transient, retry_at = fields
    return (Held if held else SourceError)(message, status=status, transient=transient, retry_at=retry_at)


_decode = msgpack.Decoder(_Answer, dec_hook=_error).decode


def decode(data: bytes, source: Source) -> Result | None:
    answer = _decode(data)
    if answer.check:
        return amended(answer.check, source=source)
    if answer.details:
        return amended(Details(**vars(answer.details)), source=source, page=answer.unread or answer.details.page)
    return None
