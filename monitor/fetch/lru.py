"""A cache of bounded size that threads share."""

import threading
from collections import OrderedDict
from typing import Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class LruCache(Generic[K, V]):
    def __init__(self, size: int) -> None:
        self._size = size
        self._items: OrderedDict[K, V] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: K) -> V | None:
        with self._lock:
            if key in self._items:
                self._items.move_to_end(key)
            return self._items.get(key)

    def put(self, key: K, value: V) -> V | None:
        """Keep a value, and return the one that had to make room for it."""
        with self._lock:
            replaced = self._items.pop(key, None)
            self._items[key] = value
            return self._items.popitem(last=False)[1] if len(self._items) > self._size else replaced

    def take(self, key: K) -> V | None:
        with self._lock:
            return self._items.pop(key, None)

    def take_all(self) -> list[V]:
        with self._lock:
            values = list(self._items.values())
            self._items.clear()
            return values
