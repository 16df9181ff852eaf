"""The rejection threshold and what it does."""

import numpy as np
import streamlit as st

from dashboard.charts import results as charts
from dashboard.widgets import display
from dashboard.widgets.sidebar import section
from facecore import Result


def panel(result: Result) -> None:
    rejection, records = result.experiment.rejection.build(), result.records
    strangers = bool(records["stranger"].any())
    left, right = st.columns([1, 2], gap="large")
    with left:
        section(result.experiment, "rejection")
    right.caption(
        "A face gets a name only if its likeness to that person is above a threshold. **Genuine** "
        "scores are faces against their own person. **Impostor** scores are "
        + (
            "strangers against the person they are taken for."
            if strangers
            else "faces against the most alike of the other people, as if their own were not "
            "enrolled. For real strangers, hold some out under *People and strangers*."
        )
        + " Each split's threshold is read off its own impostor scores."
    )
    if rejection.enabled:
        _counts(result, rejection.rate, strangers)
    left, right = st.columns(2)
    with left:
        st.markdown("**Genuine and impostor scores**")
        rate = rejection.rate if rejection.enabled else None
        display.chart(charts.histograms(result, rate), "Genuine and impostor scores")
    with right:
        st.markdown(f"**ROC** · equal error rate {result.equal_error_rate:.1%}")
        display.chart(charts.roc({"": result}), "ROC curve")
    if rejection.enabled and strangers:
        st.markdown("**Strangers who were given a name**")
        named = np.flatnonzero(records["stranger"] & result.accepted(rejection.rate))
        display.verdict_pages(result, named, "accepted")


def _counts(result: Result, rate: float, strangers: bool) -> None:
    counts = result.counts(rate)
    figures = [
        (
            "Identified",
            f"{counts.identification_rate:.1%}",
            "Enrolled people's faces that get the right name at this false-accept rate.",
        ),
        ("Right", counts.right, "Enrolled, accepted, and given the right name."),
        ("Wrong", counts.wrong, "Enrolled and accepted, but given another's name."),
        ("Rejected", counts.rejected, "Enrolled, but given no name: the false rejects."),
        ("Falsely accepted", counts.falsely_accepted, "Strangers' faces that were given a name."),
        ("Turned away", counts.turned_away, "Strangers' faces that were rightly given no name."),
    ]
    display.metrics(figures if strangers else figures[:4], 110)
