"""A result on its way from a worker to the scheduler. It travels without its source, which holds secrets."""

from dataclasses import dataclass
from dataclasses import replace as amended

from msgspec import Struct, msgpack
from msgspec.structs import replace

from monitor.check.details import Details
from monitor.check.source import Check
from monitor.commit.writer import Result
from monitor.fetch import Disallowed
from monitor.model import Held, Posting, Source, SourceError
from monitor.scrubbing import seal, unseal

NO_SOURCE = Source(url="")
_ERRORS = (Held, Disallowed, SourceError)  # those that the writer tells apart


@dataclass(frozen=True)
class _WireDetails(Details):
    page: Posting  # msgspec cannot decode "a posting or an error"


class _Answer(Struct):
    check: Check | None = None
    details: _WireDetails | None = None
    unread: SourceError | None = None  # in place of the details' page


def encode(result: Result | None) -> bytes:
    answer = _Answer()
    if isinstance(result, Check):
        answer.check = amended(result, source=NO_SOURCE, was=replace(result.was, quiet=int(result.was.quiet)))
    elif result:
        page = result.page
        if isinstance(page, SourceError):
            answer.unread, page = page, Posting(title="")
        answer.details = amended(_WireDetails(**vars(result)), source=NO_SOURCE, page=page)
    return seal(msgpack.encode(answer, enc_hook=_plain), result.source.secrets if result else ())


def _plain(value: object) -> object:
    if isinstance(value, SourceError):
        kind = next(index for index, kind in enumerate(_ERRORS) if isinstance(value, kind))
        return kind, str(value), value.status, value.transient, value.retry_at
    if isinstance(value, str):  # lxml has a subclass of its own
        return str(value)
    raise NotImplementedError(type(value))


def _error(_: type, fields: tuple[int, str, int | None, bool, float | None]) -> SourceError:
    kind, message, status, transient, retry_at = fields
    return _ERRORS[kind](message, status=status, transient=transient, retry_at=retry_at)


_decode = msgpack.Decoder(_Answer, dec_hook=_error).decode


def decode(data: bytes, source: Source) -> Result | None:
    answer = _decode(unseal(data, source.secrets))
    if check := answer.check:
        # The stored state was sealed already, and must still compare equal to what the store holds.
        was = replace(check.was, state=check.was.state and seal(check.was.state, source.secrets))
        return amended(check, source=source, was=was)
    if answer.details:
        return amended(Details(**vars(answer.details)), source=source, page=answer.unread or answer.details.page)
    return None
