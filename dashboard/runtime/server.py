"""How this process was started, whom it serves, and what it can afford."""

import gc
import socket
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import streamlit as st
from threadpoolctl import threadpool_limits

from dashboard.charts.results import confusion
from dashboard.runtime.owner import Owner, looks_local
from facecore import Experiment, FaceSet, run
from facecore.data.limits import MAX_PIXELS, MB


@dataclass
class Launch:
    """What `facelab` was told. A hosted app keeps the defaults: no set, and no saved gallery."""

    data: FaceSet | None = None
    loading: dict[str, Any] = field(default_factory=dict)
    gallery: Path | None = None
    owner: Owner | None = None


launch = Launch()


class Limits(NamedTuple):
    """Seconds for a request and for one fit; pixels decoded at once; then bytes."""

    seconds: float
    fit_seconds: float
    pixels: int
    fit_memory: int
    results: int
    visitor_uploads: int
    visitor_cache: int
    all_uploads: int
    all_caches: int


OWN_MACHINE = Limits(
    seconds=7200,
    fit_seconds=900,
    pixels=MAX_PIXELS,
    fit_memory=3000 * MB,
    results=400 * MB,
    visitor_uploads=1500 * MB,
    visitor_cache=400 * MB,
    all_uploads=4000 * MB,
    all_caches=1500 * MB,
)
SHARED = Limits(
    seconds=600,
    fit_seconds=30,
    pixels=26 * 10**6,
    fit_memory=250 * MB,
    results=80 * MB,
    visitor_uploads=200 * MB,
    visitor_cache=60 * MB,
    all_uploads=500 * MB,
    all_caches=150 * MB,
)


def is_local() -> bool:
    """Whether this server has an owner, and this visitor seems to be on their machine."""
    return launch.owner is not None and looks_local(st.context.headers, st.context.ip_address)


def is_owner() -> bool:
    """Whether this visitor is the person who started `facelab`, on their own machine."""
    return launch.owner is not None and launch.owner.is_proved_by(st.context.cookies) and is_local()


def limits() -> Limits:
    return OWN_MACHINE if is_owner() else SHARED


@cache
def prepare() -> None:
    """Once a process: visitors share the cores."""
    threadpool_limits(1)
    cv2.setNumThreads(1)


def warm_up() -> None:
    """Load what the first page needs, and have the collector skip all of it from then on.

    A full collection would otherwise take longer than a page does. What is skipped is never freed,
    so this must come before any visitor.
    """
    prepare()
    confusion(run(Experiment())).to_json()  # Plotly loads much of itself at first use
    gc.collect()
    gc.freeze()
    gc.collect()  # or the collector would pace itself by the size of what is frozen


def send_without_delay(port: int) -> None:
    """Turn off Nagle's algorithm on the listening socket, whose connections inherit that.

    With it, a page's last message often waits 40 ms. Streamlit neither does this nor hands out
    its socket, so that is found among the process's objects.
    """
    for one in gc.get_objects():
        if type(one) is socket.socket:
            with suppress(OSError, IndexError):  # closed, or not TCP
                if one.getsockname()[1] == port:
                    one.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
