"""Charts of one result, or of several on the same splits."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.charts.base import BLUE, ORANGE, axis, figure, mark, texts
from dashboard.charts.plots import Line, bars, lines
from facecore import Result
from facecore.evaluation import metrics
from facecore.evaluation.comparison import Results
from facecore.exhibits import Bars


def cmc(results: Results) -> go.Figure:
    curves = {name: Line(np.arange(len(r.cmc)) + 1, 100 * r.cmc) for name, r in results.items()}
    return lines(curves, axis("Rank"), axis("Right person within that rank (%)"))


def roc(results: Results) -> go.Figure:
    rates = 100 * metrics.FALSE_ACCEPT_RATES[1:]
    curves = {name: Line(rates, 100 * result.roc[1:]) for name, result in results.items()}
    x = axis("False-accept rate (%)", type="log", tickvals=[0.1, 0.3, 1, 3, 10, 30, 100])
    return lines(curves, x, axis("Genuine faces accepted (%)"))


def histograms(result: Result, rate: float | None) -> go.Figure:
    groups = dict(zip(("Genuine", "Impostor"), map(np.concatenate, zip(*result.pairs))))
    edges = np.histogram_bin_edges(np.concatenate([*groups.values()]).astype(float), 40)
    traces = [
        {
            "type": "bar",
            "name": name,
            "x": (edges[1:] + edges[:-1]) / 2,
            "y": 100 * np.histogram(values, edges)[0] / len(values),
            "marker": {"color": shade, "opacity": 0.7},
        }
        for (name, values), shade in zip(groups.items(), (BLUE, ORANGE))
    ]
    threshold = {}
    if rate is not None:
        each = result.thresholds(rate)
        threshold = mark(float(np.mean(each)), "Threshold")
    x, y = axis("Likeness", hoverformat=".4~g"), axis("Share of faces (%)", hoverformat=".1f")
    return figure(traces, x, y, barmode="overlay", bargap=0.05, **threshold)


def per_person_table(result: Result) -> pd.DataFrame:
    records = result.records[~result.records["stranger"]]
    people, person, tested = np.unique(records["person"], return_inverse=True, return_counts=True)
    right = np.bincount(person, records["correct"]).astype(int)
    columns = {"Tested": tested, "Right": right, "Accuracy (%)": 100 * right / tested}
    return pd.DataFrame({"Person": result.faces.people[people]} | columns)


def per_person(result: Result) -> go.Figure:
    table = per_person_table(result)
    return bars(Bars(table["Person"], table["Accuracy (%)"].to_numpy(), "Accuracy (%)"), "Person")


def confusion_cells(result: Result) -> np.ndarray:
    """(cells, 3): the true person, the predicted person and the count, where it is not 0."""
    records, people = result.records[~result.records["stranger"]], len(result.faces.people)
    cells, counts = np.unique(records["person"] * people + records["predicted"], return_counts=True)
    return np.column_stack([*np.divmod(cells, people), counts])


def confusion(result: Result) -> go.Figure:
    """Squares, not a heat map, so that a cell can be clicked. Each carries its two people."""
    cells, names = confusion_cells(result), np.array(texts(result.faces.people))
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
