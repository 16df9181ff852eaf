"""Charts of one-to-one verification. A curve over several splits is their mean."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go
from scipy.special import ndtri

from dashboard.charts.base import BLUE, ORANGE, axis, figure, mark
from dashboard.charts.plots import Line, lines
from facecore import Result
from facecore.evaluation import verification
from facecore.evaluation.comparison import Results
from facecore.evaluation.metrics import Pairs
from facecore.evaluation.verification import FMRS, RECALLS

FMR, FNMR = "False match rate (%)", "False non-match rate (%)"
TICKS = np.array([0.01, 0.1, 1, 5, 20, 50, 80, 95])


def _errors(result: Result) -> tuple[np.ndarray, np.ndarray]:
    """FMR and FNMR, from the lowest FMR that so many impostor pairs can measure."""
    each = result.pairs
    fmr = FMRS[1 / min(len(pairs.impostor) for pairs in each) <= FMRS]
    return fmr, np.mean([verification.fnmr_at(pairs, fmr) for pairs in each], axis=0)


def roc(results: Results) -> go.Figure:
    errors = {name: _errors(result) for name, result in results.items()}
    curves = {name: Line(100 * fmr, 100 * (1 - fnmr)) for name, (fmr, fnmr) in errors.items()}
    x = axis(FMR, type="log", tickvals=[0.01, 0.1, 1, 10, 100], hoverformat=".3~g")
    return lines(curves, x, axis("Genuine pairs that match (%)"))


def det(results: Results) -> go.Figure:
    """Both axes are normal deviates, on which normally distributed scores give a straight line."""
    curves = {}
    for name, result in results.items():
        fmr, fnmr = _errors(result)
        hover = [f"FMR {100 * x:.3g}%, FNMR {100 * y:.3g}%" for x, y in zip(fmr, fnmr)]
        label = name if fnmr.any() else f"{name} (no errors to draw)"
        curves[label] = Line(_deviates(fmr), _deviates(fnmr), hover=hover)
    ticks = {"tickvals": ndtri(TICKS / 100), "ticktext": [f"{tick:g}" for tick in TICKS]}
    top = max(ndtri(0.6), *(min(line.y[0] + 0.2, ndtri(0.99)) for line in curves.values()))
    x = axis(FMR, range=ndtri([0.00008, 0.6]), showgrid=True, **ticks)
    y = axis(FNMR, range=[ndtri(0.0005), top], **ticks)
    return lines(curves, x, y, showlegend=len(curves) > 1 or not fnmr.any())


def _deviates(rates: np.ndarray) -> np.ndarray:
    """Rates of 0 and 1 lie at infinity, and are drawn well off the chart."""
    return np.clip(ndtri(rates), -6, 6)


def precision_recall(results: Results) -> go.Figure:
    curves = {}
    for name, result in results.items():
        each = [verification.precision_at(pairs, RECALLS) for pairs in result.pairs]
        curves[name] = Line(100 * RECALLS, 100 * np.mean(each, axis=0))
    return lines(curves, axis("Recall (%)"), axis("Precision (%)"))


CURVES = {"DET curve": det, "ROC curve": roc, "Precision-recall curve": precision_recall}


def error_rates(pairs: Pairs, threshold: float) -> go.Figure:
    likeness = np.concatenate(pairs)
    thresholds = np.linspace(float(likeness.min()), float(likeness.max()), 300)
    at = verification.rates(pairs, thresholds)
    curves = {
        "False non-match rate": Line(thresholds, 100 * at.fnmr),
        "False match rate": Line(thresholds, 100 * at.fmr),
    }
    return lines(curves, axis("Threshold"), axis("Rate (%)"), **mark(threshold, "Threshold"))


def histograms(groups: Mapping[str, np.ndarray], threshold: float | None) -> go.Figure:
    """Two groups of likenesses, each scaled to its own size."""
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
    line = {} if threshold is None else mark(threshold, "Threshold")
    x, y = axis("Likeness", hoverformat=".4~g"), axis("Share (%)", hoverformat=".1f")
    return figure(traces, x, y, barmode="overlay", bargap=0.05, **line)


def distributions(pairs: Pairs, threshold: float | None = None) -> go.Figure:
    return histograms({"Genuine": pairs.genuine, "Impostor": pairs.impostor}, threshold)
