"""Letting threads import late, as checks and channels do."""

import threading
from functools import cache
from importlib import _bootstrap
from typing import Any


@cache
def import_in_turn() -> None:
    """Python locks each module apart. Two threads that enter a package by different modules can deadlock, and one of
    them then gets an error or a half-made module. This lock is taken only for a module that is not loaded yet.
    """
    lock, load = threading.RLock(), vars(_bootstrap)["_find_and_load"]

    def in_turn(*args: Any) -> Any:
        with lock:
            return load(*args)

    vars(_bootstrap)["_find_and_load"] = in_turn
