"""One pass, for cron: check what is due, deliver what is pending, and end."""

import threading
import time
from collections.abc import Callable

from monitor.model import MonitorError
from monitor.run import duties
from monitor.run.check import Check
from monitor.run.lock import RunLock
from monitor.run.runner import Runner
from monitor.store import shared, sources
from monitor.store.database import explained


def run_once(
    runner: Runner,
    lock: RunLock,
    stop: threading.Event,
    *,
    everything: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> None:
    db, now = runner.db, time.time()
    with explained(db):
        # The next run is likely as far off as the last. What falls due sooner than half of that is nearer to this one.
        period = max(0.0, now - float(shared.load(db, "last run") or now))
        with db.atomic():
            shared.save(db, {"last run": b"%f" % now})
            sources.rewind(db, now)
        checks, errands = runner.due_checks(now, period / 2, everything), runner.due_errands(now, everything)
        runner.backlog.add(errands + checks)
        tried, done, trouble = {job.id for job in errands}, 0, None
        while runner.backlog and not stop.is_set():
            results = runner.work(wait=0.25)
            trouble = runner.hands.trouble or trouble
            if lock.lost():
                raise MonitorError("another run took over while the database was out of reach")
            if results:
                lock.beat()
            checked = [result for result in results if isinstance(result, Check)]
            done += len(checked)
            progress(done, len(checks))
            if any(result.eventful for result in checked):
                errands = [job for job in runner.due_errands(time.time()) if job.id not in tried]
                tried.update(job.id for job in errands)
                runner.backlog.add(errands)
        if not stop.is_set():
            runner.courier.finish(everything, stop)
            if duties.housekeeping(db, runner.config, time.time(), last=True):
                runner.courier.finish(False, stop)
            if trouble:
                raise MonitorError(f"some checks were not done: {trouble}")
            runner.courier.heartbeat()
