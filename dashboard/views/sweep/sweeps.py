"""A sweep as people type and read it: values from text, and results as curves and a table."""

import re
from collections.abc import Callable, Mapping
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.charts.base import axis
from dashboard.charts.plots import Line, lines
from facecore import Experiment, InputError, Result
from facecore.evaluation import tables
from facecore.evaluation.comparison import figures
from facecore.evaluation.sweep import spread
from facecore.experiment import STAGES, Setting

MOST_VALUES, MOST_CELLS = 400, 1000
NUMBER = r"(-?\d*\.?\d+(?:e-?\d{1,2})?)"
ITEM = re.compile(rf"{NUMBER}(?:\s*(?:-|–|to)\s*{NUMBER}(?:\s*by\s*{NUMBER})?)?")


class Measure(NamedTuple):
    """`of_members` gives a second curve for a committee: the mean of its members alone."""

    label: str
    of_splits: Callable[[Result], Any]
    of_members: Callable[[Result], Any] | None = None

    def curves(self, name: str, result: Result) -> dict[str, Any]:
        curves = {name: self.of_splits(result)}
        if self.of_members and result.classifier.is_committee:
            curves[f"{name}: members' mean"] = self.of_members(result)
        return curves


def _verification(heading: str) -> Measure:
    return Measure(heading, lambda result: tables.verification_figures(result)[heading])


MEASURES = {
    "accuracy": Measure("Accuracy (%)", lambda r: 100 * r.accuracies),
    "error": Measure(
        "Error (%)", lambda r: 100 - 100 * r.accuracies, lambda r: 100 - 100 * r.member_accuracies
    ),
    "time": Measure(
        "Time to train and test (ms)", lambda r: [1000 * sum(t.timings) for t in r.trials]
    ),
    "eer": _verification(tables.EQUAL_ERROR_RATE),
    "fnmr-1": _verification(tables.FNMR_AT[0.01]),
    "fnmr-0.1": _verification(tables.FNMR_AT[0.001]),
}


def unit(setting: Setting) -> int:
    return 100 if setting.param.percent else 1


def with_unit(label: str, setting: Setting) -> str:
    return f"{label} (%)" if setting.param.percent else label


def write_values(setting: Setting, values: list[Any]) -> str:
    return ", ".join(f"{value * unit(setting):g}" for value in values)


def read_values(setting: Setting, text: str) -> list[Any]:
    """Numbers and ranges, such as "1, 3, 5" or "1-170" or "0-80 by 10", in rising order."""
    text, values = text.replace("%", "").lower()[:4000], set()
    if ITEM.sub("", text).strip(",; ") or not ITEM.search(text):
        raise InputError(
            "Write the values as a list, such as 1, 3, 5, or a range, such as 1-170 or 0-80 by 10."
        )
    for item in ITEM.findall(text):
        values.update(_expand(setting, *(float(n) / unit(setting) if n else None for n in item)))
        if len(values) > MOST_VALUES:
            raise InputError(f"That is more than {MOST_VALUES} values. Use a larger step.")
    return sorted(values)


def _expand(setting: Setting, first: Any, last: Any, step: Any) -> list[Any]:
    param = setting.param
    low, high = sorted((first, first if last is None else last))
    if low < (param.low or 0) or high > (param.high or 0):
        raise InputError(
            f"{param.label} runs from {param.show(param.low)} to {param.show(param.high)}."
        )
    if setting.type is int and (low % 1 or high % 1):
        raise InputError(f"{param.label} takes whole numbers.")
    if param.log and not step:
        return spread(setting, low, high, 9)
    step = abs(step or param.step_for(setting.type))
    count = min(int((high - low) / step + 1e-9), MOST_VALUES) + 1
    return [setting.type(round(low + i * step, 10)) for i in range(count)]


class Curve(NamedTuple):
    """An experiment, and the values that set this curve apart."""

    base: Experiment
    values: Mapping[str, Any] = {}


class Sweep:
    """Each point has a name. `cells` gives its experiment, or why there is none."""

    def __init__(self, x: Setting, values: list[Any], curves: Mapping[str, Curve]) -> None:
        if not 0 < len(values) * len(curves) <= MOST_CELLS:
            raise InputError(f"Choose values and curves that make 1 to {MOST_CELLS:,} experiments.")
        self.x, self.curves = x, curves
        self.points: dict[str, tuple[str, Any]] = {}
        self.cells: dict[str, Experiment | str] = {}
        for value, (label, curve) in product(values, curves.items()):
            point = f"{x.param.label} {x.param.show(value)}"
            name = f"{label}, {point}" if len(curves) > 1 else point
            self.points[name] = label, value
            try:
                self.cells[name] = curve.base.changed({**curve.values, x.path: value})
            except InputError as error:
                self.cells[name] = str(error)

    @property
    def experiments(self) -> dict[str, Experiment]:
        return {name: cell for name, cell in self.cells.items() if not isinstance(cell, str)}

    @property
    def is_of_method(self) -> bool:
        """Whether one may choose the value across. A test's settings, such as damage, are given."""
        return self.x.path.partition(".")[0] in STAGES

    @property
    def x_label(self) -> str:
        return with_unit(self.x.param.label, self.x)

    def place(self, value: Any) -> Any:
        return value * unit(self.x) if self.x.type in (int, float) else self.x.param.show(value)

    def figure(self, results: Mapping[str, Result], measure: Measure) -> go.Figure:
        points: dict[str, list[tuple]] = {}
        for name, result in results.items():
            label, value = self.points[name]
            for curve, values in measure.curves(label, result).items():
                points.setdefault(curve, []).append(
                    (self.place(value), np.mean(values), min(values), max(values))
                )
        curves = {}
        for curve, rows in points.items():
            x, mean, low, high = zip(*rows)
            curves[curve] = Line(x, mean, (low, high) if low != high else None)
        kind = "linear" if self.x.type in (int, float) else "category"
        x_axis = axis(self.x_label, type="log" if self.x.param.log else kind)
        return lines(curves, x_axis, axis(measure.label), height=360)

    def table(self, results: Mapping[str, Result]) -> pd.DataFrame:
        return pd.DataFrame(
            {"Curve": self.points[name][0], self.x_label: self.place(self.points[name][1])}
            | figures(result)
            | tables.committee_figures(result)
            | tables.verification_figures(result).mean().to_dict()
            for name, result in results.items()
        )
