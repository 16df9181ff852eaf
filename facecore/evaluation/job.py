"""A list of experiments that is estimated as a whole, and run in steps that can be stopped."""

import logging
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from time import monotonic

import numpy as np

from facecore.errors import InputError, MethodError
from facecore.evaluation.estimate import Estimate, Needs
from facecore.evaluation.result import Result
from facecore.evaluation.runner import Call, Runner, at_once
from facecore.experiment import Experiment

SAMPLING = 0.25
"""Seconds after which a method is not timed if one that differs only in numbers has been."""
SPECTRA = 20 * 2**20
"""The bytes of an experiment's decompositions that the cache can be trusted to keep."""


class Job:
    """`outcomes` gains each experiment's result, or the reason why it has none.

    Finished splits stay in the runners' caches, so a new job carries on where this one stopped.
    """

    def __init__(
        self, experiments: Iterable[Experiment], runner_for: Callable[[Experiment], Runner]
    ) -> None:
        self.runners = {experiment: runner_for(experiment) for experiment in experiments}
        self.outcomes: dict[Experiment, Result | str] = {}

    @property
    def unfinished(self) -> list[Experiment]:
        return [experiment for experiment in self.runners if experiment not in self.outcomes]

    @property
    def splits(self) -> int:
        return sum(len(self.runners[e].folds(e)) for e in self.unfinished)

    def estimate(self, check: Callable[[Estimate], None], call: Call = at_once) -> Estimate:
        """`check` raises `InputError` for too much: one experiment then fails, or the whole job."""
        total, planned, start = Estimate(), set[Hashable](), monotonic()
        timed: dict[Hashable, list[Needs]] = {}

        def needs(runner: Runner, experiment: Experiment) -> Needs:
            words = (value for value in experiment.flat().values() if isinstance(value, str | bool))
            alike = timed.setdefault(tuple(words), [])
            if alike and monotonic() > start + SAMPLING:
                return Needs(*(np.mean(each, axis=0) for each in zip(*alike)))
            alike.append(runner.needs(experiment, call))
            return alike[-1]

        experiments = self.unfinished
        for index in np.random.default_rng(0).permutation(len(experiments)):  # a fair sample
            experiment = experiments[index]
            runner, more = self.runners[experiment], set(planned)
            try:
                one = runner.estimate(experiment, more, partial(needs, runner))
                check(one)
            except InputError as error:
                self._fail(experiment, error)
            else:
                total, planned = total.plus(one), more
                check(total)
        return total

    def steps(self, call: Call = at_once) -> Iterator[bool]:
        """Run one split in each step, which says whether it ended an experiment."""
        groups: dict[Hashable, list[Experiment]] = {}
        for experiment in self.unfinished:
            groups.setdefault(self._group(experiment), []).append(experiment)
        for group in groups.values():
            running = {experiment: self._splits_of(experiment, call) for experiment in group}
            while running:
                for experiment in list(running):
                    next(running[experiment])
                    if experiment in self.outcomes:
                        del running[experiment]
                    yield experiment in self.outcomes

    def _group(self, experiment: Experiment) -> Hashable:
        """Experiments go split by split together if they share decompositions too many to keep."""
        runner = self.runners[experiment]
        folds = runner.folds(experiment)
        if 4 * len(folds) * len(folds[0].train) ** 2 < SPECTRA:
            return experiment
        return runner.faces.digest, experiment.preprocessing, experiment.extractor, folds[0].key

    def _splits_of(self, experiment: Experiment, call: Call) -> Iterator[None]:
        runner, trials = self.runners[experiment], []
        try:
            for trial in runner.trials(experiment, call):
                trials.append(trial)
                if len(trials) == len(runner.folds(experiment)):
                    self.outcomes[experiment] = Result(experiment, runner.faces, tuple(trials))
                yield
        except InputError as error:
            self._fail(experiment, error)
            yield

    def _fail(self, experiment: Experiment, error: InputError) -> None:
        if isinstance(error, MethodError):
            logging.getLogger(__name__).warning("%s", error, exc_info=error.__cause__)
        self.outcomes[experiment] = str(error)
