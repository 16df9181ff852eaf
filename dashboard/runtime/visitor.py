"""What a visitor brought, and all that derives from it. None of it reaches a shared cache."""

import threading
from collections.abc import Iterable
from typing import Any
from weakref import WeakSet

import streamlit as st

from dashboard.runtime import server, sessions
from facecore import FaceSet, InputError
from facecore.evaluation.cache import Cache, size_of

BLIP = 5  # seconds for which a connection may drop without work being given up

_everyone: WeakSet["Visitor"] = WeakSet()
_lock = threading.Lock()


class Visitor:
    """Lives in one session's state, and goes when the session does."""

    def __init__(self, limits: server.Limits, session: sessions.Session | None = None) -> None:
        self.limits, self._session = limits, session
        self.sets: dict[str, FaceSet] = {}
        self.loading: dict[str, dict[str, Any]] = {}  # the options that each set was read with
        self.uploads: dict[str, dict[str, bytes]] = {}
        self.gallery_bytes = 0
        self.work, self.verdicts = Cache(limits.visitor_cache), Cache(limits.results)

    @property
    def gone(self) -> bool:
        """Whether their tab has been closed. Any thread may ask."""
        return self._session is not None and self._session.seconds_away() > BLIP

    @property
    def brought(self) -> int:
        uploads = list(self.uploads.values())
        files = sum(len(data) for upload in uploads for data in list(upload.values()))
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

    def keep(self, purpose: str, files: Iterable[tuple[str, bytes]]) -> dict[str, bytes]:
        """Add named files to those kept for a purpose: all of them, or none if there is no room."""
        files = list(files)
        self.check_room(sum(len(data) for _, data in files))
        kept = self.uploads.setdefault(purpose, {})
        for name, data in files:
            label, copies = name, 1
            while kept.setdefault(label, data) != data:  # phones give every photo the same name
                copies = max(copies + 1, len(kept))
                label = f"copy {copies} of {name}"
        return kept


def trim_caches(most: int) -> None:
    """Keep all visitors' own caches within one bound, by emptying the largest."""
    with _lock:
        caches = [cache for one in _everyone for cache in (one.work, one.verdicts)]
    while sum(cache.bytes for cache in caches) > most:
        max(caches, key=lambda cache: cache.bytes).clear()


def visitor() -> Visitor:
    if "visitor" not in st.session_state:
        new = Visitor(server.limits(), sessions.watch())
        with _lock:
            _everyone.add(new)
        st.session_state.visitor = new
    return st.session_state.visitor
