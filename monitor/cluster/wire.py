"""A result on its way from a worker to the planner. It travels without its source, which holds secrets."""

from dataclasses import dataclass
from dataclasses import replace as amended

from msgspec import Struct, msgpack
from msgspec.structs import replace

from monitor.check.details import Details
from monitor.check.source import Check
from monitor.commit.writer import Result
from monitor.model import Held, Posting, Source, SourceError
from monitor.text import scrub

NO_SOURCE = Source(url="")


@dataclass(frozen=True)
class _Details(Details):
    page: Posting  # msgspec cannot decode "a posting or an error"


class _Answer(Struct):
    check: Check | None = None
    details: _Details | None = None
    unread: SourceError | None = None  # in place of the details' page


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
            source=NO_SOURCE,
            was=replace(result.was, quiet=int(result.was.quiet)),
            diff=result.diff and scrub(result.diff, secrets),
            changed_text=scrub(result.changed_text, secrets),
        )
    elif result:
        page = result.page
        if isinstance(page, SourceError):
            answer.unread, page = page, Posting(title="")
        answer.details = amended(_Details(**vars(result)), source=NO_SOURCE, page=page)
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
