"""How this process was started, whom it serves, and what it can afford."""

import gc
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import streamlit as st
from threadpoolctl import threadpool_limits

from dashboard.charts.results import confusion
from facecore import Experiment, FaceSet, run
from facecore.data.limits import MAX_PIXELS, MB

LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
FORWARDING = (
    "forwarded",
    "x-forwarded-",
    "x-real-ip",
    "x-original-",
    "via",
    "cf-",
    "true-client-ip",
)


@dataclass
class Launch:
    """What `facelab` was told. A hosted app keeps the defaults: no set, and no saved gallery."""

    data: FaceSet | None = None
    loading: dict[str, Any] = field(default_factory=dict)
    gallery: Path | None = None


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
    7200, 900, MAX_PIXELS, 3000 * MB, 400 * MB, 1500 * MB, 400 * MB, 4000 * MB, 1500 * MB
)
SHARED = Limits(600, 30, 26 * 10**6, 250 * MB, 30 * MB, 200 * MB, 60 * MB, 500 * MB, 150 * MB)


def comes_from_this_machine(headers: Mapping[str, str], address: str | None) -> bool:
    """False for any request that names another host, or that a proxy or a tunnel has passed on."""
    headers = {name.lower(): value for name, value in headers.items()}
    host = headers.get("host", "").lower()
    origin = headers.get("origin", f"http://{host}").lower()
    return (
        address is None
        and re.sub(r":\d+$", "", host) in LOOPBACK
        and origin == f"http://{host}"
        and not any(name.startswith(FORWARDING) for name in headers)
    )


def is_owner() -> bool:
    """Whether this visitor is the person who started `facelab`, on their own machine."""
    context = st.context
    return launch.gallery is not None and comes_from_this_machine(
        context.headers, context.ip_address
    )


def limits() -> Limits:
    return OWN_MACHINE if is_owner() else SHARED


@cache
def prepare() -> None:
    """Once a process: visitors share the cores, and the collector skips all that is set up here.

    A full collection would otherwise take longer than a page does.
    """
    threadpool_limits(1)
    cv2.setNumThreads(1)
    # Plotly loads much of itself at first use.
    confusion(run(Experiment())).to_json()
    gc.collect()
    gc.freeze()
    gc.collect()  # or the collector would pace itself by the size of what is frozen
