"""Telling what a visitor changed from what their browser merely repeats.

With each request a browser sends every control's value as it last drew it, and over a slow
connection that may be from before the previous edit. So the server never sets a control's value:
where it has another to show, it draws a new control. A value that differs from the same control's
last one is then always the visitor's doing.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from dashboard.text import plain
from facecore import InputError

Commit = Callable[[Any], None]


@dataclass
class Control:
    """One widget in the browser. `read` turns what Streamlit reports into a value to compare."""

    key: str
    value: Any
    commit: Commit
    read: Callable[[Any], Any]
    number: int


def bound(
    key: str, value: Any, commit: Commit, read: Callable[[Any], Any] = lambda value: value
) -> dict[str, Any]:
    """Arguments for a widget whose default is `value`. It hands each edit to `commit`."""
    drawn: list[Control] = st.session_state.setdefault("controls", {}).setdefault(key, [])
    if not drawn:
        drawn.append(Control(key, value, commit, read, 0))
    elif drawn[-1].value != value:
        number = drawn[-1].number + 1
        drawn.append(Control(f"{key}#{number}", value, commit, read, number))
        del drawn[:-3]  # an edit to the control that this replaces may still be on its way
    drawn[-1].commit = commit
    return {"key": drawn[-1].key, "on_change": apply}


def apply() -> None:
    """Commit every edit that is not yet committed, also one whose run was interrupted."""
    for drawn in list(st.session_state.get("controls", {}).values()):
        for control in list(drawn):
            if control.key in st.session_state:
                _commit(control, control.read(st.session_state[control.key]))


def _commit(control: Control, value: Any) -> None:
    if value != control.value:
        try:
            control.commit(value)
        except InputError as error:
            st.toast(plain(error), icon=":material/error:", duration="long")
        control.value = value
