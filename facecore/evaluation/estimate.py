"""What an experiment will need, worked out before any of it is spent."""

from typing import NamedTuple

import numpy as np

from facecore.data.faceset import FaceSet
from facecore.evaluation.trial import RECORD
from facecore.experiment import Experiment
from facecore.parts import Cost, Job
from facecore.recogniser import Recogniser
from facecore.splits import Fold

OPERATIONS_A_SECOND = 25e9  # one modest core
OVERHEAD = 0.002  # seconds a split


class Estimate(NamedTuple):
    """Seconds in all and for the longest fit; bytes while fitting, and bytes of results."""

    seconds: float = 0.0
    longest: float = 0.0
    memory: float = 0.0
    results: float = 0.0

    def plus(self, other: "Estimate") -> "Estimate":
        return Estimate(
            self.seconds + other.seconds,
            max(self.longest, other.longest),
            max(self.memory, other.memory),
            self.results + other.results,
        )


def stage_costs(model: Recogniser, job: Job) -> tuple[list[Cost], list[float], int]:
    """Each stage's cost and seconds, and how many leading stages run once, not once a fit."""
    costs = []
    for stage in (model.preprocessing, model.extractor, model.projection, model.classifier):
        costs.append(stage.cost(job))
        job = job._replace(shape=costs[-1].shape)
    seconds = [cost.operations / OPERATIONS_A_SECOND for cost in costs]
    return costs, seconds, 1 if model.extractor.learns else 2


def estimate(experiment: Experiment, faces: FaceSet, folds: list[Fold], left: int) -> Estimate:
    """A rough upper figure for `left` of the folds. Impossible sizes raise `InputError`."""
    model, fold = experiment.build(), folds[0]
    people = len(np.unique(faces.person[fold.train]))
    job = Job(len(fold.train) * len(model.views), len(fold.test), people, faces.images.shape[1:])
    costs, seconds, shared = stage_costs(model, job)
    once, each = sum(seconds[:shared]), sum(seconds[shared:]) + OVERHEAD
    numbers = sum(cost.numbers for cost in costs) + 10 * job.test * people
    return Estimate(
        once + left * each if left else 0.0,
        once + each,
        4 * numbers,
        len(folds) * (2000 + job.test * RECORD.itemsize),
    )
