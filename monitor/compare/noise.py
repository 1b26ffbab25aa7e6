"""Text that changes by itself: counters, relative times and clocks."""

import re

_NOISE = re.compile(r"\d+ (?:second|minute|hour|day|week|month|year)s? ago|\d[\d,.]* (?:views|comments|likes)", re.I)


def calm(text: str) -> str:
    """The text with what changes by itself masked."""
    return _NOISE.sub("\ufffc", text)
