"""Choosing patterns by the words in a text. Finding a word costs a fraction of trying a pattern."""

from collections.abc import Iterable
from typing import Generic, TypeVar

T = TypeVar("T")

_TO_WORDS = bytes(byte if bytes([byte]).isalpha() else ord(" ") for byte in range(256)).lower()


class Cues(Generic[T]):
    """Things that each apply only to a text that holds one of their cues, which are given with spaces between.

    A cue of ASCII letters must be a whole word. Any other may stand anywhere.
    """

    def __init__(self, cued: Iterable[tuple[str, T]]) -> None:
        self._things: list[T] = []
        self._words: dict[bytes, list[int]] = {}
        self._others: dict[str, list[int]] = {}
        for n, (cues, thing) in enumerate(cued):
            self._things.append(thing)
            for cue in cues.split():
                if cue.isascii() and cue.isalpha():
                    self._words.setdefault(cue.encode(), []).append(n)
                else:
                    self._others.setdefault(cue, []).append(n)
        self._signs = [cue for cue in self._others if cue.isascii()]

    def of(self, text: str) -> list[T]:
        """Those that may apply to the text, in the order given."""
        words = self._words.keys() & text.encode(errors="replace").translate(_TO_WORDS).split()
        lower, others = (text, self._signs) if text.isascii() else (text.lower(), self._others)
        found = [self._words[word] for word in words] + [self._others[cue] for cue in others if cue in lower]
        return [self._things[n] for n in sorted({n for numbers in found for n in numbers})] if found else []
