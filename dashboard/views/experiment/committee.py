"""A committee's error beside its members', and how far they agree."""

import streamlit as st

from dashboard.charts.committee import agreement
from dashboard.runtime import state
from dashboard.widgets import display
from facecore import Result
from facecore.evaluation.sweep import READY
from facecore.rounding import percent


def panel(result: Result) -> None:
    records = result.records[~result.records["stranger"]]
    doubtful = records["members_correct"] < 1
    display.metrics(
        [
            (
                "Committee's error",
                percent(1 - result.accuracy),
                "The share of test faces that the members get wrong together.",
            ),
            (
                "Members' mean error",
                percent(1 - result.member_accuracies.mean()),
                "The share that a member gets wrong alone, as a mean over the members.",
            ),
            (
                "Faces that a member missed",
                f"{doubtful.sum():,}",
                f"Of {len(records):,} test faces. Every member names the rest rightly.",
            ),
        ],
        width=170,
    )
    if doubtful.any():
        st.markdown(
            "A committee gains where its members err on different faces, and the rest outvote "
            "them. These are the faces that at least one member missed."
        )
        display.chart(agreement(records[doubtful]), "Faces by the share of members that were right")
    about = "Draws both errors against the number of members."
    if st.button("Sweep the members", icon=":material/show_chart:", help=about):
        _sweep_members()


def _sweep_members() -> None:
    for key in ("sweep.x.values", "sweep.by", "sweep.by.values"):
        state.choose(key, None)
    state.choose("sweep.x", READY["members"].path)
    state.choose("sweep.y", "error")
    st.switch_page("app_pages/sweep.py")
