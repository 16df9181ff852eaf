"""What all charts share. The colours follow Okabe and Ito's, for colour-blind readers."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

import plotly.graph_objects as go

BLUE, ORANGE, GREY = "#2386c8", "#e08a00", "#8a949e"
COLOURS = (BLUE, ORANGE, "#009e73", "#cc79a7", "#d55e00", "#56b4e9", GREY, "#b8a800")
DASHES = ("solid", "dash", "dot", "dashdot")
SYMBOLS = ("circle", "square", "diamond", "cross", "triangle-up")  # three axes have no triangle


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def dash(index: int) -> str:
    """When the colours start again, each gets another dash than before."""
    return DASHES[(index + index // len(COLOURS)) % len(DASHES)]


def symbol(index: int) -> str:
    return SYMBOLS[index % len(SYMBOLS)]


def texts(names: Iterable[object]) -> list[str]:
    """Users' text for Plotly, which reads some HTML."""
    return [escape(str(name), quote=False) for name in names]


def axis(title: str, **more: Any) -> dict[str, Any]:
    return {"title": {"text": title}, "automargin": True, "zeroline": False, **more}


def figure(traces: Sequence[dict[str, Any]], x: dict, y: dict, **layout: Any) -> go.Figure:
    """Traces are plain dicts: checking each property would take longer than the experiment."""
    common = {
        "xaxis": x,
        "yaxis": y,
        "height": 400,
        "dragmode": False,  # so that a finger scrolls the page; the toolbar still zooms
        "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
        "font": {"size": 14},
        "legend": {"orientation": "h", "yanchor": "bottom", "y": 1.02, "x": 0},
    }
    return go.Figure({"data": list(traces), "layout": common | layout}, _validate=False)


def file_name(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))


def config(name: str) -> dict[str, Any]:
    """A chart's toolbar, without the buttons that lead to Plotly's servers."""
    return {
        "displaylogo": False,
        "showSendToCloud": False,
        "modeBarButtonsToRemove": ["select2d", "lasso2d", "autoScale2d", "toImage"],
        "toImageButtonOptions": {"filename": file_name(name)},
    }


def mark(x: float, label: str) -> dict[str, Any]:
    """Layout for a labelled upright line."""
    line = {"color": GREY, "dash": "dash", "width": 2}
    shape = {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": line}
    text = {
        "text": f" {label}",
        "textposition": "end",
        "textangle": 0,
        "xanchor": "left",
        "yanchor": "top",
    }
    return {"shapes": [shape | {"label": text}]}
