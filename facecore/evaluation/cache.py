"""A store for computed values that is bounded in bytes and safe to share between threads."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np
from cachetools import LRUCache

T = TypeVar("T")


def size_of(value: Any) -> int:
    """Roughly the bytes that a value holds: its arrays, however nested, and a little for the rest."""
    if isinstance(value, np.ndarray):
        return 128 + max(value.nbytes, getattr(value.base, "nbytes", 0))
    if isinstance(value, dict):
        return size_of(tuple(value.values()))
    if isinstance(value, tuple | list):
        return 64 + sum(map(size_of, value))
    return size_of(vars(value)) if hasattr(value, "__dict__") else 32


class Cache:
    """Forgets what was used longest ago. A value larger than the whole cache is not kept."""

    def __init__(self, max_bytes: int) -> None:
        self._values: LRUCache = LRUCache(max_bytes, lambda value: 1024 + size_of(value))
        self._lock = threading.Lock()

    def __contains__(self, key: Hashable) -> bool:
        with self._lock:
            return key in self._values

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._lock:
            if key in self._values:
                return self._values[key]
        value = compute()
        with self._lock:
            if self._values.getsizeof(value) <= self._values.maxsize:
                self._values[key] = value
        return value
