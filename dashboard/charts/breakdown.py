"""Accuracy under each value of an attribute."""

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go

from dashboard.charts.base import axis, colour, figure, texts
from facecore.rounding import percent

PATTERNS = ("", "/", ".", "\\", "x")


def accuracy_by_value(tables: Mapping[str, pd.DataFrame], attribute: str) -> go.Figure:
    """A bar for each method and value. The tables are `breakdown.by_attribute`'s."""
    bars = [
        {
            "type": "bar",
            "name": name,
            "x": texts(table["Value"]),
            "y": table["Accuracy (%)"].to_numpy(),
            "text": [percent(share) for share in table["Right"] / table["Tested"]],
            "textposition": "outside" if len(table) * len(tables) <= 16 else "none",
            "cliponaxis": False,
            "marker": {"color": colour(i), "pattern": {"shape": PATTERNS[i % len(PATTERNS)]}},
            "hovertemplate": "%{x}: %{text}",
        }
        for i, (name, table) in enumerate(zip(texts(tables), tables.values()))
    ]
    x, y = axis(texts([attribute])[0], type="category"), axis("Accuracy (%)", range=[0, 108])
    return figure(bars, x, y, showlegend=len(bars) > 1)
