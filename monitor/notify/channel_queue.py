"""One channel's deliveries under way. Only the courier's thread touches a Lane; each try has a thread of its own."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from math import inf
from sys import maxsize

from msgspec.structs import replace

from monitor.config import Channel
from monitor.model import MINUTE, Event
from monitor.notify import timing
from monitor.notify.health import FAILURES
from monitor.notify.outcome import Outcome, Sender
from monitor.notify.routing import CONSOLE
from monitor.notify.timing import Batch, SendContext
from monitor.notify.wording import HEALTH
from monitor.store import outbox
from monitor.store.database import Database
from monitor.store.outbox import ChannelStatus, OutboxSummary

log = logging.getLogger(__name__)

BATCH = 100  # deliveries read at a time, so that a new alert never waits behind a long backlog
DEADLINE = 30.0  # seconds for one try, against a server that drips its answer
PATIENCE = 2.0  # a webhook's alerts go in order, unless one takes longer than this
OVERLAP = 4  # slow tries at once, to one webhook
SLOW = 4.0  # a failure that took this long was a hang; each further try would cost as much
REST = MINUTE  # for a channel that hung several times in a row


class Attempt:
    """One message on its way. A thread that hangs is left behind, and holds up neither the others nor our exit."""

    def __init__(self, batch: Batch, events: Sequence[Event], send: Sender, done: Callable[[], None]) -> None:
        self.batch = batch
        self.outcome: Outcome | None = None
        self._began = time.monotonic()

        def work() -> None:
            self.outcome = send(events)
            done()

        threading.Thread(target=work, name="send", daemon=True).start()

    @property
    def age(self) -> float:
        return time.monotonic() - self._began


class ChannelQueue:
    def __init__(self, channel: Channel, status: ChannelStatus, send: Sender) -> None:
        self.channel, self.status, self.send = channel, status, send
        self.queue: deque[Batch] = deque()
        self.attempts: list[Attempt] = []
        self.failed: set[int] = set()  # since the last `finish`, which tries each only once
        self._hangs = 0
        self._rest_until = 0.0

    def _save(self, db: Database, status: ChannelStatus) -> None:
        outbox.save_status(db, status)
        self.status = status

    def _has_room(self) -> bool:
        if not self.channel.webhook:
            return not self.attempts
        return len(self.attempts) < OVERLAP and all(attempt.age > PATIENCE for attempt in self.attempts)

    def _messages(self, db: Database, skipped: set[int], context: SendContext) -> list[Batch]:
        pending = [delivery for delivery in outbox.pending(db, self.channel.key) if delivery.id not in skipped]
        notices = [delivery for delivery in pending if delivery.type in HEALTH]
        if notices and not self.channel.digest:
            troubles = outbox.troubles(db, context.now - timing.ONSET)
            if timing.notices_wait(notices, self.status, troubles, context):
                pending = [delivery for delivery in pending if delivery.type not in HEALTH]
        return timing.batches(self.channel, pending, context)

    def _singles(self, db: Database, skipped: set[int], context: SendContext) -> list[Batch]:
        now = context.now
        limit = maxsize if self.channel.digest else BATCH + len(skipped)
        due = outbox.due(db, self.channel.key, inf if context.everything else now, limit)
        due = [delivery for delivery in due if delivery.id not in skipped]
        if not any(timing.release(self.channel, delivery.queued, now) <= now for delivery in due):
            return []
        if self.channel is CONSOLE:
            return [due]
        return [[delivery] for delivery in sorted(due, key=lambda delivery: delivery.tries)]

    def refill(self, db: Database, summary: OutboxSummary, context: SendContext) -> None:
        """Read from the outbox what should go now, unless the queue has work already."""
        now = context.now
        if self.queue or not self._has_room() or time.monotonic() < self._rest_until:
            return
        if (set_back := self.status.tried - now) > 0:  # the clock was; a Retry-After must not grow by as much
            self._save(db, replace(self.status, tried=now, held_until=self.status.held_until - set_back))
        opens = max(self.status.held_until, timing.release(self.channel, summary.oldest, now))
        if max(opens, 0 if context.everything else summary.due) > now:
            return
        skipped = {delivery.id for attempt in self.attempts for delivery in attempt.batch}
        skipped |= self.failed if context.finishing else set()
        if batches := (self._messages if self.channel.url else self._singles)(db, skipped, context):
            # A write comes first: what cannot be marked as sent would be sent again by every run.
            self._save(db, replace(self.status, tried=now))
            self.queue.extend(batches)

    def launch(self, db: Database, done: Callable[[], None]) -> None:
        while self.queue and self._has_room():
            events = outbox.alerts(db, [delivery.event_id for delivery in self.queue[0]])
            outbox.drop(db, [delivery.id for delivery in self.queue[0] if delivery.event_id not in events])
            if batch := [delivery for delivery in self.queue.popleft() if delivery.event_id in events]:
                alerts = [replace(events[d.event_id], reason=d.reason or events[d.event_id].reason) for d in batch]
                self.attempts.append(Attempt(batch, alerts, self.send, done))

    def settle(self, db: Database, now: float) -> None:
        """Record the tries that have ended. If the store fails they stay here, and so are not sent again."""
        for attempt in list(self.attempts):
            if not attempt.outcome and attempt.age > (inf if self.channel is CONSOLE else DEADLINE):
                attempt.outcome = Outcome(error=f"no answer in {DEADLINE:.0f} seconds")
            if outcome := attempt.outcome:
                (self._taken if outcome.taken else self._failed)(db, attempt, outcome, now)
                self.attempts.remove(attempt)

    def _taken(self, db: Database, attempt: Attempt, outcome: Outcome, now: float) -> None:
        sent, rest = attempt.batch[: outcome.taken], attempt.batch[outcome.taken :]
        status = replace(self.status, failures=0, failing_since=None, error=None)
        if notices := sum(delivery.type in HEALTH for delivery in sent):
            status = replace(status, notices=timing.recent_notices(status, now) + notices, notices_time=now)
        with db.atomic():
            for delivery in sent:
                outbox.record(db, replace(delivery, state="sent", tries=delivery.tries + 1, time=now, error=None))
            if self.status.failures >= FAILURES:
                outbox.hasten(db, status.key)
            outbox.save_status(db, status)
        self.status, self._hangs = status, 0
        self.failed -= {delivery.id for delivery in sent}
        if rest:
            self.queue.appendleft(rest)

    def _failed(self, db: Database, attempt: Attempt, outcome: Outcome, now: float) -> None:
        status = replace(
            self.status,
            failures=self.status.failures + 1,
            failing_since=min(self.status.failing_since or now, now),
            error=outcome.error,
            held_until=max(self.status.held_until, now + outcome.retry_after if outcome.retry_after else 0),
        )
        with db.atomic():
            for delivery in attempt.batch:
                tried = replace(delivery, tries=delivery.tries + 1, time=now, error=outcome.error)
                due = now + timing.back_off(tried.tries)
                outbox.record(db, replace(tried, state="parked" if outcome.refused else "pending", due=due))
            outbox.save_status(db, status)
        if outcome.error != self.status.error or not self.failed:
            fate = "is parked in `monitor outbox`" if outcome.refused else "will be tried again"
            log.warning("cannot deliver to %s (%s); the alert %s", status.label, outcome.error, fate)
        self.status = status
        self.failed |= {delivery.id for delivery in attempt.batch}
        self._hangs = self._hangs + 1 if attempt.age >= SLOW else 0
        if self._hangs >= FAILURES:
            self._rest_until = time.monotonic() + REST
        if self._hangs >= FAILURES or outcome.retry_after:
            self.queue.clear()
