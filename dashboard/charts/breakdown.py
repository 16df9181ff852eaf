"""Accuracy under each value of an attribute."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from dashboard.charts.base import axis, colour, figure, symbol, texts
from facecore.rounding import percent

PATTERNS = ("", "/", ".", "\\", "x", "-", "+", "|")
MOST_LABELLED_BARS = 16
MOST_GROUPED_BARS = 40


def accuracy_by_value(tables: Mapping[str, pd.DataFrame], attribute: str) -> go.Figure:
    """A bar for each method and value, or a line for each method if the bars would be slivers.

    The tables are `breakdown.by_attribute`'s.
    """
    count = sum(map(len, tables.values()))
    crowded = len(tables) > 1 and count > MOST_GROUPED_BARS
    traces = [
        {
            "name": name,
            "x": texts(table["Value"]),
            "y": table["Accuracy (%)"].to_numpy(),
            "text": [percent(share) for share in table["Right"] / table["Tested"]],
            "cliponaxis": False,
            "hovertemplate": "%{x}: %{text}",
        }
        | (_line(i) if crowded else _bars(i, labelled=count <= MOST_LABELLED_BARS))
        for i, (name, table) in enumerate(zip(texts(tables), tables.values()))
    ]
    x, y = axis(texts([attribute])[0], type="category"), axis("Accuracy (%)", range=[0, 108])
    return figure(traces, x, y, showlegend=len(traces) > 1)


def _bars(index: int, labelled: bool) -> dict[str, Any]:
    marker = {"color": colour(index), "pattern": {"shape": PATTERNS[index % len(PATTERNS)]}}
    return {"type": "bar", "marker": marker, "textposition": "outside" if labelled else "none"}


def _line(index: int) -> dict[str, Any]:
    marker = {"color": colour(index), "symbol": symbol(index)}
    return {"type": "scatter", "mode": "lines+markers", "marker": marker}
