"""Drawing whatever a method has to show."""

import re
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from dashboard.charts import cards, plots
from dashboard.text import plain
from dashboard.views.inside import own_picture
from dashboard.widgets import display, jobs
from facecore import FaceSet, InputError
from facecore.exhibits import Bars, Cloud, Curves, Dial, Exhibit, Figures, Pictures, Probe


def _anchor(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower())


def contents(titles: list[str]) -> None:
    if len(titles) > 3:
        st.markdown(f":small[{' · '.join(f'[{title}](#{_anchor(title)})' for title in titles)}]")


def heading(title: str) -> None:
    st.subheader(title, anchor=_anchor(title))


def _pictures(pictures: Pictures) -> None:
    st.html(cards.row(pictures, 200 if len(pictures.images) <= 3 else 120))


@st.fragment  # so that a slider redraws its own exhibit, and not the whole page
def show(exhibit: Exhibit, faces: FaceSet, face: int) -> None:
    """`face` is the one of the set that is being followed."""
    heading(exhibit.title)
    st.markdown(exhibit.text)
    _body(exhibit, faces, face)
    if exhibit.formula:
        st.latex(exhibit.formula, width="content")


def _body(exhibit: Exhibit, faces: FaceSet, face: int) -> None:
    match exhibit.body:
        case Pictures() as pictures:
            _pictures(pictures)
        case Curves() as curves:
            display.chart(plots.curves(curves), exhibit.title)
            display.table_downloads(_table(curves), exhibit.title)
        case Bars() as bars:
            display.chart(plots.bars(bars), exhibit.title)
        case Cloud() as cloud:
            _cloud(cloud, faces.labels[face], exhibit.title)
        case Dial() as dial:
            _pictures(dial.draw(_turned(dial)))
        case Figures() as figures:
            display.metrics(figures.rows, width=170)
        case Probe() as probe:
            _probe(probe, faces, exhibit.title)


def _probe(probe: Probe, faces: FaceSet, title: str) -> None:
    own = own_picture.choose(faces.images.shape[1:])
    try:
        pictures, bars = jobs.limited(partial(probe.draw, own), seconds=0)
    except InputError as error:
        st.error(plain(error), icon=":material/error:")
        return
    _pictures(pictures)
    display.chart(plots.bars(bars), title)


def _table(curves: Curves) -> pd.DataFrame:
    return pd.DataFrame({curves.x_label: curves.x, **curves.lines})


def _turned(dial: Dial) -> int | list[int]:
    common: dict[str, Any] = {
        "key": f"dial:{dial.label}:{dial.high}",
        "help": f"From 1 to {dial.high}. Nothing is retrained.",
        "persist_state": "session",  # while its tab or fold is closed
    }
    if isinstance(dial.start, list):
        numbers = range(1, dial.high + 1)
        return sorted(st.multiselect(dial.label, numbers, dial.start, max_selections=20, **common))
    return st.slider(dial.label, 1, dial.high, dial.start, **common) if dial.high > 1 else 1


def _cloud(cloud: Cloud, person: str, title: str) -> None:
    names = list(dict.fromkeys(cloud.names.tolist()))
    first = sorted(names, key=lambda name: name != person)[:5]
    left, right = st.columns([3, 1])
    people = left.multiselect(
        "People in colour", names, first, max_selections=8, help="The rest are grey."
    )
    axes = right.segmented_control(
        "Axes", [2, 3], default=2, required=True, help="Drag to turn three axes."
    )
    display.chart(plots.cloud(cloud, people, axes), title)
