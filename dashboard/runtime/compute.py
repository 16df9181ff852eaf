"""The sets on offer, the caches that visitors share, and waiting for real work."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

import streamlit as st

from dashboard.runtime import server
from dashboard.runtime.queues import answering, submit
from dashboard.runtime.visitor import trim_caches, visitor
from dashboard.text import duration
from facecore import Experiment, FaceSet, InputError, Runner, load_faces
from facecore.evaluation.cache import Cache
from facecore.evaluation.estimate import Estimate
from facecore.experiment import DataSet
from facecore.resources import ADVICE

T = TypeVar("T")

QUICK = 0.5  # estimated seconds for which no progress is shown

# Only what derives from ORL or --data enters these.
WORK = Cache((400 if server.launch.data else 100) * server.MB)
VERDICTS = Cache((60 if server.launch.data else 25) * server.MB)


def shared_sets() -> dict[str, FaceSet]:
    given = server.launch.data
    return {"orl": load_faces("orl")} | ({given.digest: given} if given else {})


def sets() -> dict[str, FaceSet]:
    return shared_sets() | visitor().sets


def set_names() -> dict[str, str]:
    """A label of its own for each set."""
    names: dict[str, str] = {}
    for key, faces in sets().items():
        names[key] = f"{faces.name} ({key[:4]})" if faces.name in names.values() else faces.name
    return names


def on_set(experiment: Experiment, key: str) -> Experiment:
    return experiment.model_copy(update={"data": DataSet(id=key, name=sets()[key].name[:300])})


def runner(experiment: Experiment) -> Runner:
    key, own = experiment.data.id, visitor()
    if key in own.sets:
        return Runner(own.sets[key], own.work, own.verdicts)
    return Runner(shared_sets()[key], WORK, VERDICTS)


def check_affordable(cost: Estimate) -> None:
    limits = visitor().limits
    for what, amount, limit, show in (
        ("One fit would need", cost.memory, limits.fit_memory, _megabytes),
        ("One fit would take", cost.longest, limits.fit_seconds, duration),
        ("This would take", cost.seconds, limits.seconds, duration),
        ("The results would need", cost.results, limits.results, _megabytes),
    ):
        if amount > limit:
            raise InputError(
                f"{what} about {show(amount)}, and the limit here is {show(limit)}. {ADVICE}"
            )


def _megabytes(count: float) -> str:
    return f"{count / server.MB:,.0f} MB"


def waited(
    future: Future[T], waiting: Callable[[], None] = lambda: None, urgent: bool = False
) -> T:
    """A run that is out of date never gets the result, so it cannot act beside its successor."""
    with answering(urgent):
        while True:
            finished = wait([future], 0.2).done
            st.session_state.get("visitor")  # where Streamlit stops such a run
            if finished:
                return future.result()
            waiting()


def queued(work: Callable[[], T], queue: str) -> T:
    """Do `work` when its turn comes. If the visitor moves on first, it leaves the queue."""
    most = visitor().limits.all_caches
    future = submit(work, queue)
    try:
        return waited(future, urgent=queue == "quick")
    finally:
        future.cancel()
        trim_caches(most)
