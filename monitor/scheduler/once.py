"""One pass, for cron: check what is due, deliver what is pending, and end."""

import threading
import time
from collections.abc import Callable

from monitor.check.source import Check
from monitor.model import MonitorError
from monitor.scheduler import housekeeping
from monitor.scheduler.lock import RunLock
from monitor.scheduler.runner import Runner
from monitor.store import kv, sources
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
        period = max(0.0, now - float(kv.load(db, "last run") or now))
        with db.atomic():
            kv.save(db, {"last run": b"%f" % now})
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
            runner.dispatcher.finish(everything, stop)
            if housekeeping.housekeeping(db, runner.config, time.time(), last=True):
                runner.dispatcher.finish(False, stop)
            if trouble:
                raise MonitorError(f"some checks were not done: {trouble}")
            runner.dispatcher.heartbeat()
