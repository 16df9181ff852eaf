"""Measures that need only likenesses and ranks. A face is accepted when above the threshold."""

from typing import NamedTuple

import numpy as np

FALSE_ACCEPT_RATES = np.unique(np.r_[0:0.01:0.001, 0.01:0.05:0.005, 0.05:1.001:0.01].round(3))


class Counts(NamedTuple):
    """Enrolled faces are right, wrong or rejected; strangers' are accepted or turned away."""

    right: int
    wrong: int
    rejected: int
    falsely_accepted: int
    turned_away: int

    @property
    def identification_rate(self) -> float:
        return self.right / (self.right + self.wrong + self.rejected)


def genuine(records: np.ndarray) -> np.ndarray:
    """Each enrolled person's face against that person."""
    return records["own_likeness"][~records["stranger"]]


def impostor(records: np.ndarray) -> np.ndarray:
    """Each stranger against the person predicted.

    Without strangers, each face plays one: against the most alike of the other people.
    """
    strangers = records["stranger"]
    return records["likeness"][strangers] if strangers.any() else records["rival_likeness"]


def threshold_at(impostors: np.ndarray, rate: float | np.ndarray) -> np.ndarray:
    """The lowest threshold that at most that share of the impostors exceeds."""
    descending = np.append(np.sort(impostors)[::-1], [-np.inf])
    return descending[np.floor(np.multiply(rate, len(impostors)) + 1e-9).astype(int)]


def share_above(values: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    return 1 - np.searchsorted(np.sort(values), thresholds, side="right") / len(values)


def roc(records: np.ndarray) -> np.ndarray:
    """The share of genuine faces accepted at each of `FALSE_ACCEPT_RATES`."""
    return share_above(genuine(records), threshold_at(impostor(records), FALSE_ACCEPT_RATES))


def equal_error_rate(records: np.ndarray) -> float:
    """Where the false-accept and false-reject rates cross, between the nearest thresholds."""
    right, wrong = genuine(records), impostor(records)
    thresholds = np.append([-np.inf], np.union1d(right, wrong))
    rejects, accepts = 1 - share_above(right, thresholds), share_above(wrong, thresholds)
    return float(np.interp(0, rejects - accepts, rejects))


def accepted(records: np.ndarray, rate: float) -> np.ndarray:
    return records["likeness"] > threshold_at(impostor(records), rate)


def count(records: np.ndarray, passed: np.ndarray) -> Counts:
    known, correct = ~records["stranger"], records["correct"]
    kinds = passed & correct, passed & known & ~correct, known & ~passed, passed & ~known
    return Counts(*(int(kind.sum()) for kind in (*kinds, ~passed & ~known)))


def accuracy(records: np.ndarray) -> float:
    """Rank 1 over enrolled people's faces, without rejection."""
    return float(records["correct"].sum() / (~records["stranger"]).sum())


def cmc(records: np.ndarray, people: int) -> np.ndarray:
    """The share of enrolled people's faces whose person is among the first 1, 2, ... `people`."""
    found = np.bincount(records["rank"], minlength=people + 1)[1:].cumsum()
    return found / found[-1]
