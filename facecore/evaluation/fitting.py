"""One split, stage by stage. Each stage is cached with the time that it really took."""

import sys
import time
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from facecore.arrays import in_batches
from facecore.classifiers.base import Outputs
from facecore.data.faceset import FaceSet
from facecore.evaluation.cache import Cache
from facecore.experiment import Experiment
from facecore.parts import Spec
from facecore.projections.base import NoProjection
from facecore.projections.spectrum import Spectrum, decompose
from facecore.splits import Fold

T = TypeVar("T")

# The thread's own time does not count waiting for other visitors, but on Windows it is too coarse.
clock = time.perf_counter if sys.platform == "win32" else time.thread_time


class Timings(NamedTuple):
    """Seconds to extract the training faces' features, to train, and to identify all tests."""

    extract: float = 0.0
    train: float = 0.0
    identify: float = 0.0


class Features(NamedTuple):
    train: np.ndarray
    test: np.ndarray
    seconds: np.ndarray  # as in Timings, up to and including this stage
    notes: list[str]


class Fit(NamedTuple):
    """What a split leaves. `people` are the outputs' columns; `nearest` indexes the set."""

    outputs: Outputs
    people: np.ndarray
    features: int
    timings: Timings
    notes: list[str]


def timed(function: Callable[..., T], *args: Any) -> tuple[T, float]:
    start = clock()
    return function(*args), clock() - start


def key_of(spec: Spec, seed: int) -> tuple:
    """All that decides what a part computes."""
    params = spec.part.params
    values = tuple(v for name, v in spec.values.items() if not params[name].live)
    return spec.part, values, seed if spec.build().is_random else None


class Descriptions:
    """What `Recogniser.describe` gives for a set's faces, filled in as splits ask for them."""

    def __init__(self, count: int, sample: np.ndarray) -> None:
        self.rows = np.empty((count, *sample.shape[1:]), sample.dtype)
        self.seconds = np.full(count, np.nan)

    def take(
        self, ids: np.ndarray, describe: Callable[[np.ndarray], tuple[np.ndarray, float]]
    ) -> tuple[np.ndarray, float]:
        missing = ids[np.isnan(self.seconds[ids])]
        for start in range(0, len(missing), 256):
            batch = missing[start : start + 256]
            self.rows[batch], seconds = describe(batch)
            self.seconds[batch] = seconds / len(batch)
        return self.rows[ids], float(self.seconds[ids].sum())


class Fitting:
    """One experiment's stages on one set of faces. Only training faces reach any `fit`."""

    def __init__(self, experiment: Experiment, faces: FaceSet, cache: Cache) -> None:
        self.faces, self.cache, self.seed = faces, cache, experiment.seed
        self.experiment, self.model = experiment, experiment.build()
        self.damage = key_of(experiment.corruption, self.seed)
        stages = experiment.preprocessing, experiment.extractor
        self.described_key = (faces.digest, *(key_of(stage, self.seed) for stage in stages))
        self.later = tuple(
            key_of(s, self.seed) for s in (experiment.projection, experiment.classifier)
        )

    def key(self, fold: Fold, later_stages: int = 2) -> Hashable:
        return self.described_key, fold.key, self.damage, self.later[:later_stages]

    def fit(self, fold: Fold) -> Fit:
        return self.cache.get(self.key(fold), lambda: self._classified(fold))

    def _labels(self, fold: Fold) -> np.ndarray:
        # Names, not numbers, so that people stand in the same order as in `Recogniser.fit`.
        return np.tile(self.faces.labels[fold.train], len(self.model.views))

    def _classified(self, fold: Fold) -> Fit:
        train, test, seconds, notes = self._projected(fold)
        classifier = self.experiment.classifier.build(self.seed)
        grid = self.model.grid(self.faces.images.shape[1:])
        _, training = timed(classifier.fit, train, self._labels(fold), grid)
        outputs, identifying = timed(classifier.outputs, test)
        outputs.nearest[:] = np.tile(fold.train, len(self.model.views))[outputs.nearest]
        timings = Timings(*np.add(seconds, (0, training, identifying)).tolist())
        people = self.faces.person[outputs.nearest[0]]
        return Fit(outputs, people, train.shape[1], timings, notes + classifier.notes_)

    def _projected(self, fold: Fold) -> Features:
        if isinstance(self.model.projection, NoProjection):
            return self._extracted(fold)
        return self.cache.get(self.key(fold, 1), lambda: self._project(fold))

    def _project(self, fold: Fold) -> Features:
        train, test, seconds, notes = self._extracted(fold)
        saved = [0.0]

        def shared(centred: np.ndarray) -> Spectrum:
            key = "spectrum", self.described_key, fold.key
            (spectrum, real), spent = timed(self.cache.get, key, lambda: timed(decompose, centred))
            saved[0] = real - spent
            return spectrum

        projection = self.experiment.projection.build(self.seed)
        train, training = timed(projection.fit_transform, train, self._labels(fold), shared)
        test, identifying = timed(projection.transform, test)
        seconds = np.add(seconds, (0, training + saved[0], identifying))
        return Features(train, test, seconds, notes + projection.notes_)

    def _extracted(self, fold: Fold) -> Features:
        if not self.model.extractor.learns:
            return self._described(fold)
        return self.cache.get(self.key(fold, 0), lambda: self._extract(fold))

    def _extract(self, fold: Fold) -> Features:
        train, test, seconds, _ = self._described(fold)
        extractor = self.experiment.extractor.build(self.seed)
        train, extracting = timed(extractor.fit_transform, train)
        test, identifying = timed(in_batches, extractor.transform, test)
        seconds = np.add(seconds, (extracting, 0, identifying))
        return Features(train, test, seconds, getattr(extractor, "notes_", []))

    def _described(self, fold: Fold) -> Features:
        views, seconds = zip(*(self._describe(fold.train, m, False) for m in self.model.views))
        test, identifying = self._describe(
            fold.test, False, self.experiment.corruption.kind != "none"
        )
        train = views[0] if len(views) == 1 else np.concatenate(views)
        return Features(train, test, np.array([sum(seconds), 0, identifying]), [])

    def _describe(self, ids: np.ndarray, mirrored: bool, damaged: bool) -> tuple[np.ndarray, float]:
        def describe(batch: np.ndarray) -> tuple[np.ndarray, float]:
            images = self.faces.images[batch]
            images = (
                self.experiment.corruption.build(self.seed).apply(images, batch)
                if damaged
                else images
            )
            return timed(self.model.describe, images, mirrored)

        key = self.described_key, mirrored, damaged and self.damage
        table = self.cache.get(key, lambda: Descriptions(len(self.faces), describe(ids[:1])[0]))
        return table.take(ids, describe)
