"""A paper's figure or claim, the experiments that test it, and what we find."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from facecore.evaluation.result import Result
from facecore.evaluation.sweep import axes
from facecore.experiment import Experiment
from facecore.presets import PRESETS
from facecore.published.verdicts import Sample, Verdict, above, every, exactly
from facecore.rounding import rounded

# The methods that a row compares, by name. Each is one experiment, or one for each seed or setting.
Variants = Mapping[str, Sequence[Experiment]]
Samples = Mapping[str, Sample]


class Finding(NamedTuple):
    verdict: Verdict
    ours: str


class Row(NamedTuple):
    title: str
    paper: str
    variants: Variants
    judge: Callable[[Samples], Finding]
    yale: bool = False

    @property
    def experiments(self) -> dict[str, Experiment]:
        """Each of the row's experiments, named by its variant and what sets it apart there."""
        return {
            ", ".join([name, *_differences(experiment, experiments)]): experiment
            for name, experiments in self.variants.items()
            for experiment in experiments
        }

    def finding(self, result_of: Callable[[Experiment], Result]) -> Finding:
        results = {name: list(map(result_of, some)) for name, some in self.variants.items()}
        return self.judge({name: Sample.of(some) for name, some in results.items()})


class Paper(NamedTuple):
    short_title: str
    title: str
    citation: str
    system: Experiment
    pipeline: Sequence[str]
    remarks: str
    rows: Sequence[Row]


def _differences(experiment: Experiment, among: Sequence[Experiment]) -> list[str]:
    if len(among) == 1:
        return []
    if among[0].seed != among[1].seed:
        return [f"seed {experiment.seed}"]
    others = [other.flat() for other in among]
    return [
        f"{setting.param.label.lower()} {setting.param.show(setting.value)}"
        for path, setting in axes(experiment).items()
        if len({other.get(path) for other in others}) > 1
    ]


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
        verdict = Verdict.EXCEEDED if paper < low else exactly(paper <= high)
        text = f"{rounded(ours.mean)}%"
        if len(ours.values) > 1:
            runs = f"{len(ours.values)} {'splits' if ours.over_splits else 'seeds'}"
            text += f" (mean of {runs}, {rounded(low)}-{rounded(high)})"
        return Finding(verdict, text)

    return Row(title, f"{paper:g}% {note}".strip(), {"Ours": experiments}, judge)


def accuracies(samples: Samples) -> str:
    text = "; ".join(f"{name}: {rounded(sample.mean)}%" for name, sample in samples.items())
    averaged = [sample for sample in samples.values() if len(sample.results) > 1]
    if averaged:
        text += f" (means over {'settings' if averaged[0].over_splits else 'seeds'})"
    return text


def times(samples: Samples) -> str:
    each = (f"{name}: {rounded(s.milliseconds().mean, 3)} ms" for name, s in samples.items())
    return f"{'; '.join(each)} a face"


def claim(
    title: str,
    paper: str,
    variants: Variants,
    verdict: Callable[[Samples], Verdict],
    show: Callable[[Samples], str] = accuracies,
) -> Row:
    return Row(title, paper, variants, lambda samples: Finding(verdict(samples), show(samples)))


def first_is_best(samples: Samples) -> Verdict:
    first, *others = samples.values()
    return every(above(first, other) for other in others)


def first_is_worst(samples: Samples) -> Verdict:
    first, *others = samples.values()
    return every(above(other, first) for other in others)


def near_the_best(sample: Sample, samples: Samples, points: float) -> Verdict:
    """The verdict on "it is less than that many points below any other"."""
    return every(above(sample, other, by=-points) for other in samples.values())


def on_yale(row: Row) -> Row:
    return row._replace(title=f"Yale: {row.title}", yale=True)
