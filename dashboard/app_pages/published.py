from functools import partial

import pandas as pd
import streamlit as st

from dashboard.charts import cards
from dashboard.runtime import compute, state
from dashboard.text import plain
from dashboard.widgets import display, jobs
from dashboard.widgets.tabs import tabs
from facecore import Experiment, Result
from facecore.published import PAPERS
from facecore.published.rows import Finding, Paper, Row, Verdict, is_yale

BADGES = {
    Verdict.REPRODUCED: ":blue-badge[:material/check: {}]",
    Verdict.EXCEEDED: ":violet-badge[:material/arrow_upward: {}]",
    Verdict.NOT_REPRODUCED: ":orange-badge[:material/close: {}]",
    Verdict.NEEDS_YALE: ":gray-badge[{}]",
}
WIDTHS = [3, 3, 4, 2.4, 1.3]

yale_sets = [key for key, faces in compute.sets().items() if is_yale(faces)]
yale = (
    state.experiment().data.id
    if state.experiment().data.id in yale_sets
    else next(iter(yale_sets), None)
)


def placed(row: Row, experiment: Experiment) -> Experiment:
    return compute.on_set(experiment, yale) if row.yale and yale else experiment


def finding(row: Row, outcomes: jobs.Outcomes) -> Finding | None:
    if row.yale and not yale:
        return Finding(Verdict.NEEDS_YALE, "")
    found = {e: r for e in row.experiments if isinstance(r := outcomes.get(placed(row, e)), Result)}
    return row.finding(found.__getitem__) if len(found) == len(set(row.experiments)) else None


def table(paper: Paper, outcomes: jobs.Outcomes, live: bool = False) -> pd.DataFrame:
    rows = []
    for number, row in enumerate(paper.rows):
        found = finding(row, outcomes)
        cells = st.container(border=True).columns(WIDTHS, gap="xsmall", vertical_alignment="center")
        cells[0].markdown(f"**{plain(row.title)}**")
        cells[1].markdown(f":gray[Paper:] {plain(row.paper)}")
        cells[2].markdown(
            f":gray[Ours:] {plain(found.ours) if found and found.ours else ':gray[not run yet]'}"
        )
        if found:
            cells[3].markdown(BADGES[found.verdict].format(found.verdict.value))
            rows.append((row.title, row.paper, found.ours, found.verdict.value))
        if not live and (yale or not row.yale):
            about = "Opens one of this row's experiments on the first page."
            if variant := cells[4].menu_button(
                "Open",
                list(row.variants),
                key=f"open:{paper.title}:{number}",
                help=about,
                type="tertiary",
            ):
                state.open_experiment(placed(row, row.variants[variant][0]))
    return pd.DataFrame(rows, columns=["Result", "Paper", "Ours", "Verdict"])


def section(paper: Paper) -> None:
    st.header(paper.title, anchor=False)
    st.caption(plain(paper.citation))
    st.html(cards.steps(paper.pipeline))
    st.markdown(paper.remarks)
    about = (
        "Opens this system's mean face, bases, rebuilt faces and training curve, as it has them."
    )
    if st.button("See it in pictures", icon=":material/layers:", help=about):
        state.open_experiment(paper.system, "inside")
    if any(row.yale for row in paper.rows):
        if yale:
            st.caption(f"Yale rows run on “{plain(compute.sets()[yale].name)}”.")
        else:
            st.page_link(
                "app_pages/data.py",
                label="Load Yale A to run its rows",
                icon=":material/folder_open:",
            )
    experiments = [
        placed(row, e) for row in paper.rows if yale or not row.yale for e in row.experiments
    ]
    outcomes = jobs.run_all(paper.title, experiments, lambda o: table(paper, o, live=True), ask=0)
    jobs.report_failures({f"experiment {i + 1}": e for i, e in enumerate(experiments)}, outcomes)
    display.table_downloads(table(paper, outcomes), "Published results")


st.title("Published results", anchor=False)
st.markdown(
    "Five papers' figures and claims, beside what the same method gives on this machine. A "
    "figure is **reproduced** if it lies within the range of our splits or seeds, and a claim if "
    "its ordering holds for the means. Some do not hold. That is the lesson: a small lead on one "
    "data set often does not survive another split."
)
names = ("1. BP + k-NN", "2. PCA + FLD", "3. Wavelet", "4. DCT", "5. Gabor + NMF")
tabs({name: partial(section, paper) for name, paper in zip(names, PAPERS)}, "paper")
