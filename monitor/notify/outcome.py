"""What a sender is, and what it reports."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from monitor.model import Event


class Outcome(Struct, frozen=True):
    taken: int = 0  # how many alerts, from the first, the channel took
    error: str | None = None
    refused: bool = False  # sending the same again would get the same answer
    retry_after: float = 0.0  # seconds for which the channel asked to be left alone


Sender = Callable[[Sequence[Event]], Outcome]
