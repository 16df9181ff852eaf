"""Drawing whatever a method has to show."""

import streamlit as st

from dashboard.charts import cards, plots
from dashboard.components import display
from facecore.exhibits import Bars, Cloud, Curves, Dial, Exhibit, Pictures

WIDTH = 128


def show(exhibit: Exhibit, person: str) -> None:
    """`person` is whose face is being followed."""
    st.subheader(exhibit.title, anchor=False)
    st.markdown(exhibit.text)
    if exhibit.formula:
        st.latex(exhibit.formula, width="content")
    match exhibit.body:
        case Pictures() as pictures:
            st.html(cards.row(pictures, WIDTH))
        case Curves() as curves:
            display.chart(plots.curves(curves), exhibit.title)
        case Bars() as bars:
            display.chart(plots.bars(bars), exhibit.title)
        case Cloud() as cloud:
            _cloud(cloud, person, exhibit.title)
        case Dial() as dial:
            st.html(cards.row(dial.draw(_turned(dial)), WIDTH))


def _turned(dial: Dial) -> int | list[int]:
    key, about = f"dial:{dial.label}:{dial.high}", f"From 1 to {dial.high}. Nothing is retrained."
    if isinstance(dial.start, list):
        numbers = range(1, dial.high + 1)
        return sorted(
            st.multiselect(dial.label, numbers, dial.start, key=key, help=about, max_selections=20)
        )
    return (
        st.slider(dial.label, 1, dial.high, dial.start, key=key, help=about) if dial.high > 1 else 1
    )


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
