"""One parameter over a range of values, as a list of experiments."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from facecore.experiment import SECTIONS, Experiment, Setting
from facecore.extractors.wavelet import FAMILIES
from facecore.parts import Param
from facecore.presets import PRESETS


def axes(experiment: Experiment) -> dict[str, Setting]:
    """All that can be swept, by path: each kind, and each parameter that accuracy depends on."""
    settings = {}
    for section in SECTIONS:
        if section == "rejection":
            continue
        if len(SECTIONS[section]) > 1:
            settings[section] = experiment.kind(section)
        for setting in experiment.settings(section):
            if setting.param.choices or setting.type not in (str, tuple):  # Free text has no range.
                settings[setting.path] = setting
    return settings


def with_value(experiment: Experiment, path: str, value: Any) -> Experiment:
    """One point of a sweep. Whatever the parameter depends on is switched on."""
    return experiment.changed({path: value})


def spread(setting: Setting, low: float, high: float, count: int) -> list[Any]:
    """At most `count` values from low to high; evenly spaced, or by ratio for a log parameter."""
    values = (np.geomspace if setting.param.log else np.linspace)(low, high, count)
    rounded = (round(v) if setting.type is int else float(f"{v:.4g}") for v in values.tolist())
    return list(dict.fromkeys(rounded))


class Ready(NamedTuple):
    """A ready-made sweep. `otherwise` brings the parameter to an experiment that lacks it."""

    label: str
    path: str
    values: list[Any]
    otherwise: Mapping[str, Any] = PRESETS["eigenfaces"].flat()

    def prepare(self, experiment: Experiment) -> Experiment:
        wanted = experiment.changed(self.otherwise)
        has_it = _swept(experiment, self.path) == _swept(wanted, self.path)
        return experiment if has_it else wanted


def _swept(experiment: Experiment, path: str) -> Param | None:
    """A parameter's declaration, which tells apart two that only share a name."""
    section, _, name = path.partition(".")
    return getattr(experiment, section).part.params.get(name)


def _strengths(corruption: Any) -> list[Any]:
    setting = axes(Experiment(corruption=corruption.spec()))["corruption.strength"]
    return spread(setting, setting.param.low or 0, setting.param.high or 1, 9)


WAVELET, FUSION, NETWORK, ENSEMBLE = (
    PRESETS[name].flat() for name in ("wavelet-knn-svm", "pca-bp-knn", "pca-bp", "random-lda")
)
READY = {
    "components": Ready(
        "Components", "projection.components", [1, 2, 3, 5, 8, 12, 20, 30, 50, 80, 120, 170]
    ),
    "energy": Ready("Energy", "projection.energy", [0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.99]),
    "training": Ready(
        "Training images per person", "split.train", list(range(1, 10)), {"split": "random"}
    ),
    "k": Ready("Neighbours (k)", "classifier.k", list(range(1, 11))),
    "beta": Ready("Trust threshold (β)", "classifier.beta", [i / 10 for i in range(11)], FUSION),
    "hidden": Ready("Hidden units", "classifier.hidden", [10, 20, 40, 60, 100, 200, 400], NETWORK),
    "members": Ready("Ensemble members", "classifier.members", [1, 2, 3, 5, 10, 20, 40], ENSEMBLE),
    "randomness": Ready(
        "Ensemble randomness", "classifier.others", [1, 10, 25, 50, 75, 100, 125], ENSEMBLE
    ),
    "wavelet": Ready("Wavelet family", "extractor.family", list(FAMILIES), WAVELET),
    "levels": Ready("Wavelet levels", "extractor.levels", [1, 2, 3, 4, 5], WAVELET),
    "block": Ready("Block length", "extractor.block", [1, 2, 4, 8], WAVELET),
    "size": Ready("Image size", "preprocessing.scale", [0.05, 0.1, 0.15, 0.25, 0.5, 0.75, 1.0]),
    "people": Ready("Number of people", "people.count", [2, 5, 10, 15, 20, 30, 40]),
} | {
    corruption.kind: Ready(
        f"Damage: {corruption.label.lower()}",
        "corruption.strength",
        _strengths(corruption),
        {"corruption": corruption.kind},
    )
    for corruption in SECTIONS["corruption"]
    if corruption.params
}
