"""The one loop that runs experiments, a split at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from facecore.data.faceset import FaceSet
from facecore.data.orl import load_orl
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

    def estimate(self, experiment: Experiment) -> Estimate:
        """What is still to be spent on an experiment."""
        fitting, folds = Fitting(experiment, self.faces, self.work), self.folds(experiment)
        keys = (fitting.key(fold) for fold in folds)
        done = sum(k in self.work or (k, experiment.classifier) in self.verdicts for k in keys)
        return estimate(experiment, self.faces, folds, len(folds) - done)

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
    return Runner(load_orl() if faces is None else faces).run(experiment)
