"""Intervals and paired tests."""

import numpy as np
from scipy.special import stdtr, stdtrit

FEWEST_SPLITS = 5
"""The spread of fewer splits says so little that any gap, however large, would pass for chance."""
USUAL_CORRELATION, PRIOR = 0.3, 4
"""How alike two of a person's faces usually fare, and as how many errors' evidence that counts."""


def wilson(share: float, count: float, z: float = 1.959964) -> tuple[float, float]:
    """Wilson's interval for a share of `count` independent cases; by default at 95%."""
    centre = share + z**2 / (2 * count)
    half = z * np.sqrt(share * (1 - share) / count + z**2 / (4 * count**2))
    low, high = np.clip(np.array([centre - half, centre + half]) / (1 + z**2 / count), 0, 1)
    return min(float(low), share), max(float(high), share)


def clustered_interval(right: np.ndarray, person: np.ndarray) -> tuple[float, float]:
    """A 95% interval for the mean of `right`, from 0 to 1 for each face, over people like these.

    One person's faces tend to fail together, so they count as fewer independent cases: their number
    over the design effect (Kish, 1965), which is the variance between people over the variance that
    independent faces would have. Wilson's interval then takes that count, and Student's t for the
    number of people, after Korn and Graubard (1998).
    """
    _, person, faces = np.unique(person, return_inverse=True, return_counts=True)
    share, people = float(right.mean()), len(faces)
    deviations = np.bincount(person, right) - share * faces
    between = (deviations**2).sum() * people / max(people - 1, 1)
    independent = len(right) * share * (1 - share)
    # Few errors, or few people, tell little of the clustering. So it leans on the usual effect.
    usual = 1 + USUAL_CORRELATION * ((faces**2).sum() / len(right) - 1)
    evidence = min(independent / usual, people - 1)
    effect = (evidence * between / max(independent, 1e-12) + PRIOR * usual) / (evidence + PRIOR)
    return wilson(share, len(right) / max(effect, 1), float(stdtrit(people - 1 + PRIOR, 0.975)))


def corrected_error(values: np.ndarray, test_share: float) -> float:
    """The standard error of a mean over splits that share faces (Nadeau and Bengio, 2003).

    `test_share` is the number of test faces over the number of training faces.
    """
    return float(np.sqrt(values.var(ddof=1) * (1 / len(values) + test_share)))


def corrected_interval(values: np.ndarray, test_share: float) -> tuple[float, float]:
    half = stdtrit(len(values) - 1, 0.975) * corrected_error(values, test_share)
    return max(0.0, float(values.mean() - half)), min(1.0, float(values.mean() + half))


def corrected_t_test(differences: np.ndarray, test_share: float) -> float:
    """The two-sided p-value of the corrected resampled t-test. The differences must vary."""
    t = differences.mean() / corrected_error(differences, test_share)
    return float(2 * stdtr(len(differences) - 1, -abs(t)))


def mcnemar(leads: np.ndarray) -> float:
    """McNemar's exact two-sided p-value, with a person, not a face, as the unit.

    `leads`: for each person, how many more of their faces one method got right than the other. If
    the methods are equally good, each lead is as likely to have had the other sign. With one face
    for each person, this is the usual binomial test.
    """
    sizes = np.abs(leads[leads != 0])
    chances = np.zeros(sizes.sum() + 1)  # of each sum of the positive leads
    chances[0] = 1
    for size in sizes:
        chances = (chances + np.roll(chances, size)) / 2
    smaller = min(leads[leads > 0].sum(), -leads[leads < 0].sum())
    return min(1.0, 2 * float(chances[: smaller + 1].sum()))


def holm(p_values: np.ndarray) -> np.ndarray:
    """P-values adjusted for making several comparisons (Holm, 1979)."""
    order = np.argsort(p_values)
    adjusted = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)[np.argsort(order)]
