"""Verification curves and scores, for one method or several."""

from functools import partial

import streamlit as st

from dashboard.charts.verification import CURVES
from dashboard.export import scores
from dashboard.runtime import queues, state
from dashboard.runtime.edits import bound
from dashboard.widgets import display
from facecore.evaluation.comparison import Results

SCORED_BY = (
    "A pair is scored by its likeness: to that person's nearest training face, or their subspace. "
    "Votes, means, SVMs, networks and fusion rules only rank people, and do not change it."
)
MEANINGS = {
    "DET curve": "The two errors against each other, as the threshold moves. Lower is better. A "
    "curve leaves the chart at the bottom where it makes no false non-matches.",
    "ROC curve": "How many genuine pairs match, for each share of impostor pairs that do. Higher "
    "is better.",
    "Precision-recall curve": "Recall is the share of genuine pairs that match, and precision the "
    "share of matches that are genuine. Higher is better.",
}


def introduction(results: Results) -> None:
    each = next(iter(results.values())).pairs
    genuine, impostor = (sum(map(len, side)) for side in zip(*each))
    text = (
        "Is this face that person? Each test face is compared with each enrolled person, which "
        f"makes {genuine:,} **genuine** and {impostor:,} **impostor** pairs. The false match "
        "rate (FMR) is the share of impostor pairs that are accepted, and the false non-match rate "
        "(FNMR) the share of genuine pairs that are turned away."
    )
    if len(each) > 1:
        text += f" Figures and curves are means over the {len(each)} splits."
    if (fewest := min(len(pairs.impostor) for pairs in each)) < 1000:
        text += f" A split has only {fewest} impostor pairs, so 0.1% FMR means no false match."
    st.caption(text, help=SCORED_BY)


def curves(results: Results) -> None:
    key, names = f"{state.page()}.curve", list(CURVES)
    name = state.choice(key) if state.choice(key) in CURVES else names[0]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.segmented_control(
            "Curve",
            names,
            default=name,
            required=True,
            format_func=lambda name: name.removesuffix(" curve"),
            help="Three views of the same trade-off.",
            **bound(key, name, partial(state.choose, key)),
        )
        st.space("stretch")
        display.download(
            "Download scores",
            lambda: queues.submit(partial(scores.to_file, results), "reports").result(),
            scores.file_name(results),
            "A table with a row for each test face against each enrolled person.",
        )
    st.caption(MEANINGS[name])
    display.chart(CURVES[name](results), name)
