"""What a visitor brought, and all that derives from it. None of it reaches a shared cache."""

import threading
from typing import Any
from weakref import WeakSet

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from dashboard.runtime import server
from facecore import FaceSet, InputError
from facecore.evaluation.cache import Cache, size_of

_everyone: WeakSet["Visitor"] = WeakSet()
_lock = threading.Lock()


class Visitor:
    """Lives in one session's state, and goes when the session does."""

    def __init__(self, limits: server.Limits) -> None:
        self.limits = limits
        self.sets: dict[str, FaceSet] = {}
        self.loading: dict[str, dict[str, Any]] = {}  # the options that each set was read with
        self.uploads: dict[str, dict[str, bytes]] = {}
        self.gallery_bytes = 0
        self.work, self.verdicts = Cache(limits.visitor_cache), Cache(limits.results)

    @property
    def brought(self) -> int:
        files = sum(len(data) for upload in list(self.uploads.values()) for data in upload.values())
        return files + size_of([s.images for s in list(self.sets.values())]) + self.gallery_bytes

    def room(self) -> int:
        """The bytes that this visitor may still bring, under their own limit and the server's."""
        with _lock:
            left = self.limits.all_uploads - sum(other.brought for other in _everyone)
        return max(0, min(self.limits.visitor_uploads - self.brought, left))

    def check_room(self, size: int) -> None:
        if size > (room := self.room()):
            raise InputError(
                f"This needs {size / server.MB:,.1f} MB, and this server has "
                f"{room / server.MB:,.1f} MB left for you. Remove something that you loaded, or "
                "run Face Lab on your own machine."
            )

    def forget(self, key: str = "") -> None:
        """Drop a set, if one is named, and all that was computed from what the visitor brought."""
        self.sets.pop(key, None)
        self.work.clear()
        self.verdicts.clear()

    def take(self, purpose: str, widget: str) -> dict[str, bytes]:
        """Move an upload widget's files here, by name, in place of the last for that purpose."""
        value, context = st.session_state.get(widget) or [], get_script_run_ctx()
        files = value if isinstance(value, list) else [value]
        for file in files:  # or Streamlit would keep them, uncounted, until the session ends
            if context:
                context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
        self.uploads.pop(purpose, None)
        self.check_room(sum(file.size for file in files))
        taken: dict[str, bytes] = {}
        for file in files:
            if taken.setdefault(file.name, data := file.getvalue()) != data:
                taken[f"copy {len(taken)} of {file.name}"] = data
        self.uploads[purpose] = taken
        return taken


def trim_caches(most: int) -> None:
    """Keep all visitors' own caches within one bound, by emptying the largest."""
    with _lock:
        caches = [cache for one in _everyone for cache in (one.work, one.verdicts)]
    while sum(cache.bytes for cache in caches) > most:
        max(caches, key=lambda cache: cache.bytes).clear()


def visitor() -> Visitor:
    if "visitor" not in st.session_state:
        st.session_state.visitor = Visitor(server.limits())
        with _lock:
            _everyone.add(st.session_state.visitor)
    return st.session_state.visitor
