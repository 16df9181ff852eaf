"""Tabs and folds whose choice stands in the address, so that a reload or a link opens the same."""

from collections.abc import Callable, Mapping
from functools import partial

import streamlit as st

from dashboard.runtime import state
from dashboard.runtime.edits import bound


def tabs(panels: Mapping[str, Callable[[], None]], key: str, default: str | None = None) -> None:
    """Only the open tab's panel runs. `state.choose(f"{page}.{key}", label)` opens another."""
    labels, name = list(panels), f"{state.page()}.{key}"
    opened = next(label for label in (state.choice(name), default, *labels) if label in panels)
    drawn = st.tabs(labels, default=opened, **bound(key, opened, partial(state.choose, name)))
    for tab, panel in zip(drawn, panels.values()):
        if tab.open:
            with tab:
                panel()


def fold(label: str, panel: Callable[[], None], key: str) -> None:
    """The panel runs only while the fold is open."""
    name = f"{state.page()}.{key}"
    opened = state.choice(name) == "open"

    def commit(is_open: bool) -> None:
        state.choose(name, "open" if is_open else None)

    drawn = st.expander(label, opened, **bound(key, opened, commit))
    if drawn.open:
        with drawn:
            panel()
