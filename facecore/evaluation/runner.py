"""The one loop that runs experiments, a split at a time."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from facecore.data.faceset import FaceSet
from facecore.data.orl import load_orl
from facecore.errors import InputError
from facecore.evaluation.cache import Cache
from facecore.evaluation.estimate import Estimate, estimate
from facecore.evaluation.fitting import Fitting, key_of
from facecore.evaluation.result import Result
from facecore.evaluation.trial import Trial, judge
from facecore.experiment import Experiment
from facecore.splits import Fold, make_folds

Call = Callable[[Callable[[], Any]], Any]


@dataclass
class Runner:
    """Runs experiments on one set, and remembers each stage, so stopped work resumes.

    work: holds the stages' arrays.
    verdicts: holds finished splits, which large arrays never push out.
    """

    faces: FaceSet
    work: Cache = field(default_factory=lambda: Cache(400 * 2**20))
    verdicts: Cache = field(default_factory=lambda: Cache(100 * 2**20))

    def folds(self, experiment: Experiment) -> list[Fold]:
        people, split, seed = experiment.people, experiment.split, experiment.seed
        return self.work.get(
            (self.faces.digest, people, key_of(split, seed)),
            lambda: make_folds(self.faces, people.build(), split.build(seed)),
        )

    def estimate(self, experiment: Experiment, planned: set[Hashable] | None = None) -> Estimate:
        """What is still to be spent. Fits in `planned` count as done, and this one's join them."""
        fitting, folds = Fitting(experiment, self.faces, self.work), self.folds(experiment)
        planned = set() if planned is None else planned
        keys = {fitting.key(fold) for fold in folds} - planned
        left = [
            k
            for k in keys
            if k not in self.work and (k, experiment.classifier) not in self.verdicts
        ]
        planned.update(left)
        return estimate(experiment, self.faces, folds, len(left))

    def batch(self, experiment: Experiment) -> Hashable:
        """Experiments with equal batches should go split by split together.

        They share each split's decomposition, and there are too many of those to keep.
        """
        folds = self.folds(experiment)
        if 4 * len(folds) * len(folds[0].train) ** 2 < 20 * 2**20:
            return experiment
        return Fitting(experiment, self.faces, self.work).described_key, folds[0].key

    def trials(self, experiment: Experiment, call: Call = lambda work: work()) -> Iterator[Trial]:
        """Each split's verdicts. Real fits go through `call`, so that a server can queue them."""
        fitting = Fitting(experiment, self.faces, self.work)

        def compute(fold: Fold) -> Trial:
            fitted = fitting.key(fold) in self.work
            fit = fitting.fit(fold) if fitted else call(partial(fitting.fit, fold))
            return judge(fit, fitting.model.classifier, self.faces, fold)

        for fold in self.folds(experiment):
            key = fitting.key(fold), experiment.classifier
            yield self.verdicts.get(key, partial(compute, fold))

    def run(self, experiment: Experiment) -> Result:
        return Result(experiment, self.faces, tuple(self.trials(experiment)))


def run(experiment: Experiment, faces: FaceSet | None = None) -> Result:
    """Run an experiment on a set of faces, by default ORL."""
    if faces is None and experiment.data.id != "orl":
        raise InputError(f"This experiment is on the set “{experiment.data.name}”. Pass its faces.")
    return Runner(load_orl() if faces is None else faces).run(experiment)
