"""The chain of stages on one split, with each stage cached beside the time that it really took."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from facecore.classifiers.base import Outputs
from facecore.data.faceset import FaceSet
from facecore.evaluation.cache import Cache
from facecore.preprocessing import Corruption
from facecore.preprocessing.corruptions import Clean
from facecore.recogniser import Faces, Recogniser, chain, run_stage
from facecore.resources import timed
from facecore.spectrum import decompose
from facecore.splits import Fold
from facecore.stage import Stage


class Timings(NamedTuple):
    """Seconds to extract the training faces' features, to train, and to identify all tests."""

    extract: float = 0.0
    train: float = 0.0
    identify: float = 0.0


class Fit(NamedTuple):
    """What a split leaves. `people` are the outputs' columns; `nearest` indexes the set."""

    outputs: Outputs
    people: np.ndarray
    features: int
    timings: Timings
    notes: list[str]


class Step(NamedTuple):
    """What a stage gave, and the seconds that it spent on the training and the test faces."""

    faces: Faces
    training: float
    testing: float
    notes: list[str]


def timed_stage(stage: Stage, faces: Faces, decompose: Callable = decompose) -> Step:
    trained, training = timed(run_stage, stage, Faces(faces.train, faces.labels), decompose)
    tested, testing = timed(run_stage, stage, Faces(test=faces.test))
    return Step(trained._replace(test=tested.test), training, testing, stage.notes_)


class Fitting:
    """A method and its test damage, on one set of faces."""

    def __init__(self, model: Recogniser, damage: Corruption, faces: FaceSet, cache: Cache) -> None:
        self.model, self.damage, self.faces, self.cache = model, damage, faces, cache
        self.stage_keys = tuple(stage.key for stage in model.stages)
        self.unlearned = [stage.learns for stage in model.stages].index(True)

    def key(self, fold: Fold, place: int = 3) -> Hashable:
        """All that decides what the stage in that place gives.

        Until a stage learns, a face's row is the same in every split, so the split is no part.
        """
        key = self.faces.digest, self.stage_keys[: place + 1], self.damage.key
        return (*key, fold.key) if place >= self.unlearned else key

    def fit(self, fold: Fold) -> Fit:
        return self.cache.get(self.key(fold), lambda: self._fit(fold))

    def _fit(self, fold: Fold) -> Fit:
        stages, steps = [clone(stage) for stage in self.model.stages], list[Step]()

        def run(stage: Stage, faces: Faces) -> Faces:
            step = self._step(stage, len(steps), faces, fold)
            steps.append(step._replace(faces=Faces()))
            return step.faces

        outputs = chain(stages, self.entering(fold), run).among(fold.train)
        seconds = dict.fromkeys(Timings._fields, 0.0)
        for stage, step in zip(stages, steps):
            seconds[stage.timed_as] += step.training
            seconds["identify"] += step.testing
        notes = [note for step in steps for note in step.notes]
        people, features = self.faces.person[outputs.nearest[0]], np.prod(stages[-1].layout_)
        return Fit(outputs, people, int(features), Timings(**seconds), notes)

    def entering(self, fold: Fold) -> Faces:
        """A split's faces as they enter the chain. Only the test faces are damaged."""
        images, train = self.faces.images, fold.train
        key = self.faces.digest, self.damage.key
        test, _ = self._by_face(key, fold.test, images[fold.test], self.damage.apply)
        return Faces(images[train], self.faces.labels[train], test)

    def _step(self, stage: Stage, place: int, faces: Faces, fold: Fold) -> Step:
        if place < self.unlearned:
            return self._unlearned_step(stage, place, faces, fold)
        if stage.does_nothing or place == len(self.stage_keys) - 1:  # `fit` keeps the last.
            return timed_stage(stage, faces)
        return self.cache.get(self.key(fold, place), lambda: self._learned_step(stage, faces))

    def _learned_step(self, stage: Stage, faces: Faces) -> Step:
        saved = []

        def shared(function: Callable[..., Any], matrix: np.ndarray, *more: Hashable) -> Any:
            key = function, fingerprint(matrix), more
            compute = partial(timed, function, matrix, *more)
            (found, real), spent = timed(self.cache.get, key, compute)
            saved.append(real - spent)
            return found

        step = timed_stage(stage, faces, partial(decompose, run=shared))
        return step._replace(training=step.training + sum(saved))

    def _unlearned_step(self, stage: Stage, place: int, faces: Faces, fold: Fold) -> Step:
        def apply(rows: np.ndarray, _: np.ndarray) -> np.ndarray:
            return run_stage(stage, Faces(test=rows)).test

        stage.start_fit()
        clean = self.faces.digest, self.stage_keys[: place + 1], Clean().key
        # An altered copy of a face, such as its mirror image, is known by a number past the set's.
        copies = np.arange(len(faces.train) // len(fold.train))
        ids = np.add.outer(copies * len(self.faces), fold.train).ravel()
        train, training = self._by_face(clean, ids, faces.train, apply)
        test, testing = self._by_face(self.key(fold, place), fold.test, faces.test, apply)
        return Step(Faces(train, faces.labels, test), training, testing, [])

    def _by_face(
        self, key: Hashable, ids: np.ndarray, rows: np.ndarray, function: Callable[..., Any]
    ) -> tuple[np.ndarray, float]:
        """`function(rows, ids)` and its seconds, computed only for the faces not met before."""
        known: list[_Computed] = self.cache.peek(key, [])
        met = {face for part in known for face in part.ids.tolist()}
        new = np.array([face not in met for face in ids.tolist()], bool)
        if new.any():
            inputs = rows if new.all() else rows[new]
            outputs, seconds = timed(function, inputs, ids[new])
            known = [*known, _Computed(ids[new], outputs, seconds / len(outputs))]
            if not np.may_share_memory(inputs, outputs):  # or there was nothing to compute
                self.cache.put(key, known)
            if new.all():
                return outputs, seconds
        result, seconds = np.empty((len(ids), *known[0].rows.shape[1:]), known[0].rows.dtype), 0.0
        for part in known:
            _, here, there = np.intersect1d(ids, part.ids, assume_unique=True, return_indices=True)
            result[here] = part.rows[there]
            seconds += len(here) * part.seconds_each
        return result, seconds


class _Computed(NamedTuple):
    ids: np.ndarray
    rows: np.ndarray
    seconds_each: float


def fingerprint(matrix: np.ndarray) -> Hashable:
    """Tells matrices apart by their product with a fixed random vector, far quicker than a hash."""
    probe = np.random.default_rng(0).random(matrix.shape[1], np.float32) + 1
    return matrix.shape, matrix.dtype, hash((matrix @ probe).tobytes())
