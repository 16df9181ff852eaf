"""Charts, tables, tabs and pages of faces, drawn the same way everywhere."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from math import ceil
from typing import Any
from urllib.parse import urlencode
from uuid import uuid4

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from dashboard.charts import cards, verdicts
from dashboard.charts.base import config, file_name
from dashboard.export import latex, report, tables
from dashboard.runtime import links, queues, server, state
from dashboard.runtime.visitor import visitor
from dashboard.text import plain
from facecore import Result
from facecore.rounding import rounded


def chart(figure: go.Figure, alt: str, **more: Any) -> Any:
    """`alt` names the chart for screen readers, and the file that it is saved as."""
    with st.container(gap=None):
        event = st.plotly_chart(figure, config=config(alt), alt=alt, **more)
        st.html(cards.SAVE_BUTTONS, unsafe_allow_javascript=True)
    return event


def early_chart(figure: go.Figure) -> None:
    st.plotly_chart(figure, alt="Results so far", key=uuid4().hex)


def clicked(figure: go.Figure, alt: str, key: str) -> list[int] | None:
    """Draw a chart, and return the custom data of the point that was clicked."""
    event = chart(figure, alt, key=key, on_select="rerun", selection_mode="points")
    data = next((p["customdata"] for p in event.selection.points if "customdata" in p), None)
    return list(data.values()) if isinstance(data, dict) else data


def table(frame: pd.DataFrame, name: str, downloads: bool = True) -> None:
    """A table that scrolls and sorts."""
    shown, formats = frame.copy(), {}
    for column in frame.select_dtypes("float"):
        digits = tables.decimals(frame[column])
        shown[column] = frame[column].map(partial(rounded, digits=digits), "ignore").astype(float)
        formats[column] = st.column_config.NumberColumn(format=f"%.{digits}f")
    height: Any = "content" if len(frame) <= 24 else "auto"
    st.dataframe(
        shown, height=height, hide_index=True, column_config=formats, alt=name, placeholder=""
    )
    if downloads:
        table_downloads(frame, name)


def wrapped_table(frame: pd.DataFrame, name: str) -> None:
    """A table with long names or many columns, which wraps so that all of it is in view."""
    st.html(tables.to_html(frame))
    table_downloads(frame, name)


def table_downloads(frame: pd.DataFrame, name: str) -> None:
    with st.container(horizontal=True):
        for label, write, suffix in (
            ("CSV", tables.to_csv, "csv"),
            ("LaTeX", latex.to_latex, "tex"),
        ):
            download(
                label,
                partial(write, frame),
                f"{file_name(name)}.{suffix}",
                f"Save this table as {label}.",
                type="tertiary",
            )


def download(
    label: str, make: Callable[[], bytes | str], file: str, help: str, **more: Any
) -> None:
    options: dict[str, Any] = {"on_click": "ignore", "icon": ":material/download:"} | more
    st.download_button(label, make, file, key=f"download:{label}:{file}", help=help, **options)


def report_download(
    title: str,
    results: Mapping[str, Result],
    blocks: Callable[[], report.Blocks],
    left_out: Sequence[str] = (),
) -> None:
    """`left_out` says what was asked for and has no result."""
    key = next(iter(results.values())).experiment.data.id
    owner = server.is_owner()
    loading = visitor().loading.get(key, {} if key == "orl" else server.launch.loading)
    download(
        "Download report",
        lambda: queues.submit(
            lambda: report.bundle(title, results, blocks(), loading, left_out, owner), "reports"
        ).result(),
        "face-lab-report.zip",
        "A zip: a report that opens offline, each face's prediction, the experiment as JSON, and a "
        "script that gives the same numbers.",
    )


def paged(
    items: Sequence[Any] | np.ndarray, key: str, size: int, draw: Callable[[Any], str]
) -> None:
    """HTML for one page of the items, with a pager where there are more."""
    place, pages = st.container(), ceil(len(items) / size)
    page = st.pagination(pages, key=f"{key}:{pages}") if pages > 1 else 1
    place.html(draw(items[(page - 1) * size : page * size]))


def verdict_pages(
    result: Result,
    which: np.ndarray,
    key: str,
    empty: str = "There are none.",
    wording: verdicts.Wording = verdicts.decision,
    size: int = 24,
) -> None:
    """Cards for some of a result's records, each with a link to that face on the Inside page."""
    if not len(which):
        st.markdown(empty)
        return
    # The classifier's tab is the one that shows why a face got its name.
    view = {"inside.stage": "4. Classifier", state.PINS: state.choices(state.PINS)}
    inside = f"inside?{urlencode({**links.to_query(result.experiment), **view}, doseq=True)}"
    paged(which, key, size, lambda some: verdicts.verdict_cards(result, some, wording, inside))
    st.html(cards.FOLLOW_LINKS, unsafe_allow_javascript=True)


def notes(texts: Iterable[str]) -> None:
    for text in list(dict.fromkeys(texts))[:6]:
        st.caption(f":material/info: {plain(text)}")


def metrics(figures: Iterable[tuple[str, object, str]], width: int = 130) -> None:
    """A row of (label, value, help) that wraps on a phone."""
    figures = list(figures)
    with st.grid(len(figures), min_column_width=width):
        for label, value, help in figures:
            st.metric(label, str(value), help=help)
