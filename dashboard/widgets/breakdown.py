"""Accuracy by one of the set's attributes, for one method or several."""

from collections.abc import Callable, Mapping
from functools import partial

import pandas as pd
import streamlit as st

from dashboard.charts.breakdown import accuracy_by_value
from dashboard.runtime import state
from dashboard.widgets import display
from dashboard.widgets.controls import pick
from facecore import Result
from facecore.evaluation.breakdown import by_attribute

MOST_BARS = 60


def tab(results: Mapping[str, Result]) -> dict[str, Callable[[], None]]:
    """Empty for a set that has no attributes."""
    faces = next(iter(results.values())).faces
    return {} if faces.attributes.columns.empty else {"By attribute": partial(_panel, results)}


def _panel(results: Mapping[str, Result]) -> None:
    st.caption("One figure for a whole set can hide a light or a day on which a method fails.")
    name = _chosen(next(iter(results.values())))
    tables = {method: by_attribute(result, name) for method, result in results.items()}
    first, title = next(iter(tables.values())), f"Accuracy by {name}"
    if len(first) <= MOST_BARS:
        display.chart(accuracy_by_value(tables, name), "Accuracy by attribute")
    if len(tables) > 1:
        accuracies = {f"{method} (%)": table["Accuracy (%)"] for method, table in tables.items()}
        first = pd.concat([first[["Value", "Tested"]], pd.DataFrame(accuracies)], axis=1)
    display.table(first.rename(columns={"Value": f"Value of {name}"}), title)


def _chosen(result: Result) -> str:
    usual = result.experiment.split.build().attribute_in(result.faces)
    names = {name: name for name in result.faces.attributes}
    about = "What the set's files say of each face."
    with st.container(width=320):
        return pick("Break down by", names, f"{state.page()}.by", about, usual)
