"""Charts of one result, or of several on the same splits."""

import numpy as np
import plotly.graph_objects as go

from dashboard.charts.base import BLUE, ORANGE, axis, figure, texts
from dashboard.charts.plots import Line, bars, lines
from dashboard.charts.verification import histograms
from facecore import Result
from facecore.evaluation import metrics, tables
from facecore.evaluation.comparison import Results
from facecore.exhibits import Bars


def cmc(results: Results) -> go.Figure:
    curves = {name: Line(np.arange(len(r.cmc)) + 1, 100 * r.cmc) for name, r in results.items()}
    return lines(curves, axis("Rank"), axis("Right person within that rank (%)"))


def open_set(results: Results) -> go.Figure:
    rates = 100 * metrics.FALSE_ACCEPT_RATES[1:]
    curves = {name: Line(rates, 100 * r.open_set_curve[1:]) for name, r in results.items()}
    x = axis("Strangers given a name (%)", type="log", tickvals=[0.1, 0.3, 1, 3, 10, 30, 100])
    return lines(curves, x, axis("Enrolled faces named rightly (%)"))


def first_choices(result: Result, threshold: float | None) -> go.Figure:
    """What a rejection threshold acts on: each face's likeness to the person it is taken for."""
    records = result.records
    enrolled = records["likeness"][~records["stranger"]]
    strangers = "Strangers" if records["stranger"].any() else "As if strangers"
    groups = {"Enrolled": enrolled, strangers: metrics.stranger_likeness(records)}
    return histograms(groups, threshold)


def per_person(result: Result) -> go.Figure:
    table = tables.per_person(result)
    return bars(Bars(table["Person"], table["Recall (%)"].to_numpy(), "Accuracy (%)"), "Person")


def confusion(result: Result) -> go.Figure:
    """Squares, not a heat map, so that a cell can be clicked. Each carries its two people."""
    cells, names = tables.confusion_cells(result), np.array(texts(result.faces.people))
    people, traces = np.unique(cells[:, :2]), []
    side, right = float(np.clip(440 / len(people), 4, 40)), cells[:, 0] == cells[:, 1]
    for name, some, shade in (("Right", cells[right], BLUE), ("Wrong", cells[~right], ORANGE)):
        true, predicted, count = some.T
        opacity = 0.45 + 0.55 * count / count.max(initial=1)
        traces.append(
            {
                "name": name,
                "x": names[predicted],
                "y": names[true],
                "customdata": some[:, :2].tolist(),
                "mode": "markers+text" if side > 10 else "markers",
                "text": count.astype(str),
                "textfont": {"size": min(side - 2, 14), "color": "#10151b"},
                "marker": {
                    "symbol": "square",
                    "size": side + 1,
                    "color": shade,
                    "opacity": opacity,
                },
                "hovertemplate": "%{y} taken for %{x}: %{text}<extra></extra>",
            }
        )
    order = {
        "type": "category",
        "categoryorder": "array",
        "categoryarray": names[people],
        "showgrid": True,
        "fixedrange": True,
    }
    x = axis("Predicted person", range=[-1, len(people)], **order)
    return figure(traces, x, axis("True person", range=[len(people), -1], **order), height=620)
