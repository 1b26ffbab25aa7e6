"""Choosing patterns by the words in a text. Finding a word costs a fraction of trying a pattern."""

from collections.abc import Iterable
from typing import Generic, TypeVar

T = TypeVar("T")

_TO_WORDS = bytes(byte if bytes([byte]).isalpha() else ord(" ") for byte in range(256)).lower()


class Cues(Generic[T]):
    """Things that each apply only to a text that holds one of their cues, which are given with spaces between.

    A cue of ASCII letters must be a whole word. Any other may stand anywhere, and has "_" for a space.
    """

    def __init__(self, cued: Iterable[tuple[str, T]]) -> None:
        self._things: list[T] = []
        self._words: dict[bytes, list[int]] = {}
        self._signs: list[tuple[str, int]] = []
        self._foreign: dict[str, list[tuple[str, int]]] = {}  # by their first character outside ASCII
        for n, (cues, thing) in enumerate(cued):
            self._things.append(thing)
            for cue in cues.split():
                if not cue.isascii():
                    self._foreign.setdefault(next(c for c in cue if not c.isascii()), []).append((cue, n))
                elif cue.isalpha():
                    self._words.setdefault(cue.encode(), []).append(n)
                else:
                    self._signs.append((cue.replace("_", " "), n))
        self._known = frozenset(self._words)

    def of(self, text: str) -> list[T]:
        """The things that may apply to the text, in the order given."""
        text = text.lower()
        words = self._known.intersection(text.encode(errors="replace").translate(_TO_WORDS).split())
        found = {n for word in words for n in self._words[word]}
        found.update([n for cue, n in self._signs if cue in text])
        if not text.isascii():
            firsts = self._foreign.keys() & set(text)
            found.update([n for first in firsts for cue, n in self._foreign[first] if cue in text])
        return [self._things[n] for n in sorted(found)]
