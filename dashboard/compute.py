"""The sets on offer, the caches that visitors share, and the queues that bound real work."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

import streamlit as st

from dashboard import server
from dashboard.text import duration
from dashboard.visitor import visitor
from facecore import Experiment, FaceSet, InputError, Runner, load_faces
from facecore.evaluation.cache import Cache
from facecore.evaluation.estimate import Estimate
from facecore.experiment import DataSet

T = TypeVar("T")

QUICK = 0.5  # estimated seconds

# Only what derives from ORL or --data enters these.
WORK = Cache((400 if server.launch.data else 100) * server.MB)
VERDICTS = Cache(30 * server.MB)

# Long work has a queue of its own, so that it never holds up a quick answer.
_quick, _slow = ThreadPoolExecutor(2, "quick"), ThreadPoolExecutor(1, "slow")


def shared_sets() -> dict[str, FaceSet]:
    given = server.launch.data
    return {"orl": load_faces("orl")} | ({given.digest: given} if given else {})


def sets() -> dict[str, FaceSet]:
    return shared_sets() | visitor().sets


def on_set(experiment: Experiment, key: str) -> Experiment:
    return experiment.model_copy(update={"data": DataSet(id=key, name=sets()[key].name[:300])})


def runner(experiment: Experiment) -> Runner:
    key, own = experiment.data.id, visitor()
    if key in own.sets:
        return Runner(own.sets[key], own.work, own.verdicts)
    return Runner(shared_sets()[key], WORK, VERDICTS)


def check_affordable(needs: Estimate) -> None:
    limits = visitor().limits
    advice = "Use fewer splits or settings, smaller images or a simpler method."
    for what, amount, limit, show in (
        ("One fit would need", needs.memory, limits.fit_memory, _megabytes),
        ("One fit would take", needs.longest, limits.fit_seconds, duration),
        ("This would take", needs.seconds, limits.seconds, duration),
        ("The results would need", needs.results, limits.results, _megabytes),
    ):
        if amount > limit:
            raise InputError(
                f"{what} about {show(amount)}, and the limit here is {show(limit)}. {advice}"
            )


def _megabytes(count: float) -> str:
    return f"{count / server.MB:,.0f} MB"


def queued(work: Callable[[], T], seconds: float, waiting: Callable[[], None] = lambda: None) -> T:
    """Do `work` when its turn comes. If the visitor moves on first, it leaves the queue."""
    future = (_quick if seconds < QUICK else _slow).submit(work)
    try:
        while not wait([future], 0.2).done:
            st.session_state.get("visitor")  # where Streamlit stops a run that is out of date
            waiting()
        return future.result()
    finally:
        future.cancel()
