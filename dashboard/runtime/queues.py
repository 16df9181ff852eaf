"""Worker threads for each kind of work, so that a quick answer never waits behind a slow one.

A queue of its own is not enough for that, because Python's threads take turns on one lock. So
slower fits also pause while any page is being answered.
"""

import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from time import monotonic
from typing import TypeVar

from facecore.resources import pausing

T = TypeVar("T")

WORKERS = {"quick": 2, "medium": 1, "slow": 1, "timing": 2, "sets": 1, "photos": 2, "reports": 1}
QUICK, MEDIUM = 0.15, 1.5  # the most estimated seconds for those queues
PAUSE, TURN = 0.4, 0.1  # after so long a pause, a fit has a turn however busy the server is

# On Windows fits are timed by the wall clock, and a pause would count against them.
_PATIENT = () if sys.platform == "win32" else ("medium", "slow")
_QUEUES = {name: ThreadPoolExecutor(workers, name) for name, workers in WORKERS.items()}
_answering: set[int] = set()  # threads
_changed = threading.Condition()
_worker = threading.local()

closing = threading.Event()  # Set it to end the fits under way, which Python waits for as it exits.


def queue_for(seconds: float) -> str:
    if seconds < QUICK:
        return "quick"
    return "medium" if seconds < MEDIUM else "slow"


def submit(work: Callable[[], T], queue: str) -> Future[T]:
    def pause() -> None:
        if closing.is_set():
            raise CancelledError
        if queue in _PATIENT:
            _give_way()

    def with_pauses() -> T:
        with pausing(pause):
            return work()

    return _QUEUES[queue].submit(with_pauses)


@contextmanager
def answering(urgent: bool = True) -> Iterator[None]:
    """Say whether slower fits should pause for what this thread does inside."""
    before = threading.get_ident() in _answering
    _mark(urgent)
    try:
        yield
    finally:
        _mark(before)


def _mark(urgent: bool) -> None:
    with _changed:
        if urgent:
            _answering.add(threading.get_ident())
        else:
            _answering.discard(threading.get_ident())
            _changed.notify_all()


def _give_way() -> None:
    if _answering and monotonic() > getattr(_worker, "turn_ends", 0):
        with _changed:
            if not _changed.wait_for(lambda: not _answering, PAUSE):
                _worker.turn_ends = monotonic() + TURN
