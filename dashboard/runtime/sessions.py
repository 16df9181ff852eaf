"""Ending the sessions of closed tabs by the clock.

Streamlit drops an expired session only when another visitor happens to come or go, so on a quiet
server the last visitor's photos would stay.
"""

import gc
from functools import cache
from time import monotonic

import streamlit as st
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx


class Session:
    """One tab's connection."""

    def __init__(self, id: str) -> None:
        self.id, self._seen = id, monotonic()

    def seconds_away(self) -> float:
        if Runtime.instance().is_active_session(self.id):
            self._seen = monotonic()
        return monotonic() - self._seen


_watched: set[Session] = set()


def watch() -> Session | None:
    """Have the current session ended once its tab has been away too long. None without a server."""
    context = get_script_run_ctx()
    if context is None or not Runtime.exists():
        return None
    _watched.add(session := Session(context.session_id))
    _start()
    return session


@cache
def _start() -> None:
    # Sessions may be closed only on the server's own loop.
    Runtime.instance()._get_async_objs().eventloop.call_soon_threadsafe(_end_expired)


def _end_expired() -> None:
    """Act a little ahead of Streamlit's own limit: past that, a session cannot even be closed."""
    runtime, kept = Runtime.instance(), st.get_option("server.disconnectedSessionTTL")
    loop = runtime._get_async_objs().eventloop
    loop.call_later(min(2, kept / 20), _end_expired)
    expired = [session for session in list(_watched) if session.seconds_away() > 0.8 * kept]
    for session in expired:
        _watched.remove(session)
        _end(runtime, session)
    if expired:
        loop.call_later(1, gc.collect)  # an idle server would not, and a session has cycles


def _end(runtime: Runtime, session: Session) -> None:
    """Closing is not enough: Streamlit's loop, for one, holds on to the last session it served."""
    if found := runtime._session_mgr.get_session_info(session.id):
        runtime.close_session(session.id)
        found.session.session_state.clear()
        # Widgets' callbacks and dialogs hold what they were drawn with.
        found.session.session_state._new_widget_state.widget_metadata.clear()
        found.session._fragment_storage.clear()
