"""Measures that need only likenesses and ranks. A face is accepted when above the threshold.

Verification compares each test face with each enrolled person, and counts those pairs. Open-set
identification gives each face one name or none, and counts faces. The terms are ISO/IEC 19795's.
"""

from typing import NamedTuple

import numpy as np

FALSE_ACCEPT_RATES = np.unique(np.r_[0:0.01:0.001, 0.01:0.05:0.005, 0.05:1.001:0.01].round(3))


def accuracy(records: np.ndarray) -> float:
    """Rank 1 over enrolled people's faces, without rejection."""
    return float(records["correct"].sum() / (~records["stranger"]).sum())


def cmc(records: np.ndarray, people: int) -> np.ndarray:
    """The share of enrolled people's faces whose person is among the first 1, 2, ... `people`."""
    found = np.bincount(records["rank"], minlength=people + 1)[1:].cumsum()
    return found / found[-1]


def threshold_at(impostors: np.ndarray, rate: float | np.ndarray) -> np.ndarray:
    """The lowest threshold that at most that share of the impostors exceeds."""
    descending = np.append(np.sort(impostors)[::-1], [-np.inf])
    return descending[np.floor(np.multiply(rate, len(impostors)) + 1e-9).astype(int)]


def share_above(values: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    return 1 - np.searchsorted(np.sort(values), thresholds, side="right") / len(values)


class Pairs(NamedTuple):
    """The likeness of each test face to its own person, and to each other enrolled person."""

    genuine: np.ndarray
    impostor: np.ndarray


def roc(pairs: Pairs) -> np.ndarray:
    """The share of genuine pairs accepted when each of `FALSE_ACCEPT_RATES` of the others is."""
    return share_above(pairs.genuine, threshold_at(pairs.impostor, FALSE_ACCEPT_RATES))


def equal_error_rate(pairs: Pairs) -> float:
    """Where the false match and false non-match rates cross, between the nearest thresholds."""
    thresholds = np.append([-np.inf], np.union1d(*pairs))
    missed = 1 - share_above(pairs.genuine, thresholds)
    return float(np.interp(0, missed - share_above(pairs.impostor, thresholds), missed))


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


def stranger_likeness(records: np.ndarray) -> np.ndarray:
    """Each stranger's face against the person that it is taken for.

    Without strangers, each face plays one: against the first choice among the other people.
    """
    strangers = records["stranger"]
    return records["likeness"][strangers] if strangers.any() else records["rival_likeness"]


def open_set_curve(records: np.ndarray) -> np.ndarray:
    """The share of enrolled faces named rightly, at each of `FALSE_ACCEPT_RATES` of strangers."""
    named = np.where(records["correct"], records["likeness"], -np.inf)[~records["stranger"]]
    return share_above(named, threshold_at(stranger_likeness(records), FALSE_ACCEPT_RATES))


def thresholds(records: np.ndarray, rate: float) -> np.ndarray:
    """For each record, the threshold for a false-accept rate, set without that person's faces.

    A threshold that is read off the very strangers that it is then tried on would only repeat the
    rate that was asked for.
    """
    _, person = np.unique(records["person"], return_inverse=True)
    stranger, stand_ins = records["stranger"], records["rival_likeness"]
    each = _without_each(records["likeness"][stranger], person[stranger], person.max() + 1, rate)
    if (alone := np.isnan(each)).any():  # There are no strangers, or only this one.
        each[alone] = _without_each(stand_ins, person, person.max() + 1, rate)[alone]
    return np.where(np.isnan(each), np.inf, each)[person]


def _without_each(
    impostors: np.ndarray, person: np.ndarray, people: int, rate: float
) -> np.ndarray:
    """For each person, `threshold_at` on the others' scores; NaN where the others have none."""
    order = np.argsort(-impostors)
    others = len(impostors) - np.bincount(person, minlength=people)
    place = np.floor(rate * others + 1e-9).astype(int)
    for rank, owner in enumerate(person[order].tolist()):
        if rank <= place[owner]:  # One of their own scores stands before it, and does not count.
            place[owner] += 1
    return np.where(others > 0, np.append(impostors[order], [-np.inf])[place], np.nan)


def count(records: np.ndarray, passed: np.ndarray) -> Counts:
    known, correct = ~records["stranger"], records["correct"]
    return Counts(
        right=int(np.sum(passed & correct)),
        wrong=int(np.sum(passed & known & ~correct)),
        rejected=int(np.sum(~passed & known)),
        falsely_accepted=int(np.sum(passed & ~known)),
        turned_away=int(np.sum(~passed & ~known)),
    )
