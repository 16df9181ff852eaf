"""A store for computed values that is bounded in bytes and safe to share between threads."""

import threading
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from types import FunctionType
from typing import Any, TypeVar

import numpy as np
from cachetools import LRUCache

T = TypeVar("T")
_MISSING = object()


def size_of(value: Any, seen: set[int] | None = None) -> int:
    """Roughly the bytes that a value holds: its arrays, however nested, and a little more."""
    seen = set() if seen is None else seen
    if isinstance(value, np.ndarray) and isinstance(value.base, np.ndarray):
        value = value.base
    if id(value) in seen or isinstance(value, type):
        return 0
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        return 128 + value.nbytes
    return 48 + sum(size_of(item, seen) for item in _contents(value))


def _contents(value: Any) -> Iterable[Any]:
    if isinstance(value, FunctionType):
        return [cell.cell_contents for cell in value.__closure__ or ()]
    if isinstance(value, tuple | list):
        return value
    return value.values() if isinstance(value, dict) else getattr(value, "__dict__", {}).values()


class Cache:
    """Forgets what was used longest ago. A value larger than the whole cache is not kept."""

    def __init__(self, max_bytes: int) -> None:
        self._values: LRUCache = LRUCache(max_bytes, lambda value: 1024 + size_of(value))
        self._lock = threading.Lock()

    @property
    def bytes(self) -> int:
        return int(self._values.currsize)

    def __contains__(self, key: Hashable) -> bool:
        with self._lock:
            return key in self._values

    def clear(self) -> None:
        with self._lock:
            self._values.clear()

    def peek(self, key: Hashable, default: Any) -> Any:
        with self._lock:
            return self._values.get(key, default)

    def put(self, key: Hashable, value: T) -> T:
        with self._lock, suppress(ValueError):  # too large to keep
            self._values[key] = value
        return value

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        value = self.peek(key, _MISSING)
        return self.put(key, compute()) if value is _MISSING else value
