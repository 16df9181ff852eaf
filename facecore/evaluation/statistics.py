"""Intervals and paired tests."""

import numpy as np
from scipy.special import bdtr, stdtr, stdtrit


def wilson(share: float, count: int) -> tuple[float, float]:
    """Wilson's 95% interval for a share of `count` independent cases."""
    z = 1.959964
    centre = share + z**2 / (2 * count)
    half = z * np.sqrt(share * (1 - share) / count + z**2 / (4 * count**2))
    low, high = np.clip(np.array([centre - half, centre + half]) / (1 + z**2 / count), 0, 1)
    return min(float(low), share), max(float(high), share)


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


def mcnemar(first: np.ndarray, second: np.ndarray) -> float:
    """The exact two-sided p-value, from whether each of two methods got each face right."""
    only_first, only_second = int((first & ~second).sum()), int((second & ~first).sum())
    return min(1.0, 2 * float(bdtr(min(only_first, only_second), only_first + only_second, 0.5)))


def holm(p_values: np.ndarray) -> np.ndarray:
    """P-values adjusted for making several comparisons (Holm, 1979)."""
    order = np.argsort(p_values)
    adjusted = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)[np.argsort(order)]
