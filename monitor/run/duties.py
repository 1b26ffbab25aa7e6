"""Periodic work that is not a check. Each duty keeps its own time in the store, so cron runs share it with the loop."""

from monitor.config import Config
from monitor.store.database import Database


def housekeeping(db: Database, config: Config, now: float) -> None:
    """Do whichever duties are due."""
