"""One parameter over a range of values, as a list of experiments."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from facecore.errors import InputError
from facecore.experiment import SECTIONS, Experiment, Setting
from facecore.extractors.wavelet import FAMILIES
from facecore.preprocessing import CORRUPTIONS
from facecore.presets import PRESETS


def axes(experiment: Experiment) -> dict[str, Setting]:
    """All that can be swept, by path: each kind, and each parameter that accuracy depends on."""
    settings = {}
    for section in (section for section in SECTIONS if section != "rejection"):
        if len(SECTIONS[section]) > 1:
            settings[section] = experiment.kind(section)
        settings |= {setting.path: setting for setting in experiment.settings(section)}
    return settings


def with_value(experiment: Experiment, path: str, value: Any) -> Experiment:
    """Set a parameter, and whatever else it takes for that parameter to apply."""
    settings, section = axes(experiment), path.partition(".")[0]
    if path not in settings:
        raise InputError("This method does not have the parameter that is swept.")
    changes, when = {path: value}, settings[path].param.when
    while when:
        parent = settings[f"{section}.{when[0]}"]
        if parent.value not in when[1]:
            changes[parent.path] = when[1][0]
        when = parent.param.when
    return experiment.changed(changes)


def with_values(experiment: Experiment, values: Mapping[str, Any]) -> Experiment:
    """Set several parameters, all of which must then apply."""
    for path in sorted(values, key=lambda path: "." in path):
        experiment = with_value(experiment, path, values[path])
    if not values.items() <= experiment.flat().items():
        raise InputError("One of these two settings has no effect with the other.")
    return experiment


def spread(setting: Setting, low: float, high: float, count: int) -> list[Any]:
    """At most `count` values from low to high; evenly spaced, or by ratio for a log parameter."""
    values = (np.geomspace if setting.param.log else np.linspace)(low, high, count)
    rounded = (round(v) if setting.type is int else float(f"{v:.4g}") for v in values.tolist())
    return list(dict.fromkeys(rounded))


class Ready(NamedTuple):
    """A ready-made sweep. `preset` steps in where the experiment lacks the parameter."""

    label: str
    path: str
    values: list[Any]
    preset: str = "eigenfaces"
    changes: Mapping[str, Any] = {}

    def prepare(self, experiment: Experiment) -> Experiment:
        experiment = experiment.changed(self.changes)
        section = self.path.partition(".")[0]
        wanted = Experiment().using(PRESETS[self.preset]).changed(self.changes)
        have = axes(experiment).get(self.path)
        if have and have.param.label == axes(wanted)[self.path].param.label:
            return experiment
        if section == "split":
            return experiment.changed({"split": "random"})
        return experiment.using(wanted)


def _strengths(corruption: Any) -> list[Any]:
    setting = axes(Experiment(corruption=corruption.spec()))["corruption.strength"]
    return spread(setting, setting.param.low or 0, setting.param.high or 1, 9)


WAVELET = "wavelet-knn-svm"
READY = {
    "components": Ready(
        "Components", "projection.components", [1, 2, 3, 5, 8, 12, 20, 30, 50, 80, 120, 170]
    ),
    "energy": Ready("Energy", "projection.energy", [0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.99]),
    "training": Ready("Training images per person", "split.train", list(range(1, 10))),
    "k": Ready("Neighbours (k)", "classifier.k", list(range(1, 11))),
    "beta": Ready(
        "Trust threshold (β)", "classifier.beta", [i / 10 for i in range(11)], "pca-bp-knn"
    ),
    "hidden": Ready("Hidden units", "classifier.hidden", [10, 20, 40, 60, 100, 200, 400], "pca-bp"),
    "wavelet": Ready("Wavelet family", "extractor.family", list(FAMILIES), WAVELET),
    "levels": Ready("Wavelet levels", "extractor.levels", [1, 2, 3, 4, 5], WAVELET),
    "block": Ready(
        "Block length", "extractor.block", [1, 2, 4, 8], WAVELET, {"extractor": "wavelet"}
    ),
    "size": Ready("Image size", "preprocessing.scale", [0.05, 0.1, 0.15, 0.25, 0.5, 0.75, 1.0]),
    "people": Ready("Number of people", "people.count", [2, 5, 10, 15, 20, 30, 40]),
} | {
    corruption.kind: Ready(
        f"Damage: {corruption.label.lower()}",
        "corruption.strength",
        _strengths(corruption),
        changes={"corruption": corruption.kind},
    )
    for corruption in CORRUPTIONS
    if corruption.params
}
