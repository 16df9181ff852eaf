"""Upload widgets that hand their files over and empty themselves."""

from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dashboard.runtime.edits import bound
from dashboard.runtime.visitor import visitor
from dashboard.text import plain
from facecore import InputError

Arrived = Callable[[dict[str, bytes]], None]

REFUSAL_SECONDS = 15  # for which a refusal outlasts the visitor's next steps


def upload(
    widget: Callable[..., Any],
    label: str,
    purpose: str,
    arrived: Arrived | None = None,
    **options: Any,
) -> None:
    """`widget` is `st.file_uploader` or `st.camera_input`. A refusal is shown under it.

    The files go to `visitor().uploads[purpose]`. With `arrived` they replace those that were there,
    and it is called with them; without, they join them.
    """
    key = f"upload:{purpose}:{label}"
    widget(label, **bound(key, [], partial(_receive, key, purpose, arrived), _ids), **options)
    refusal, when = st.session_state.get(f"refused:{key}", ("", 0))
    if refusal and monotonic() < when + REFUSAL_SECONDS:
        st.error(plain(refusal), icon=":material/error:")


def _ids(value: Any) -> list[str]:
    files = value if isinstance(value, list) else [value]
    return [file.file_id for file in files if file is not None]


def _receive(key: str, purpose: str, arrived: Arrived | None, ids: list[str]) -> None:
    """Streamlit keeps the files until the last step, so an interrupted run can start again."""
    context = get_script_run_ctx()
    assert context
    held: Any = context.uploaded_file_mgr
    if not (files := held.get_files(context.session_id, ids)):
        return
    st.session_state.pop(f"refused:{key}", None)
    try:
        _hand_over([(file.name, file.data) for file in files], purpose, arrived)
    except InputError as error:
        st.session_state[f"refused:{key}"] = str(error), monotonic()
    for file in files:  # or they would stay, uncounted, until the session ends
        held.remove_file(context.session_id, file.file_id)


def _hand_over(files: list[tuple[str, bytes]], purpose: str, arrived: Arrived | None) -> None:
    own = visitor()
    if arrived is None:
        own.keep(purpose, files)
        return
    own.uploads.pop(purpose, None)
    try:
        arrived(own.keep(purpose, files))
    except InputError:
        own.uploads.pop(purpose, None)
        raise
