"""Several methods on the same splits: a leaderboard, and whether their differences are real."""

from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from facecore.errors import InputError
from facecore.evaluation.result import Result
from facecore.evaluation.statistics import (
    FEWEST_SPLITS,
    corrected_error,
    corrected_t_test,
    holm,
    mcnemar,
)
from facecore.evaluation.tables import verification_figures
from facecore.rounding import rounded

LEVEL = 0.05

Results = Mapping[str, Result]  # by the names to show


class Difference(NamedTuple):
    """`gap` and its standard `error` are in accuracy, 0 to 1.

    `adjusted` is `p` after Holm's correction over all pairs.
    """

    better: str
    worse: str
    gap: float
    test: str
    error: float
    p: float
    adjusted: float
    always: bool  # whether it was ahead on every one of several splits

    @property
    def is_real(self) -> bool:
        return self.adjusted < LEVEL

    @property
    def sentence(self) -> str:
        p = "p < 0.001" if self.adjusted < 0.001 else f"p = {rounded(self.adjusted, 3)}"
        if self.gap < 1e-9:
            return f"{self.better} and {self.worse} are equally accurate here."
        lead = f"{self.better} is {rounded(100 * self.gap)} points ahead of {self.worse}"
        if self.is_real:
            return f"{lead}, and that is unlikely to be chance ({p})."
        doubt = f"{lead}, but that could be chance ({p})."
        if self.always:
            doubt += " It won every split, but splits reuse the same faces, so that is weak proof."
        return doubt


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


def verification_table(results: Results) -> pd.DataFrame:
    return pd.DataFrame(
        {"Method": name} | verification_figures(result).mean().to_dict()
        for name, result in ranked(results).items()
    )


def differences(results: Results) -> list[Difference]:
    """Every pair, the best method's pairs first."""
    pairs = list(combinations(ranked(results).items(), 2))
    tests = [paired_test(first, second) for (_, first), (_, second) in pairs]
    adjusted = holm(np.array([p for _, _, p in tests]))
    return [
        Difference(a, b, first.accuracy - second.accuracy, *test, float(p), _always(first, second))
        for ((a, first), (b, second)), test, p in zip(pairs, tests, adjusted)
    ]


def difference_table(found: list[Difference]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Ahead": d.better,
            "Behind": d.worse,
            "Gap (points)": 100 * d.gap,
            "Significant at 5%": "Yes" if d.is_real else "No",
            "p after Holm": d.adjusted,
            "p": d.p,
            "Standard error (points)": 100 * d.error,
            "Test": d.test,
        }
        for d in found
    )


def why_a_smaller_gap_counts(found: list[Difference]) -> str:
    """The reason, where one gap is significant and a larger one is not; otherwise empty."""
    real, doubtful = [d for d in found if d.is_real], [d for d in found if not d.is_real]
    if not real or not doubtful:
        return ""
    small, large = min(real, key=lambda d: d.gap), max(doubtful, key=lambda d: d.gap)
    if large.gap <= small.gap + 1e-9:
        return ""
    small_text, large_text = (
        f"{d.better} over {d.worse} ({rounded(100 * d.gap)} points, standard error "
        f"{rounded(100 * d.error)})"
        for d in (small, large)
    )
    return (
        f"The lead of {small_text} is significant, and the larger lead of {large_text} is not. A "
        "gap is judged against its own noise: two methods that rise and fall together can be told "
        "apart by a small gap, and two that err on different faces need a large one."
    )


def ties(results: Results) -> list[list[str]]:
    """The largest groups within which no difference is significant, the best methods' first.

    This is the insert-and-absorb algorithm of Piepho (2004). A method can be in several groups.
    """
    names = list(ranked(results))
    groups = {frozenset(names)}
    for d in differences(results):
        if d.is_real:
            mixed = {group for group in groups if {d.better, d.worse} <= group}
            groups -= mixed
            parts = {group - {name} for group in mixed for name in (d.better, d.worse)}
            groups |= {part for part in parts if not any(part < g for g in groups | parts)}
    places = sorted(sorted(map(names.index, group)) for group in groups if len(group) > 1)
    return [[names[place] for place in group] for group in places]


def _always(first: Result, second: Result) -> bool:
    return len(first.rounds) > 1 and bool((first.accuracies > second.accuracies).all())


def paired_test(first: Result, second: Result) -> tuple[str, float, float]:
    """The test's name, the standard error of the gap, and the p-value.

    A gap must hold from person to person and, with enough splits, from split to split. The test
    that doubts it more is the one given.
    """
    if not np.array_equal(first.records["face"], second.records["face"]):
        raise InputError("Methods can be compared only on the same splits.")
    gained = first.records["correct"].astype(int) - second.records["correct"]
    leads = np.bincount(first.records["person"], gained).astype(int)
    tests = [
        ("McNemar's test, by person", float(np.linalg.norm(leads)) / first.tested, mcnemar(leads))
    ]
    gaps = first.accuracies - second.accuracies
    if len(gaps) >= FEWEST_SPLITS and np.ptp(gaps) > 1e-9:
        error, p = corrected_error(gaps, first.test_share), corrected_t_test(gaps, first.test_share)
        tests.append(("Corrected resampled t-test", error, p))
    return max(tests, key=lambda test: test[2])


def only_right(first: Result, second: Result) -> np.ndarray:
    """Indices into either's records, where the first is right and the second wrong."""
    return np.flatnonzero(first.records["correct"] & ~second.records["correct"])


def missed_by_all(results: Results) -> np.ndarray:
    records = [result.records for result in results.values()]
    return np.flatnonzero(~np.any([r["correct"] | r["stranger"] for r in records], axis=0))
