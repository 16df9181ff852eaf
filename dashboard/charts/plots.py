"""General charts: lines, bars and a cloud of people."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from dashboard.charts.base import BLUE, axis, colour, dash, figure, symbol, texts
from facecore.exhibits import Bars, Cloud, Curves

Values = Sequence[Any] | np.ndarray


class Line(NamedTuple):
    x: Values
    y: Values
    band: tuple[Values, Values] | None = None
    hover: Values | None = None  # in place of x and y


def lines(curves: Mapping[str, Line], x: dict, y: dict, **layout: Any) -> go.Figure:
    traces: list[dict[str, Any]] = []
    for i, (name, line) in enumerate(zip(texts(curves), curves.values())):
        if line.band:
            band = {"x": [*line.x, *line.x[::-1]], "y": [*line.band[0], *line.band[1][::-1]]}
            look = {"fill": "toself", "fillcolor": colour(i), "opacity": 0.15, "mode": "none"}
            traces.append(
                band | look | {"legendgroup": name, "showlegend": False, "hoverinfo": "skip"}
            )
        traces.append(
            {
                "x": line.x,
                "y": line.y,
                "name": name,
                "legendgroup": name,
                "mode": "lines+markers" if len(line.x) <= 40 else "lines",
                "line": {"color": colour(i), "dash": dash(i), "width": 2.5},
                "marker": {"symbol": symbol(i), "size": 7},
            }
        )
        if line.hover is not None:
            traces[-1] |= {"text": line.hover, "hoverinfo": "text+name"}
    layout.setdefault("showlegend", len(curves) > 1)
    return figure(traces, x, y | {"hoverformat": ".4~g"}, **layout)


def curves(body: Curves) -> go.Figure:
    scale = {"type": "log", "dtick": 1, "exponentformat": "power"} if body.log_y else {}
    drawn = {name: Line(body.x, y) for name, y in body.lines.items()}
    return lines(drawn, axis(body.x_label), axis(body.y_label, **scale), height=340)


def bars(body: Bars, x_label: str = "") -> go.Figure:
    trace = {"type": "bar", "x": texts(body.names), "y": body.values, "marker": {"color": BLUE}}
    y = axis(body.y_label, hoverformat=".3~g", rangemode="tozero")
    return figure([trace], axis(x_label, type="category"), y, height=340)


def cloud(body: Cloud, people: Sequence[str], dimensions: int) -> go.Figure:
    """The named people in colour, and everyone else in grey."""

    def trace(points: np.ndarray, name: str, marker: dict, names: Values) -> dict[str, Any]:
        padded = np.pad(points, ((0, 0), (0, 3 - points.shape[1])))
        if dimensions == 3:
            marker["size"] /= 2
        look = {"mode": "markers", "marker": marker, "text": texts(names), "hoverinfo": "text"}
        kind = {"type": "scatter3d" if dimensions == 3 else "scatter", "name": texts([name])[0]}
        return dict(zip("xyz"[:dimensions], padded.T)) | look | kind

    rest = ~np.isin(body.names, people)
    traces = [
        trace(
            body.points[rest],
            "Others",
            {"color": "#8a949e", "opacity": 0.35, "size": 6},
            body.names[rest],
        )
    ]
    for i, name in enumerate(people):
        own = body.names == name
        marker = {"color": colour(i), "size": 11, "symbol": symbol(i % 4)}
        traces.append(trace(body.points[own], name, marker, body.names[own]))
    traces.append(
        trace(
            body.chosen[None],
            "This face",
            {"color": "#000", "size": 16, "symbol": "x", "line": {"color": "#fff", "width": 1.5}},
            ["This face"],
        )
    )
    scene = {
        f"{letter}axis": {"title": {"text": f"Axis {i + 1}"}} for i, letter in enumerate("xyz")
    }
    return figure(
        traces,
        axis("Axis 1"),
        axis("Axis 2"),
        scene=scene,
        height=480,
        dragmode="turntable" if dimensions == 3 else False,
    )
