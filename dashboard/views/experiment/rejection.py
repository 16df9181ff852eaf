"""Open-set identification: the rejection threshold and what it does."""

import numpy as np
import streamlit as st

from dashboard.charts import results as charts
from dashboard.charts.verdicts import against, score
from dashboard.widgets import display
from dashboard.widgets.controls import pick
from dashboard.widgets.sidebar import section
from facecore import Result
from facecore.evaluation import metrics
from facecore.rounding import percent


def panel(result: Result) -> None:
    rejection = result.experiment.rejection.build()
    left, right = st.columns([1, 2], gap="large")
    with left:
        section(result.experiment, "rejection")
    right.caption(_explanation(result))
    if not rejection.enabled:
        _charts(result, None)
        return
    thresholds = result.thresholds(rejection.rate)
    accepted = result.records["likeness"] > thresholds
    _counts(result, accepted, thresholds)
    _charts(result, float(np.median(thresholds)))
    _faces(result, accepted, thresholds)


def _explanation(result: Result) -> str:
    text = (
        "A face gets a name only if its likeness to that person is above a threshold. The "
        "threshold lets the chosen share of the other strangers through, and is then tried on a "
        "person who had no part in it, so the share that really gets in can be higher."
    )
    if result.records["stranger"].any():
        return text
    return (
        f"{text} There are no strangers here, so each face stands in for one, as if its own person "
        "were not enrolled. For real ones, hold some out under *People and strangers*."
    )


def _counts(result: Result, accepted: np.ndarray, thresholds: np.ndarray) -> None:
    counts = metrics.count(result.records, accepted)
    low, high = score(thresholds.min()), score(thresholds.max())
    figures = [
        (
            "Threshold",
            score(np.median(thresholds)),
            f"The median likeness asked for. Between people and splits it runs from {low} to "
            f"{high}.",
        ),
        (
            "Identified",
            percent(counts.identification_rate),
            "Enrolled people's faces that get the right name at this false-accept rate.",
        ),
        ("Right", counts.right, "Enrolled, accepted, and given the right name."),
        ("Wrong", counts.wrong, "Enrolled and accepted, but given another's name."),
        ("Rejected", counts.rejected, "Enrolled, but given no name: the false rejects."),
    ]
    if result.records["stranger"].any():
        figures += [
            (
                "Falsely accepted",
                counts.falsely_accepted,
                "Strangers' faces that were given a name.",
            ),
            ("Turned away", counts.turned_away, "Strangers' faces, rightly given no name."),
        ]
    display.metrics(figures, 130)


def _charts(result: Result, threshold: float | None) -> None:
    left, right = st.columns(2)
    with left:
        st.markdown("**Likeness to the first choice**")
        display.chart(charts.first_choices(result, threshold), "Likeness to the first choice")
    with right:
        st.markdown("**Open-set identification**")
        display.chart(charts.open_set({"": result}), "Open-set identification")


def _faces(result: Result, accepted: np.ndarray, thresholds: np.ndarray) -> None:
    stranger = result.records["stranger"]
    groups = {"rejected": ("Enrolled, but given no name", ~stranger & ~accepted)}
    if stranger.any():
        groups["accepted"] = "Strangers who were given a name", stranger & accepted
        groups["turned-away"] = "Strangers who were turned away", stranger & ~accepted
    labels = {key: f"{label} ({faces.sum():,})" for key, (label, faces) in groups.items()}
    chosen = pick("Faces to show", labels, "experiment.rejected", "The most alike come first.")
    order = np.argsort(-result.records["likeness"], kind="stable")
    which = order[groups[chosen][1][order]]
    # One short page: these cards are drawn again at each move of the slider.
    display.verdict_pages(result, which, chosen, wording=against(thresholds), size=6)
