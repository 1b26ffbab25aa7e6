"""How many postings one reply may hold."""

from monitor.model import SourceError

MAX_ENTRIES = 50_000  # more than the largest reply has room for, unless they are a few words each


def check_entries(count: int) -> None:
    if count > MAX_ENTRIES:
        raise SourceError(f"the reply has more than {MAX_ENTRIES:,} entries; ask the site for fewer at a time")
