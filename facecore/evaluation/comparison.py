"""Several methods on the same splits: a leaderboard, and whether their differences are real."""

from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from facecore.errors import InputError
from facecore.evaluation.result import Result
from facecore.evaluation.statistics import corrected_t_test, holm, mcnemar

LEVEL = 0.05

Results = Mapping[str, Result]  # by the names to show


class Difference(NamedTuple):
    """`gap` is in accuracy, 0 to 1. `adjusted` is `p` after Holm's correction over all pairs."""

    better: str
    worse: str
    gap: float
    test: str
    p: float
    adjusted: float
    always: bool  # whether it was ahead on every one of several splits

    @property
    def is_real(self) -> bool:
        return self.adjusted < LEVEL

    @property
    def sentence(self) -> str:
        p = "p < 0.001" if self.adjusted < 0.001 else f"p = {self.adjusted:.3f}"
        if self.gap < 1e-9:
            return f"{self.better} and {self.worse} are equally accurate here."
        lead = f"{self.better} is {100 * self.gap:.1f} points ahead of {self.worse}"
        if self.is_real:
            return f"{lead}, and that is unlikely to be chance ({p})."
        doubt = " It won every split, but splits reuse the same faces, so that is weak proof."
        return f"{lead}, but that could be chance ({p}).{doubt * self.always}"


def ranked(results: Results) -> dict[str, Result]:
    return dict(sorted(results.items(), key=lambda item: -item[1].accuracy))


def figures(result: Result) -> dict[str, float]:
    """A result's row in a table, under headings for people to read."""
    return {
        "Accuracy (%)": 100 * result.accuracy,
        "Interval from (%)": 100 * result.interval[0],
        "Interval to (%)": 100 * result.interval[1],
        "Lowest (%)": 100 * result.accuracies.min(),
        "Highest (%)": 100 * result.accuracies.max(),
        "Features": result.features,
        "Training (ms)": 1000 * (result.timings.extract + result.timings.train),
        "Per face (ms)": 1000 * result.seconds_per_face,
    }


def leaderboard(results: Results) -> pd.DataFrame:
    return pd.DataFrame({"Method": name} | figures(r) for name, r in ranked(results).items())


def differences(results: Results) -> list[Difference]:
    """Every pair, the best method's pairs first."""
    pairs = list(combinations(ranked(results).items(), 2))
    tests = [paired_test(first, second) for (_, first), (_, second) in pairs]
    adjusted = holm(np.array([p for _, p in tests]))
    return [
        Difference(a, b, first.accuracy - second.accuracy, *test, float(p), _always(first, second))
        for ((a, first), (b, second)), test, p in zip(pairs, tests, adjusted)
    ]


def _always(first: Result, second: Result) -> bool:
    return len(first.rounds) > 1 and bool((first.accuracies > second.accuracies).all())


def paired_test(first: Result, second: Result) -> tuple[str, float]:
    """The test's name and its p-value."""
    if not np.array_equal(first.records["face"], second.records["face"]):
        raise InputError("Methods can be compared only on the same splits.")
    gaps = first.accuracies - second.accuracies
    if np.ptp(gaps) > 1e-9:
        return "Corrected resampled t-test", corrected_t_test(gaps, first.test_share)
    # One split, or gaps with no spread to estimate: count each face once, at its first test.
    _, once = np.unique(first.records["face"], return_index=True)
    return "McNemar's test", mcnemar(
        first.records["correct"][once], second.records["correct"][once]
    )


def only_right(first: Result, second: Result) -> np.ndarray:
    """Indices into either's records, where the first is right and the second wrong."""
    return np.flatnonzero(first.records["correct"] & ~second.records["correct"])


def missed_by_all(results: Results) -> np.ndarray:
    records = [result.records for result in results.values()]
    return np.flatnonzero(~np.any([r["correct"] | r["stranger"] for r in records], axis=0))
