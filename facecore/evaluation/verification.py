"""One-to-one verification: is this face that person? The terms are those of ISO/IEC 19795.

A pair is a test face and an enrolled person. It is genuine if the face is theirs, and otherwise an
impostor pair. It matches if its likeness is above the threshold.

FMR, the false match rate, is the share of impostor pairs that match. FNMR, the false non-match
rate, is the share of genuine pairs that do not.
"""

from typing import NamedTuple

import numpy as np

from facecore.evaluation.metrics import Pairs, share_above, threshold_at

FMRS = np.unique(np.r_[np.geomspace(1e-4, 1, 161), np.linspace(0.1, 1, 46)].round(6))
RECALLS = np.linspace(0.005, 1, 200).round(3)
QUOTED_FMRS = (0.01, 0.001)


class Rates(NamedTuple):
    """At one threshold, or at each of several. Precision is NaN where nothing matches."""

    fmr: np.ndarray
    fnmr: np.ndarray
    precision: np.ndarray
    recall: np.ndarray
    f1: np.ndarray


def rates(pairs: Pairs, thresholds: np.ndarray) -> Rates:
    recall, fmr = share_above(pairs.genuine, thresholds), share_above(pairs.impostor, thresholds)
    true = recall * len(pairs.genuine)
    matches = true + fmr * len(pairs.impostor)
    precision = true / np.where(matches > 0, matches, np.nan)
    return Rates(fmr, 1 - recall, precision, recall, f1=2 * true / (matches + len(pairs.genuine)))


def fnmr_at(pairs: Pairs, fmr: float | np.ndarray) -> np.ndarray:
    """The lowest FNMR of any threshold whose FMR is at most that. Over `FMRS` it is a DET curve."""
    return 1 - share_above(pairs.genuine, threshold_at(pairs.impostor, fmr))


def precision_at(pairs: Pairs, recalls: np.ndarray) -> np.ndarray:
    """The precision of the highest threshold that reaches each recall."""
    descending = np.sort(pairs.genuine)[::-1]
    weakest = descending[np.ceil(recalls * len(descending) - 1e-9).astype(int) - 1]
    return rates(pairs, np.nextafter(weakest, -np.inf)).precision


def equal_error_threshold(pairs: Pairs) -> float:
    """The likeness at which the two error rates are closest."""
    thresholds = np.union1d(*pairs)
    at = rates(pairs, thresholds)
    return float(thresholds[np.abs(at.fmr - at.fnmr).argmin()])


def worst_genuine(records: np.ndarray) -> np.ndarray:
    """Indices of enrolled people's faces, from the least like their own person."""
    order = np.argsort(records["own_likeness"], kind="stable")
    return order[~records["stranger"][order]]


def worst_impostors(records: np.ndarray) -> np.ndarray:
    """Indices of faces, from the most like somebody else."""
    return np.argsort(-records["impostor_likeness"], kind="stable")
