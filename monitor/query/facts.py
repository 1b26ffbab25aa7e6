"""What a query can ask of a posting beside its words. `match` tests these, and the search index holds them.

They follow from stored fields alone and from no bundled table, so newer tables leave the index true.
"""

from datetime import date

from monitor.model import Posting
from monitor.places.gazetteer import is_region, lineage
from monitor.rates import PERIODS_A_YEAR

_REMOTE = {True: "remote", False: "onsite", None: "mayberemote"}


def facts(posting: Posting) -> list[str]:
    """Names in lower case. A place gives "at" and its id, and "in" and the id of each place that holds it."""
    found = [_REMOTE[posting.remote]]
    if posting.salary_min or posting.salary_max:
        found.append("salary")
    if not yearly_pay(posting):
        found.append("unstated")
    elif not posting.euro_rate:
        found.append("unconverted")
    if posting.salary_currency and posting.salary_currency.isalpha():
        found.append(f"paid{posting.salary_currency.lower()}")
    if posting.deadline:
        found.append("deadline")
    if posting.attachments:
        found.append("attachment")
    if posting.places:
        ids = [place.lower() for place in posting.places if not is_region(place)]
        found += ["placed", *(f"at{place.lower()}" for place in posting.places)]
        found += dict.fromkeys(f"in{around}" for place in ids for around in lineage(place))
    return found


def measures(posting: Posting) -> dict[str, float]:
    """The numbers that can be compared."""
    found = {}
    if pay := yearly_pay(posting):
        found["low"], found["high"] = pay
        if posting.euro_rate:
            found["eurolow"], found["eurohigh"] = (in_euros(amount, posting.euro_rate) for amount in pay)
    if posting.deadline:
        found["day"] = date.fromisoformat(posting.deadline[:10]).toordinal()
    return found


def yearly_pay(posting: Posting) -> tuple[float, float] | None:
    """The bottom and top of a year's full-time pay, or None if the amount or its period is unstated."""
    amounts = [amount for amount in (posting.salary_min, posting.salary_max) if amount]
    if not amounts or not posting.salary_period:
        return None
    periods = PERIODS_A_YEAR[posting.salary_period]
    return min(amounts) * periods, max(amounts) * periods


def in_euros(amount: float, per_euro: float) -> float:
    """To the nearest 64: rates are no more exact than that, and a round binary number takes few terms to index."""
    return round(min(amount / per_euro, 1e15) / 64) * 64
