"""Running an experiment, a split at a time."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from facecore.data.faceset import FaceSet
from facecore.data.orl import load_orl
from facecore.errors import InputError
from facecore.evaluation.cache import Cache
from facecore.evaluation.estimate import Estimate, Needs, measure
from facecore.evaluation.fitting import Fitting
from facecore.evaluation.result import Result
from facecore.evaluation.trial import Trial, judge, trial_bytes
from facecore.evaluation.tuning import FOLDS, inner_folds, tuned_trial, undamaged
from facecore.experiment import Experiment
from facecore.splits import Fold, make_folds

Call = Callable[[Callable[[], Any]], Any]
"""Does a piece of real work. A server passes one that queues it, and limits what it may use."""

JUDGING = 0.001  # seconds a split
MOST_FITS = 100_000


def at_once(work: Callable[[], Any]) -> Any:
    return work()


@dataclass
class Runner:
    """Runs experiments on one set, and remembers each stage, so stopped work resumes.

    work: holds the stages' arrays.
    verdicts: holds finished splits, which large arrays never push out.
    """

    faces: FaceSet
    work: Cache = field(default_factory=lambda: Cache(400 * 2**20))
    verdicts: Cache = field(default_factory=lambda: Cache(100 * 2**20))

    def run(self, experiment: Experiment) -> Result:
        return Result(experiment, self.faces, tuple(self.trials(experiment)))

    def trials(self, experiment: Experiment, call: Call = at_once) -> Iterator[Trial]:
        """Each split's verdicts."""
        return (self.trial(experiment, fold, call) for fold in self.folds(experiment))

    def trial(self, experiment: Experiment, fold: Fold, call: Call = at_once) -> Trial:
        if experiment.tuning.path:
            return tuned_trial(experiment, self.faces, fold, partial(self.trial, call=call))
        fitting = self.fitting(experiment)

        def compute() -> Trial:
            fitted = fitting.key(fold) in self.work
            fit = fitting.fit(fold) if fitted else call(partial(fitting.fit, fold))
            return judge(fit, fitting.model.classifier, self.faces, fold)

        return self.verdicts.get(_verdict_key(fitting, fold), compute)

    def folds(self, experiment: Experiment) -> list[Fold]:
        people, split = experiment.people.build(), experiment.split.build(experiment.seed)
        key = self.faces.key, people.key, split.key
        return self.work.get(key, lambda: make_folds(self.faces, people, split))

    def fitting(self, experiment: Experiment) -> Fitting:
        damage = experiment.corruption.build(experiment.seed)
        return Fitting(experiment.build(), damage, self.faces, self.work)

    def needs(self, experiment: Experiment, call: Call = at_once) -> Needs:
        """What one fit takes. The sample that tells is timed once for a method and its sizes."""
        model, fold = experiment.build(seed=0), self.folds(experiment)[0]
        stages = tuple(stage.key for stage in model.stages)
        key = "needs", self.faces.digest, stages, len(fold.train), len(fold.test)
        return self.verdicts.get(key, lambda: call(partial(measure, model, self.faces, fold)))

    def estimate(
        self,
        experiment: Experiment,
        planned: set[Hashable] | None = None,
        needs: Callable[[Experiment], Needs] | None = None,
    ) -> Estimate:
        """What is still to be spent. Stages in `planned` count as done, and this one's join it."""
        planned = set() if planned is None else planned
        needs = needs or self.needs
        folds = self.folds(experiment)
        each = trial_bytes(len(folds[0].test), len(self.faces.people))
        total = Estimate(results=len(folds) * each)
        if not experiment.tuning.path:
            return total.plus(self._left(experiment, folds, planned, needs))
        candidates = list(undamaged(experiment).candidates.values())
        if len(candidates) * len(folds) * FOLDS > MOST_FITS:
            raise InputError(
                f"This tuning takes over {MOST_FITS:,} fits. Use fewer values or splits."
            )
        inner = [one for fold in folds for one in inner_folds(self.faces, fold, experiment.seed)]
        for candidate in candidates:
            with suppress(InputError):  # Tuning leaves out a value that cannot run.
                total = total.plus(self._left(candidate, inner, planned, needs))
        return total

    def _left(
        self,
        experiment: Experiment,
        folds: list[Fold],
        planned: set[Hashable],
        needs: Callable[[Experiment], Needs],
    ) -> Estimate:
        fitting = self.fitting(experiment)
        left = [
            fold
            for fold in folds
            if _verdict_key(fitting, fold) not in self.verdicts
            and fitting.key(fold) not in self.work
            and fitting.key(fold) not in planned
        ]
        if not left:
            return Estimate()
        one, seconds = needs(experiment), JUDGING * len(left)
        for place, each in enumerate(one.seconds):
            keys = {fitting.key(fold, place) for fold in left} - planned
            seconds += each * sum(key not in self.work for key in keys)
            planned.update(keys)
        return Estimate(float(seconds), float(one.seconds.sum()), one.memory)


def _verdict_key(fitting: Fitting, fold: Fold) -> Hashable:
    """A fit's key leaves out the classifier's thresholds, on which its verdicts depend."""
    return fitting.key(fold), tuple(fitting.model.classifier.values.values())


def run(experiment: Experiment, faces: FaceSet | None = None) -> Result:
    """Run an experiment on a set of faces, by default ORL."""
    if not isinstance(experiment, Experiment) or not isinstance(faces, FaceSet | None):
        raise InputError(
            "Pass an experiment, such as Experiment().using(preset), and a set from load_faces or "
            "FaceSet.from_arrays."
        )
    if faces is None and experiment.data.id != "orl":
        raise InputError(f"This experiment is on the set “{experiment.data.name}”. Pass its faces.")
    return Runner(load_orl() if faces is None else faces).run(experiment)
