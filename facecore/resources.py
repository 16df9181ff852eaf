"""What a fit may use of the machine: one thread, and any time and memory that its caller allows."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ContextDecorator, contextmanager
from contextvars import ContextVar
from functools import cache
from math import inf
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from facecore.errors import InputError

T = TypeVar("T")

# The thread's own time does not count waiting for other visitors, but on Windows it is too coarse.
clock = time.perf_counter if sys.platform == "win32" else time.thread_time

ADVICE = "Use fewer splits or settings, smaller images or a simpler method."
_allowed: ContextVar[tuple[float, float]] = ContextVar("allowed", default=(inf, inf))
_pause: ContextVar[Callable[[], None]] = ContextVar("pause", default=lambda: None)


class OutOfTime(InputError):
    """Work ran past the time that was allowed for it."""


def timed(function: Callable[..., T], *args: Any) -> tuple[T, float]:
    start = clock()
    return function(*args), clock() - start


@contextmanager
def allowing(seconds: float = inf, memory: float = inf) -> Iterator[None]:
    """Make `check_limits` stop the work inside after that time, or before so many bytes."""
    deadline, most = _allowed.get()
    token = _allowed.set((min(deadline, clock() + seconds), min(most, memory)))
    try:
        yield
    finally:
        _allowed.reset(token)


@contextmanager
def pausing(pause: Callable[[], None]) -> Iterator[None]:
    """Make `check_limits` call that, so that a server can let more urgent work go first."""
    token = _pause.set(pause)
    try:
        yield
    finally:
        _pause.reset(token)


def check_limits(needed: float = 0) -> None:
    """Call this in each round of a long loop, and with its bytes before a very large array."""
    _pause.get()()
    deadline, most = _allowed.get()
    if needed > most:
        raise InputError(
            f"One fit would need about {needed / 1e6:,.0f} MB, and the limit here is "
            f"{most / 1e6:,.0f} MB. {ADVICE}"
        )
    if clock() > deadline:
        raise OutOfTime(f"One fit ran past the time limit here, and was stopped. {ADVICE}")


def working_memory(train: int, row: np.ndarray) -> int:
    """About the bytes that a stage needs to learn from so many rows like this one.

    That is the rows, three float32 copies of them, and their scatter or Gram matrix.
    """
    return train * (row.nbytes + 12 * row.size + 16 * min(train, row.size))


class _OneThread(ContextDecorator):
    """Holds BLAS to one thread while any of ours is at work, and then gives it back as it was.

    More threads add in another order, and a network trained on those sums ends up elsewhere. With
    one, a script and the app give the same numbers.
    """

    def __init__(self) -> None:
        self._lock, self._users = threading.Lock(), 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit = _libraries().limit(limits=1, user_api="blas")
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.restore_original_limits()


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


one_thread = _OneThread()
