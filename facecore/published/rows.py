"""A paper's figure or claim, the experiments that test it, and the verdict that follows."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from facecore.data.faceset import FaceSet
from facecore.evaluation.result import Result
from facecore.experiment import Experiment
from facecore.presets import PRESETS


class Verdict(Enum):
    REPRODUCED = "Reproduced"
    EXCEEDED = "Exceeded"
    NOT_REPRODUCED = "Not reproduced"
    NEEDS_YALE = "Needs the Yale data"


class Finding(NamedTuple):
    verdict: Verdict
    ours: str


class Sample(NamedTuple):
    """What one variant of a row gave. `values` are each split's or seed's accuracy, in percent."""

    values: np.ndarray
    results: Sequence[Result]

    @property
    def mean(self) -> float:
        return round(float(self.values.mean()), 6)

    @property
    def ms(self) -> float:
        """The median time to identify a face, which one slow moment does not move."""
        trials = [trial for result in self.results for trial in result.trials]
        return 1000 * float(np.median([t.timings.identify / len(t.records) for t in trials]))


Variants = Mapping[str, Sequence[Experiment]]
Samples = Mapping[str, Sample]


class Row(NamedTuple):
    title: str
    paper: str
    variants: Variants
    judge: Callable[[Samples], Finding]
    yale: bool = False

    @property
    def experiments(self) -> list[Experiment]:
        return [experiment for variant in self.variants.values() for experiment in variant]

    def finding(self, result_of: Callable[[Experiment], Result]) -> Finding:
        results = {name: [result_of(e) for e in variant] for name, variant in self.variants.items()}
        values = {name: np.concatenate([r.accuracies for r in rs]) for name, rs in results.items()}
        return self.judge({name: Sample(100 * values[name], results[name]) for name in results})


class Paper(NamedTuple):
    title: str
    citation: str
    system: Experiment
    pipeline: Sequence[str]
    remarks: str
    rows: Sequence[Row]


def is_yale(faces: FaceSet) -> bool:
    """Whether a set has the make-up of Yale A: 15 people with 11 images each."""
    return np.bincount(faces.person).tolist() == [11] * 15


def variant(preset: str, repeats: int = 0, **changes: Any) -> list[Experiment]:
    """A preset on random 5/5 splits, or first 5 / last 5. In a name, `__` stands for a dot."""
    split = {"split": "random", "split.repeats": repeats} if repeats else {}
    paths = {name.replace("__", "."): value for name, value in changes.items()}
    return [Experiment().using(PRESETS[preset]).changed(split | paths)]


def figure(title: str, paper: float, experiments: Sequence[Experiment], note: str = "") -> Row:
    """An accuracy. It is reproduced if it lies within the range of our splits or seeds."""

    def judge(samples: Samples) -> Finding:
        ours = samples["Ours"]
        low, high = ours.values.min().round(2), ours.values.max().round(2)
        verdict = Verdict.REPRODUCED if paper <= high else Verdict.NOT_REPRODUCED
        spread = f" ({low:.1f}-{high:.1f} over {len(ours.values)} runs)" * (len(ours.values) > 1)
        return Finding(Verdict.EXCEEDED if paper < low else verdict, f"{ours.mean:.1f}%{spread}")

    return Row(title, f"{paper:g}% {note}".strip(), {"Ours": experiments}, judge)


def accuracies(samples: Samples) -> str:
    return "; ".join(f"{name}: {sample.mean:.1f}%" for name, sample in samples.items())


def times(samples: Samples) -> str:
    return "; ".join(f"{name}: {sample.ms:.3f} ms a face" for name, sample in samples.items())


def claim(
    title: str,
    paper: str,
    variants: Variants,
    holds: Callable[[Samples], Any],
    show: Callable[[Samples], str] = accuracies,
) -> Row:
    def judge(samples: Samples) -> Finding:
        return Finding(
            Verdict.REPRODUCED if holds(samples) else Verdict.NOT_REPRODUCED, show(samples)
        )

    return Row(title, paper, variants, judge)


def means(samples: Samples) -> np.ndarray:
    return np.array([sample.mean for sample in samples.values()])


def first_is_best(samples: Samples) -> bool:
    """Whether the first variant's mean is above every other's."""
    return bool(means(samples)[0] > means(samples)[1:].max())


def on_yale(row: Row) -> Row:
    return row._replace(title=f"Yale: {row.title}", yale=True)
