"""What a fit will need: its time from a timed sample, and its memory from its arrays' shapes.

The chain runs on a few of the split's faces, then on three times as many, and so on while that is
cheap. Each stage's growth between the last two samples is carried on to the split's real size.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from sklearn.base import clone

from facecore.data.faceset import FaceSet
from facecore.errors import InputError
from facecore.evaluation.fitting import timed_stage
from facecore.recogniser import Faces, Recogniser, chain
from facecore.resources import OutOfTime, allowing, working_memory
from facecore.splits import Fold
from facecore.stage import Stage

SMALLEST, GROWTH = 6, 3
CHEAP, CHEAP_SHARE = 0.025, 0.04
"""A larger sample follows one that took less than these seconds, or this share of the estimate."""
LONGEST = 2.0  # seconds for one sample


class Estimate(NamedTuple):
    """Seconds in all and for the longest fit; bytes while fitting, and bytes of results."""

    seconds: float = 0.0
    longest: float = 0.0
    memory: float = 0.0
    results: float = 0.0

    def plus(self, other: "Estimate") -> "Estimate":
        return Estimate(
            self.seconds + other.seconds,
            max(self.longest, other.longest),
            max(self.memory, other.memory),
            self.results + other.results,
        )


class Needs(NamedTuple):
    """One fit's seconds in each stage, and its peak bytes."""

    seconds: np.ndarray
    memory: float


class Sample(NamedTuple):
    """A run on `size` training faces and as many test faces, with an entry for each stage."""

    size: int
    training: np.ndarray
    testing: np.ndarray
    entering: list[tuple[Faces, bool]]  # with whether the stage learns


def measure(model: Recogniser, faces: FaceSet, fold: Fold) -> Needs:
    """Settings that cannot work on this split raise `InputError`."""
    train, test, samples = len(fold.train), len(fold.test), []
    needs = None
    for count in _counts(train):
        try:
            with allowing(LONGEST):
                samples.append(_sample(model, faces, fold, count))
        except OutOfTime:
            seconds = np.zeros(len(model.stages))
            seconds[-1] = LONGEST * (train + test) / (2 * count)
            return Needs(seconds, needs.memory if needs else 0)
        except InputError:
            if count == train:
                raise
            continue  # Some settings, such as dropping 20 components, need more faces.
        needs = _carried_on(samples[-2:], train, test)
        spent = (samples[-1].training + samples[-1].testing).sum()
        cheap = spent < max(CHEAP, CHEAP_SHARE * needs.seconds.sum()) or len(samples) < 2
        if not cheap or spent * GROWTH**2 > LONGEST or count == train // GROWTH:
            break
    assert needs is not None
    return needs


def _counts(train: int) -> Iterator[int]:
    """..., a ninth of the training faces, a third, and all of them."""
    for power in range(12, 0, -1):
        if train // GROWTH**power >= SMALLEST:
            yield train // GROWTH**power
    yield train


def _sample(model: Recogniser, faces: FaceSet, fold: Fold, count: int) -> Sample:
    """It takes the first people's faces, and never more than half of them from one person."""
    train = fold.train[np.argsort(faces.person[fold.train], kind="stable")]
    is_surplus = faces.places(train) >= count // 2
    train = train[np.argsort(is_surplus, kind="stable")[:count]]
    seconds, entering = [], []

    def run(stage: Stage, faces: Faces) -> Faces:
        step = timed_stage(stage, faces)
        seconds.append((step.training, step.testing))
        entering.append((faces, stage.learns))
        return step.faces

    images = faces.images[train], faces.labels[train], faces.images[np.resize(fold.test, count)]
    chain([clone(stage) for stage in model.stages], Faces(*images), run)
    training, testing = np.transpose(seconds)
    return Sample(count, training, testing, entering)


def _carried_on(samples: list[Sample], train: int, test: int) -> Needs:
    small, large = samples[0], samples[-1]
    step, rest = np.log(large.size / small.size) or 1, train / large.size

    def power(before: np.ndarray, after: np.ndarray) -> np.ndarray:
        return np.log((after + 1e-4) / (before + 1e-4)) / step

    # Training grows at least in step with the faces, and at most with their square.
    training = large.training * rest ** np.clip(power(small.training, large.training), 1, 2)
    # One test face costs at most in step with the training faces.
    growth = np.clip(power(small.testing, large.testing) - 1, 0, 1)
    each = large.testing / large.size * rest**growth
    return Needs(training + test * each, _memory(large, rest, test))


def _memory(sample: Sample, rest: float, test: int) -> float:
    """The test faces as each stage gets them, and what the neediest stage takes to learn."""
    rows = {faces.train[0].nbytes for faces, _ in sample.entering}  # A stage may pass its rows on.
    learning = (
        working_memory(round(len(faces.train) * rest), faces.train[0])
        for faces, learns in sample.entering
        if learns
    )
    return test * sum(rows) + max(learning)
