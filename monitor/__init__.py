"""An incremental news and job monitor. docs/export.md describes the names below."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from monitor.api import Monitor
    from monitor.model import Event, MonitorError, Posting, UsageError
    from monitor.store.search import Found

__all__ = ["Event", "Found", "Monitor", "MonitorError", "Posting", "UsageError"]

_HOMES = {"Monitor": "monitor.api", "Found": "monitor.store.search"}


def __getattr__(name: str) -> object:
    """Every command imports this package, so it loads nothing until a name is asked for."""
    if name not in __all__:
        raise AttributeError(f"module 'monitor' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(_HOMES.get(name, "monitor.model")), name)
