"""Who decided what in a classifier with two members, and accuracy against its threshold."""

from functools import partial

import numpy as np

from dashboard.charts.base import axis, mark
from dashboard.charts.plots import Line, lines
from dashboard.runtime import state
from dashboard.widgets import display, jobs
from dashboard.widgets.controls import control, pick
from facecore import Result
from facecore.evaluation.sweep import spread
from facecore.experiment import Setting


def panel(result: Result) -> None:
    first, second = result.experiment.classifier.build().member_labels
    records = result.records
    known = ~records["stranger"]
    referred = int((records["referred"] & known).sum())
    mended = np.flatnonzero(records["correct"] & ~records["first_correct"])
    caused = np.flatnonzero(~records["correct"] & records["first_correct"])
    display.metrics(
        [
            (f"Decided by {first}", result.tested - referred, f"Faces that {first} settled alone."),
            (f"Decided by {second}", referred, f"Faces on which {second} was asked."),
            (
                "Errors mended",
                len(mended),
                f"Wrong by {first} alone; right once {second} was asked.",
            ),
            (
                "Errors caused",
                len(caused),
                f"Right by {first} alone; wrong once {second} was asked.",
            ),
        ]
    )
    for setting in result.experiment.settings("classifier"):
        if not setting.param.refits and setting.path != result.experiment.tuning.path:
            control(setting, partial(state.change, setting.path), key=f"beside:{setting.path}")
            _curve(result, setting)
    groups = {
        "second": (f"Decided by {second}", np.flatnonzero(records["referred"] & known)),
        "first": (f"Decided by {first}", np.flatnonzero(~records["referred"] & known)),
        "mended": (f"Errors mended by asking {second}", mended),
        "caused": (f"Errors caused by asking {second}", caused),
    }
    labels = {key: f"{label} ({len(faces):,})" for key, (label, faces) in groups.items()}
    about = "Every card, on the other tabs too, says which member decided."
    chosen = pick("Faces to show", labels, "experiment.decided", about)
    display.verdict_pages(result, groups[chosen][1], chosen)


def _curve(result: Result, setting: Setting) -> None:
    param = setting.param
    values = spread(setting, param.low or 0, param.high or 1, 21)
    named = {str(value): result.experiment.changed({setting.path: value}) for value in values}
    results = jobs.finished(named, jobs.run_all("fusion", named.values()))
    line = Line([float(value) for value in results], [100 * r.accuracy for r in results.values()])
    figure = lines(
        {"": line},
        axis(param.label),
        axis("Accuracy (%)"),
        height=300,
        **mark(setting.value, "Now"),
    )
    display.chart(figure, f"Accuracy against {param.label}")
