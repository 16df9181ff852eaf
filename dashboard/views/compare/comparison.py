"""The Compare page's views of several results."""

import numpy as np
import pandas as pd
import streamlit as st

from dashboard.charts import results as charts
from dashboard.runtime import state
from dashboard.text import counted, plain
from dashboard.widgets import display, jobs
from dashboard.widgets.controls import pick
from facecore import Experiment, Recipe
from facecore.evaluation import comparison
from facecore.evaluation.comparison import Results
from facecore.experiment import SECTIONS
from facecore.preprocessing import Preprocessing


def significance(results: Results) -> None:
    found = comparison.differences(results)
    if not found:
        st.markdown("Add a second method to see whether the two differ.")
        return
    st.markdown("\n".join(f"- {plain(d.sentence)}" for d in found[: len(results) - 1]))
    st.caption(
        "One split is judged by McNemar's test, on the faces where two methods disagree. Several "
        "are judged by the corrected resampled t-test, which allows for splits sharing faces. "
        f"Holm's correction then allows for testing {counted(len(found), 'pair')}. “Could be "
        "chance” does not show that two methods are equal."
    )
    columns = ["Ahead", "Behind", "Gap (points)", "Test", "p", "p after Holm", "Significant at 5%"]
    rows = [(*d._replace(gap=100 * d.gap)[:-1], "Yes" if d.is_real else "No") for d in found]
    display.table(pd.DataFrame(rows, columns=columns), "Differences")


def splits(results: Results) -> None:
    several = len(next(iter(results.values())).rounds) > 1
    st.caption(
        "Each dot is one split."
        if several
        else "One split, with its 95% interval. Choose a random split with repeats, or k-fold, "
        "to see the spread."
    )
    display.chart(charts.distributions(results), "Accuracy on each split")


def speed(results: Results) -> None:
    st.caption(
        "Up and to the left is better. Times are those of the real computation, on one core."
    )
    display.chart(charts.speed(results), "Accuracy against time")


def cmc(results: Results) -> None:
    st.caption("How often the right person is among each method's first few guesses.")
    display.chart(charts.cmc(results), "Cumulative match curves")


def roc(results: Results) -> None:
    st.caption(
        "How many genuine faces pass a threshold that lets a given share of impostors through."
    )
    display.chart(charts.roc(results), "ROC curves")


def faces(results: Results) -> None:
    names = list(results)
    left, right = st.columns(2)
    good = left.selectbox("Right by", names, help="Shows the faces that this method gets right…")
    bad = right.selectbox("Wrong by", names, len(names) - 1, help="…and this one gets wrong.")
    which = comparison.only_right(results[good], results[bad])
    st.markdown(f"**{counted(len(which), 'face')}**, with the match that {plain(bad)} made")
    display.verdict_pages(results[bad], which, "disagree", "")
    missed = comparison.missed_by_all(results)
    st.markdown(f"**{counted(len(missed), 'face')} that every method misses**")
    display.verdict_pages(results[names[0]], missed, "missed", "")


def grid(experiment: Experiment) -> None:
    st.caption(
        "Every extractor with every classifier, at their default settings, on faces of 48 × 56 "
        "pixels. Click a cell to open it."
    )
    projections = {part.kind: part.label for part in SECTIONS["projection"]}
    projection = pick(
        "Projection between them",
        projections,
        "compare.projection",
        "Applied in every cell.",
        "pca",
    )
    extractors, classifiers = SECTIONS["extractor"], SECTIONS["classifier"]
    small = Preprocessing.spec(size="fixed", width=48, height=56)
    base = experiment.using(Recipe(preprocessing=small)).changed({"projection": projection})
    named = {
        f"{e.label} with {c.label}": base.changed({"extractor": e.kind, "classifier": c.kind})
        for e in extractors
        for c in classifiers
    }

    def table(outcomes: jobs.Outcomes) -> pd.DataFrame:
        done = jobs.finished(named, outcomes)
        values = [100 * done[name].accuracy if name in done else np.nan for name in named]
        rows, columns = [e.label for e in extractors], [c.label for c in classifiers]
        return pd.DataFrame(np.reshape(values, (len(rows), -1)), rows, columns)

    outcomes = jobs.run_all(
        "grid", named.values(), lambda o: display.early_chart(charts.grid(table(o)))
    )
    jobs.report_failures(named, outcomes)
    if jobs.finished(named, outcomes):
        if cell := display.clicked(
            charts.grid(table(outcomes)), "Extractors by classifiers", "grid"
        ):
            state.open_experiment(list(named.values())[cell[0] * len(classifiers) + cell[1]])
        display.table_downloads(table(outcomes).rename_axis("Extractor").reset_index(), "Grid")
