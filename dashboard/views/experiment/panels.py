"""The Experiment page's views of a result, apart from its thresholds."""

import numpy as np
import streamlit as st

from dashboard.charts import results as charts
from dashboard.widgets import display
from facecore import Result
from facecore.evaluation import tables


def _figures(result: Result) -> str:
    tested = result.experiment.candidates or {"": result.experiment}
    labels = {tested[trial.chosen].classifier.build().likeness_label for trial in result.trials}
    likeness = " or ".join(sorted(labels))
    return f"A number on its own is the likeness ({likeness}): higher is more alike."


def mistakes(result: Result) -> None:
    st.caption(
        "Each misclassified face, beside the nearest training face of the wrong person and of the "
        f"right one. {_figures(result)}"
    )
    display.verdict_pages(result, result.mistakes, "mistakes", "No face was misclassified.")


def close_calls(result: Result) -> None:
    st.caption(
        "The right answers, beginning with those where another person came closest. "
        f"{_figures(result)}"
    )
    display.verdict_pages(result, result.close_calls, "close", "No face was recognised.")


def confusion(result: Result) -> None:
    st.caption(
        "Who was taken for whom. Squares off the diagonal are mistakes. Click one to see its faces."
    )
    left, right = st.columns([2, 1])
    with left:
        key = f"confusion:{hash(result.experiment)}"  # a selection goes with its experiment
        clicked = display.clicked(charts.confusion(result), "Confusion matrix", key)
        display.table_downloads(tables.confusion(result), "Confusion matrix")
    cells, people = tables.confusion_cells(result), result.faces.people
    cells = cells[np.lexsort((-cells[:, 2], cells[:, 0] == cells[:, 1]))]
    labels: dict[tuple, str] = {
        (t, p): f"{people[t]} taken for {people[p]} ({n})" for t, p, n in cells.tolist()
    }
    index = list(labels).index(tuple(clicked)) if clicked and tuple(clicked) in labels else 0
    with right:
        about = "The commonest mistakes come first."
        true, predicted = st.selectbox(
            "Cell", labels, index, labels.__getitem__, f"{key}:{clicked}", about
        )
        records = result.records
        inside = (records["person"] == true) & (records["predicted"] == predicted)
        display.verdict_pages(result, np.flatnonzero(inside & ~records["stranger"]), "cell")


def per_person(result: Result) -> None:
    st.caption("Errors are rarely spread evenly: a few people account for most of them.")
    display.chart(charts.per_person(result), "Accuracy per person")
    st.caption(
        "**Recall** is a person's accuracy: the share of their faces that got their name. "
        "**Precision** is the share of the faces given their name that were theirs."
    )
    display.table(tables.per_person(result), "Precision and recall per person")


def cmc(result: Result) -> None:
    st.caption(
        "The cumulative match curve: how often the right person is among the method's first few "
        "guesses. Rank 1 is the accuracy."
    )
    display.chart(charts.cmc({"": result}), "Cumulative match curve")
