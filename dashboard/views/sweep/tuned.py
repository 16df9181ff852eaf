"""The honest figure beside a sweep's best point: the value is chosen without the test faces."""

from typing import Any

import pandas as pd
import streamlit as st

from dashboard.export.report import Blocks
from dashboard.text import plain
from dashboard.views.sweep.sweeps import Sweep
from dashboard.widgets import jobs, pins
from facecore import Experiment, Result
from facecore.experiment import STAGES
from facecore.rounding import percent

ASK = 3.0  # estimated seconds


def experiments(sweep: Sweep) -> dict[str, Experiment]:
    """For each curve, its method tuned over the values across.

    A test's setting is not tuned, and nor is a method in which another setting is.
    """
    if not sweep.is_of_method:
        return {}
    curves: dict[str, dict] = {}
    for name, experiment in sweep.experiments.items():
        curve, value = sweep.points[name]
        if not experiment.tuning.path:
            curves.setdefault(curve, {})[value] = experiment
    return {
        curve: _start(sweep, curve, points).tuned(sweep.x.path, points)
        for curve, points in curves.items()
        if len(points) > 1
    }


def _start(sweep: Sweep, curve: str, points: dict[Any, Experiment]) -> Experiment:
    """A change of kind drops settings, so kinds start from the point that had none, if any."""
    kinds = {stage: getattr(sweep.curves[curve].base, stage).kind for stage in STAGES}
    return points.get(kinds.get(sweep.x.path), next(iter(points.values())))


def panel(sweep: Sweep) -> dict[str, Result]:
    if not (named := experiments(sweep)):
        return {}
    with st.container(border=True):
        st.markdown(
            "**The figure to quote**",
            help="For each split, the value is chosen by 5-fold cross-validation within the "
            "training faces. Only then does the method meet the test faces.",
        )
        outcomes = jobs.run_all("tuning", named.values(), ask=ASK)
        jobs.report_failures({f"tuning {name}": e for name, e in named.items()}, outcomes)
        results = jobs.finished(named, outcomes)
        for curve, result in results.items():
            lead = f"{plain(curve)}, tuned" if len(named) > 1 else "Tuned"
            low, high = map(percent, result.interval)
            st.markdown(
                f"{lead} without the test faces: **{percent(result.accuracy)}** (95% interval "
                f"{low} to {high}). :gray[{plain(result.tuning_note)}]"
            )
        about = "Puts the tuned method on the Compare page. It is tuned again on each split there."
        if results and st.button("Pin the tuned method", icon=":material/push_pin:", help=about):
            pins.pin(result.experiment.recipe for result in results.values())
            st.switch_page("app_pages/compare.py")
    return results


def blocks(results: dict[str, Result]) -> Blocks:
    """For the report."""
    rows = [(curve, 100 * r.accuracy, r.tuning_note) for curve, r in results.items()]
    if rows:
        table = pd.DataFrame(rows, columns=["Curve", "Accuracy (%)", "Chosen"])
        yield "Tuned without the test faces", table
