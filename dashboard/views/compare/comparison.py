"""The Compare page's views of several results."""

import numpy as np
import pandas as pd
import streamlit as st

from dashboard.charts import comparison as charts
from dashboard.charts import results as curves
from dashboard.runtime import state
from dashboard.text import counted, plain
from dashboard.widgets import display, jobs
from dashboard.widgets import verification as pairs
from dashboard.widgets.controls import pick
from facecore import Experiment, Recipe
from facecore.evaluation import comparison
from facecore.evaluation.comparison import Results
from facecore.experiment import SECTIONS
from facecore.preprocessing import Preprocessing


def accuracy(results: Results) -> None:
    display.chart(charts.accuracies(results), "Accuracy of each method")
    meaning = "Each dot is a method's accuracy, and its bar the 95% interval."
    if comparison.ties(results):
        meaning += " On the right, methods with a dot on the same line cannot be told apart."
    elif len(results) > 1:
        meaning += " Every one of these methods can be told from the others."
    st.caption(meaning)
    table = comparison.leaderboard(results)
    if all(len(result.accuracies) == 1 for result in results.values()):
        table = table.drop(columns=["Lowest (%)", "Highest (%)"])  # both repeat the accuracy
    display.wrapped_table(table, "Leaderboard")


def significance(results: Results) -> None:
    found = comparison.differences(results)
    if not found:
        st.markdown("Add a second method to see whether the two differ.")
        return
    st.markdown("\n".join(f"- {plain(d.sentence)}" for d in found[: len(results) - 1]))
    if reason := comparison.why_a_smaller_gap_counts(found):
        st.markdown(plain(reason))
    st.caption(
        "A gap must hold from person to person (McNemar's test, on the faces where two methods "
        "disagree) and, with 5+ splits, from split to split (the corrected resampled t-test). "
        f"Holm's correction then allows for testing {counted(len(found), 'pair')}, and the "
        "sentences above give p after it. “Could be chance” does not show that two methods "
        "are equal."
    )
    display.wrapped_table(comparison.difference_table(found), "Differences")


def splits(results: Results) -> None:
    if len(next(iter(results.values())).rounds) == 1:
        st.markdown(
            "This is one split. Choose a random split with repeats, or k-fold, for a spread."
        )
        return
    st.caption("Each dot is one split.")
    display.chart(charts.distributions(results), "Accuracy on each split")


def speed(results: Results) -> None:
    st.caption(
        "Up and to the left is better. Times are those of the real computation, on one core."
    )
    display.chart(charts.speed(results), "Accuracy against time")


def cmc(results: Results) -> None:
    st.caption("How often the right person is among each method's first few guesses.")
    display.chart(curves.cmc(results), "Cumulative match curves")


def verification(results: Results) -> None:
    pairs.introduction(results)
    pairs.curves(results)
    display.wrapped_table(comparison.verification_table(results), "Verification")


def faces(results: Results) -> None:
    names = list(comparison.ranked(results))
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
            charts.grid(table(outcomes)), "Extractors by classifiers", f"grid:{hash(base)}"
        ):
            state.open_experiment(list(named.values())[cell[0] * len(classifiers) + cell[1]])
        display.table_downloads(table(outcomes).rename_axis("Extractor").reset_index(), "Grid")
