"""Charts that set several methods side by side."""

from textwrap import wrap
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.charts.base import BLUE, ORANGE, axis, colour, figure, symbol, texts
from facecore.evaluation.comparison import Results, ranked, ties
from facecore.rounding import percent, rounded


def _methods_axis(results: Results) -> tuple[dict[str, Any], int]:
    """An upright axis with a method at each of 0, 1, ..., and the chart's height for it."""
    names = [texts(wrap(name, 22)) for name in results]
    y = axis(
        "",
        tickvals=list(range(len(names))),
        ticktext=["<br>".join(lines) for lines in names],
        range=[len(names) - 0.5, -0.8],
    )
    return y, 110 + len(names) * max(48, 12 + 16 * max(map(len, names)))


def accuracies(results: Results) -> go.Figure:
    """Each accuracy with its 95% interval, and a line through each group that is tied."""
    results, groups = ranked(results), ties(results)
    means = 100 * np.array([result.accuracy for result in results.values()])
    low, high = 100 * np.array([result.interval for result in results.values()]).T
    dots = {
        "name": "Accuracy",
        "x": means,
        "y": np.arange(len(means)),
        "mode": "markers+text",
        "text": [percent(result.accuracy) for result in results.values()],
        "textposition": "top center",
        "cliponaxis": False,
        "marker": {"color": BLUE, "size": 11},
        "error_x": {"array": high - means, "arrayminus": means - low, "color": BLUE},
        "hovertext": [f"95% interval {rounded(a)}% to {rounded(b)}%" for a, b in zip(low, high)],
        "hoverinfo": "text",
    }
    links = [_tie(number, group, list(results)) for number, group in enumerate(groups)]
    x = axis("Accuracy (%)", domain=[0, 0.8 if groups else 1], showgrid=True)
    beside = axis("Tied", domain=[0.85, 1], range=[-1, len(groups)], anchor="y", side="top")
    beside |= {"showticklabels": False, "showgrid": False, "visible": bool(groups)}
    y, height = _methods_axis(results)
    return figure([dots, *links], x, y, xaxis2=beside, showlegend=False, height=height)


def _tie(number: int, group: list[str], names: list[str]) -> dict[str, Any]:
    return {
        "name": "Tied",
        "xaxis": "x2",
        "x": [number] * len(group),
        "y": [names.index(name) for name in group],
        "mode": "lines+markers",
        "line": {"color": ORANGE, "width": 2},
        "marker": {"color": ORANGE, "size": 8},
        "hovertext": "<br>".join(["Cannot be told apart:", *texts(group)]),
        "hoverinfo": "text",
    }


def distributions(results: Results) -> go.Figure:
    """A box for each method, with a dot for each split."""
    look = {"type": "box", "orientation": "h", "boxpoints": "all", "pointpos": 0, "jitter": 0.5}
    traces = [
        {"name": name, "x": 100 * result.accuracies, "y0": i, "marker": {"color": colour(i)}} | look
        for i, (name, result) in enumerate(zip(texts(results), results.values()))
    ]
    y, height = _methods_axis(results)
    return figure(traces, axis("Accuracy (%)"), y, showlegend=False, height=height)


def speed(results: Results) -> go.Figure:
    traces = [
        {
            "name": name,
            "x": [1000 * sum(result.timings)],
            "y": [100 * result.accuracy],
            "mode": "markers",
            "marker": {"color": colour(i), "symbol": symbol(i), "size": 14},
        }
        for i, (name, result) in enumerate(zip(texts(results), results.values()))
    ]
    x = axis(
        "Time to train and test one split (ms)",
        type="log",
        tickformat=",",
        hoverformat=".0f",
    )
    return figure(traces, x, axis("Accuracy (%)", hoverformat=".4~g"), showlegend=True)


def grid(table: pd.DataFrame) -> go.Figure:
    """A heat map of accuracies in percent. Unseen squares over it make the cells clickable."""
    rows, columns = np.nonzero(table.notna().to_numpy())
    heat = {
        "type": "heatmap",
        "z": table.to_numpy().tolist(),
        "x": list(table.columns),
        "y": list(table.index),
    }
    heat |= {
        "colorscale": [[0, "#f4f8fb"], [1, "#56a8dd"]],
        "textfont": {"color": "#10151b", "size": 15},
        "text": table.map(rounded, na_action="ignore").fillna("").to_numpy().tolist(),
        "texttemplate": "%{text}",
        "xgap": 2,
        "ygap": 2,
        "hoverinfo": "skip",
    }
    targets = {
        "x": table.columns[columns].tolist(),
        "y": table.index[rows].tolist(),
        "customdata": np.column_stack([rows, columns]).tolist(),
        "mode": "markers",
        "marker": {"symbol": "square", "size": 48, "opacity": 0},
        "hovertemplate": "%{y} with %{x}: click to open<extra></extra>",
    }
    x = axis("Classifier", showgrid=False, fixedrange=True)
    y = axis("Extractor", autorange="reversed", showgrid=False, fixedrange=True)
    return figure([heat, targets], x, y, showlegend=False, height=140 + 50 * len(table))
