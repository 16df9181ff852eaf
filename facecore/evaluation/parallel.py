"""Experiments on every core, or on a cluster: each split is one of joblib's tasks."""

from collections.abc import Callable, Sequence
from typing import Any
from uuid import uuid4

from joblib import Parallel, delayed

from facecore.data.faceset import FaceSet
from facecore.evaluation.result import Result
from facecore.evaluation.runner import Runner
from facecore.evaluation.trial import Trial
from facecore.experiment import Experiment
from facecore.parts import Part, register
from facecore.plugins import LOADED, Plugin, execute, uses

_runners: dict[str, Runner] = {}
"""A worker's runner for the call in hand, so that its splits share their features."""


def run_all(
    experiments: Sequence[Experiment],
    faces: FaceSet,
    progress: Callable[[int, int], object] = lambda done, total: None,
    n_jobs: int = -1,
) -> list[Result]:
    """The results that `run` gives. `progress` is called with the splits done and their total.

    Inside `joblib.parallel_config(backend=...)`, the splits go to that backend.
    """
    runner, call, plugins = Runner(faces), uuid4().hex, list(LOADED.values())
    counts = [len(runner.folds(experiment)) for experiment in experiments]
    sent = [part for plugin in plugins for part in plugin.parts]
    tasks = []
    for experiment, count in zip(experiments, counts):
        parts = [part for part in uses(experiment) if part not in sent]
        text = experiment.model_dump_json()
        tasks += [delayed(_trial)(call, plugins, parts, text, faces, i) for i in range(count)]
    if len(tasks) <= 1:
        n_jobs = 1
    trials = []
    parallel = Parallel(n_jobs, return_as="generator", **_new_workers(experiments, call))
    try:
        for trial in parallel(tasks):
            trials.append(trial)
            progress(len(trials), len(tasks))
    finally:
        _runners.pop(call, None)
    each = iter(trials)
    return [
        Result(e, faces, tuple(next(each) for _ in range(n))) for e, n in zip(experiments, counts)
    ]


def _new_workers(experiments: Sequence[Experiment], call: str) -> dict[str, Any]:
    """Workers that are used again still hold a user's module as it was before any edit.

    joblib starts new ones when the arguments of their initializer change.
    """
    modules = {part.__module__ for experiment in experiments for part in uses(experiment)}
    if all(module.startswith("facecore.") for module in modules):
        return {}
    return {"initializer": str, "initargs": (call,)}


def _trial(
    call: str, plugins: list[Plugin], parts: list[type[Part]], text: str, faces: FaceSet, split: int
) -> Trial:
    """A worker knows only our own methods until it is sent a plugin's code or a script's class."""
    for plugin in plugins:
        execute(plugin)
    for part in parts:
        register(part)
    if (runner := _runners.get(call)) is None:
        _runners.clear()
        runner = _runners[call] = Runner(faces)
    experiment = Experiment.model_validate_json(text)
    return runner.trial(experiment, runner.folds(experiment)[split])
