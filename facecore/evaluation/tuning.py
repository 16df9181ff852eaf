"""Tuning that does not peek: a setting is chosen by cross-validation within the training faces."""

from collections.abc import Callable

import numpy as np

from facecore.data.faceset import FaceSet
from facecore.errors import InputError, MethodError
from facecore.evaluation.trial import Trial
from facecore.experiment import Experiment
from facecore.splits import Fold, KFold

FOLDS = 5


def inner_folds(faces: FaceSet, fold: Fold, seed: int) -> list[Fold]:
    """Stratified folds of a split's training faces. None of its test faces is in any."""
    train = fold.train
    held_out = KFold(folds=FOLDS).held_out(faces, train, np.random.default_rng(seed))
    if not held_out:
        raise InputError(
            "Tuning holds out some training images, so it needs at least two of a person."
        )
    return [Fold(train, np.sort(some), np.sort(some)) for some in held_out]


def undamaged(experiment: Experiment) -> Experiment:
    """Training faces are never damaged, also while they stand in for test faces."""
    return experiment.model_copy(update={"corruption": Experiment().corruption})


def tuned_trial(
    experiment: Experiment, faces: FaceSet, fold: Fold, trial: Callable[[Experiment, Fold], Trial]
) -> Trial:
    """Test the value that gets most training faces right. Of equals, the first is taken."""
    candidates = undamaged(experiment).candidates
    right, seconds = dict.fromkeys(candidates, 0), 0.0
    for inner in inner_folds(faces, fold, experiment.seed):
        for value in list(right):
            try:
                found = trial(candidates[value], inner)
            except InputError as error:  # This value cannot work on so few faces.
                del right[value]
                if not right or isinstance(error, MethodError):
                    raise
            else:
                right[value] += int(found.records["correct"].sum())
                seconds += sum(found.timings)
    best = max(right, key=right.__getitem__)
    tested = trial(experiment.candidate(best), fold)
    timings = tested.timings._replace(train=tested.timings.train + seconds)
    notes = list(tested.notes)
    if len(right) < len(candidates):
        notes.append(f"Tuning left out {len(candidates) - len(right)} values that could not run.")
    return tested._replace(chosen=best, timings=timings, notes=notes)
