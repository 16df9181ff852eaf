"""Whether a gap between two means is real, absent or within the noise.

The noise is what changes when an experiment is run again: the random splits, or the seeds. A
paper's claim is about its own set, on which splits are independent draws, so the t-tests are
plain. Whether a gap would hold on other faces is the harder question that `comparison` asks.
"""

from collections.abc import Iterable, Sequence
from enum import Enum
from typing import NamedTuple, Self

import numpy as np
from scipy.special import stdtrit

from facecore.evaluation.result import Result


class Verdict(Enum):
    REPRODUCED = "Reproduced"
    EXCEEDED = "Exceeded"
    TOO_CLOSE = "Too close to call"
    NOT_REPRODUCED = "Not reproduced"
    NEEDS_YALE = "Needs the Yale data"


class Sample(NamedTuple):
    """A measure of one variant, on each of its random splits or else from each of its seeds."""

    values: np.ndarray
    results: Sequence[Result] = ()
    over_splits: bool = False

    @classmethod
    def of(cls, results: Sequence[Result]) -> Self:
        """Accuracies in percent. Several settings on the same splits are averaged for each."""
        accuracies = 100 * np.array([result.accuracies for result in results])
        if accuracies.shape[1] == 1:
            return cls(accuracies[:, 0], results)
        return cls(accuracies.mean(axis=0), results, over_splits=True)

    @property
    def mean(self) -> float:
        return float(self.values.mean())

    def milliseconds(self) -> "Sample":
        """Each split's time to identify a face."""
        trials = [trial for result in self.results for trial in result.trials]
        return Sample(np.array([1000 * t.timings.identify / len(t.records) for t in trials]))

    def deviations(self) -> "Sample":
        """Distances from the mean. To compare these is Levene's test of spread."""
        return Sample(np.abs(self.values - self.mean))

    def scaled(self, factor: float) -> "Sample":
        return self._replace(values=factor * self.values)

    def constant(self, value: float) -> "Sample":
        """A fixed figure to hold this sample against."""
        return self._replace(values=np.full(len(self.values), value))


def noise(first: Sample, second: Sample) -> float:
    """Half the 95% interval of the gap between two means; 0 where nothing is random."""
    values = [first.values, second.values]
    if first.over_splits:  # the same splits for both, so they pair up
        values = [first.values - second.values]
    varying = [some for some in values if len(some) > 1]
    if not varying:
        return 0
    error = np.sqrt(sum(some.var(ddof=1) / len(some) for some in varying))
    return stdtrit(min(map(len, varying)) - 1, 0.975) * error


def above(first: Sample, second: Sample, by: float = 0) -> Verdict:
    """The verdict on "the first is more than `by` above the second"."""
    margin = first.mean - second.mean - by
    if abs(margin) <= noise(first, second) + 1e-9:
        return Verdict.TOO_CLOSE
    return exactly(margin > 0)


def exactly(holds: bool) -> Verdict:
    return Verdict.REPRODUCED if holds else Verdict.NOT_REPRODUCED


def every(parts: Iterable[Verdict]) -> Verdict:
    """A claim of several parts is as weak as its weakest."""
    weakest_first = [Verdict.NOT_REPRODUCED, Verdict.TOO_CLOSE, Verdict.REPRODUCED]
    return min(parts, key=weakest_first.index)


def opposite(verdict: Verdict) -> Verdict:
    if verdict is Verdict.TOO_CLOSE:
        return verdict
    return exactly(verdict is Verdict.NOT_REPRODUCED)
