"""One-to-one verification: the error rates, a threshold to move, and the worst pairs."""

import numpy as np
import streamlit as st

from dashboard.charts import verdicts
from dashboard.charts import verification as charts
from dashboard.widgets import display
from dashboard.widgets.verification import curves, introduction
from facecore import Result
from facecore.evaluation import tables, verification
from facecore.evaluation.metrics import Pairs
from facecore.presets import describe
from facecore.rounding import percent, rounded

WORST = 6


def panel(result: Result) -> None:
    results = {describe(result.experiment): result}
    introduction(results)
    _figures(result)
    curves(results)
    _at_a_threshold(result)


def _figures(result: Result) -> None:
    meanings = {tables.EQUAL_ERROR_RATE: "Both rates, at the threshold where they are equal."}
    for fmr, heading in tables.FNMR_AT.items():
        meanings[heading] = f"Genuine pairs missed, when 1 impostor pair in {1 / fmr:,.0f} matches."
    means = tables.verification_figures(result).mean()
    display.metrics(
        (heading.removesuffix(" (%)"), f"{rounded(means[heading])}%", meaning)
        for heading, meaning in meanings.items()
    )


@st.fragment
def _at_a_threshold(result: Result) -> None:
    """A threshold belongs to one trained model, so this shows one split at a time."""
    st.subheader("At a threshold", anchor=False)
    split = 0
    if len(result.rounds) > 1:
        about = "Each split trains its own model, with its own scale of likeness."
        options = range(len(result.rounds))
        split = st.selectbox("In split", options, 0, lambda i: str(i + 1), help=about, width=160)
    pairs = result.pairs[split]
    threshold = _threshold(pairs, f"threshold:{hash(result.experiment)}:{split}")
    _rates(pairs, threshold)
    left, right = st.columns(2)
    with left:
        display.chart(charts.distributions(pairs, threshold), "Genuine and impostor scores")
    with right:
        display.chart(charts.error_rates(pairs, threshold), "Error rates against the threshold")
    _worst_pairs(result, split)


def _threshold(pairs: Pairs, key: str) -> float:
    likeness = np.concatenate(pairs).astype(float)
    digits = 2 - int(np.floor(np.log10(np.ptp(likeness) or 1)))  # 100 to 1,000 steps
    step = 10.0**-digits
    low, high = round(likeness.min() - step, digits), round(likeness.max() + step, digits)
    start = round(verification.equal_error_threshold(pairs), digits)
    about = "A pair matches if its likeness is above this. It starts near the equal error rate."
    return st.slider("Threshold", low, high, start, step, f"%.{max(digits, 0)}f", key, about)


def _rates(pairs: Pairs, threshold: float) -> None:
    at = verification.rates(pairs, np.array(threshold))
    precision = "None match" if np.isnan(at.precision) else percent(float(at.precision))
    display.metrics(
        [
            ("FMR", percent(float(at.fmr), 2), "The share of impostor pairs that match."),
            ("FNMR", percent(float(at.fnmr)), "The share of genuine pairs that do not."),
            ("Precision", precision, "The share of matches that are genuine."),
            ("Recall", percent(float(at.recall)), "The share of genuine pairs that match."),
            ("F1", percent(float(at.f1)), "The harmonic mean of precision and recall."),
        ],
        100,
    )


def _worst_pairs(result: Result, split: int) -> None:
    records, first = result.rounds[split], sum(map(len, result.rounds[:split]))
    st.markdown("**The least alike genuine pairs**")
    genuine = first + verification.worst_genuine(records)[:WORST]
    display.verdict_pages(result, genuine, "genuine", wording=verdicts.genuine_pair)
    st.markdown("**The most alike impostor pairs**, one for each test face")
    impostors = first + verification.worst_impostors(records)[:WORST]
    display.verdict_pages(result, impostors, "impostors", wording=verdicts.impostor_pair)
