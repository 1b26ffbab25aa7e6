"""How the store fails."""

from monitor.model import MonitorError


class StoreError(MonitorError):
    """The database is locked, full, damaged or out of reach. The failed transaction changed nothing."""


class Damaged(StoreError):
    """The database is damaged: no wait will mend it, and further writes may spread the damage."""
