"""From a fit's outputs to a verdict on each test face. Pure functions: nothing here refits."""

from typing import NamedTuple

import numpy as np

from facecore.classifiers.base import Classifier
from facecore.data.faceset import FaceSet
from facecore.evaluation.fitting import Fit, Timings
from facecore.evaluation.metrics import Pairs
from facecore.splits import Fold

# One record for each test face. Faces and people are indices into the set.
RECORD = np.dtype(
    [
        ("face", "i4"),
        ("person", "i4"),
        ("stranger", "?"),
        ("predicted", "i4"),
        ("correct", "?"),
        ("rank", "i4"),  # of the right person, from 1; 0 for a stranger
        ("score", "f4"),  # of the predicted person; the likeness to them; their nearest face
        ("likeness", "f4"),
        ("match", "i4"),
        ("own_score", "f4"),  # the same for the right person; meaningless for a stranger
        ("own_likeness", "f4"),
        ("own_match", "i4"),
        ("rival_score", "f4"),  # and for the first choice among the wrong people
        ("rival_likeness", "f4"),
        ("rival_match", "i4"),
        ("impostor_score", "f4"),  # and for the most alike of the wrong people
        ("impostor_likeness", "f4"),
        ("impostor_match", "i4"),
        ("referred", "?"),  # in a fusion: whether the second member decided
        ("first_correct", "?"),  # and whether the first alone was right
        ("members_correct", "f4"),  # in a committee: the share of its members that were right
    ]
)


class Trial(NamedTuple):
    """One split's verdicts, with the sizes of what was trained.

    people: the enrolled, as indices into the set's. likeness: (records, people).
    chosen: the value that tuning chose, if the method is tuned.
    """

    records: np.ndarray
    people: np.ndarray
    likeness: np.ndarray
    train: int
    features: int
    timings: Timings
    notes: list[str]
    chosen: str = ""

    @property
    def pairs(self) -> Pairs:
        is_own = self.records["person"][:, None] == self.people
        return Pairs(self.likeness[is_own], self.likeness[~is_own])


def trial_bytes(tests: int, people: int) -> int:
    return 2000 + tests * (RECORD.itemsize + 4 * people)


def judge(fit: Fit, classifier: Classifier, faces: FaceSet, fold: Fold) -> Trial:
    outputs, each = classifier.decide(fit.outputs), np.arange(len(fold.test))
    is_own = faces.person[fold.test, None] == fit.people
    known, own, best = is_own.any(axis=1), is_own.argmax(axis=1), outputs.scores.argmax(axis=1)
    rival = np.where(is_own, -np.inf, outputs.scores).argmax(axis=1)
    impostor = np.where(is_own, -np.inf, outputs.likeness).argmax(axis=1)

    records = np.zeros(len(each), RECORD)
    records["face"], records["person"] = fold.test, faces.person[fold.test]
    records["stranger"], records["predicted"] = ~known, fit.people[best]
    records["correct"] = is_own[each, best]
    records["rank"] = np.where(known, _rank(outputs.scores, own), 0)
    for prefix, column in (("", best), ("own_", own), ("rival_", rival), ("impostor_", impostor)):
        records[prefix + "score"] = outputs.scores[each, column]
        records[prefix + "likeness"] = outputs.likeness[each, column]
        records[prefix + "match"] = outputs.nearest[each, column]
    if "referred" in outputs.members:
        records["referred"] = outputs.members["referred"]
        records["first_correct"] = is_own[each, outputs.members["first"].argmax(axis=1)]
    records["members_correct"] = records["correct"]  # One classifier is a committee of one.
    if classifier.is_committee:
        votes = outputs.members["votes"]
        records["members_correct"] = (votes * is_own).sum(axis=1) / votes.sum(axis=1)
    sizes = len(fold.train), fit.features
    return Trial(records, fit.people, outputs.likeness, *sizes, fit.timings, fit.notes)


def _rank(scores: np.ndarray, column: np.ndarray) -> np.ndarray:
    """Each row's place for its column, from 1. Of equal scores the earlier column comes first."""
    own = np.take_along_axis(scores, column[:, None], axis=1)
    earlier = np.arange(scores.shape[1]) < column[:, None]
    return 1 + ((scores > own) | ((scores == own) & earlier)).sum(axis=1)
