"""Upload widgets that hand their files over and empty themselves."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from dashboard.runtime.visitor import visitor
from dashboard.text import plain
from facecore import InputError


def upload(
    widget: Callable[..., Any],
    label: str,
    purpose: str,
    arrived: Callable[[dict[str, bytes]], None],
    **options: Any,
) -> None:
    """`widget` is `st.file_uploader` or `st.camera_input`. A refusal is shown under it."""
    name = f"{purpose}:{label}"
    key = f"upload:{name}:{st.session_state.get(f'uploads:{name}', 0)}"

    def receive() -> None:
        if st.session_state[key]:
            st.session_state[f"uploads:{name}"] = int(key.rpartition(":")[2]) + 1
            try:
                arrived(visitor().take(purpose, key))
            except InputError as error:
                st.session_state[f"refused:{name}"] = str(error)

    widget(label, key=key, on_change=receive, **options)
    if refusal := st.session_state.pop(f"refused:{name}", None):
        st.error(plain(refusal), icon=":material/error:")
