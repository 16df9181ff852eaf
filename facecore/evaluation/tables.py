"""A result's figures as tables, under headings for people to read."""

import numpy as np
import pandas as pd

from facecore.evaluation.metrics import equal_error_rate
from facecore.evaluation.result import Result
from facecore.evaluation.verification import QUOTED_FMRS, fnmr_at

EQUAL_ERROR_RATE = "Equal error rate (%)"
FNMR_AT = {fmr: f"FNMR at {100 * fmr:g}% FMR (%)" for fmr in QUOTED_FMRS}


def verification_figures(result: Result) -> pd.DataFrame:
    """A row for each split. The mean of a column is the figure to quote."""
    return pd.DataFrame(
        {EQUAL_ERROR_RATE: 100 * equal_error_rate(pairs)}
        | {heading: 100 * fnmr_at(pairs, fmr) for fmr, heading in FNMR_AT.items()}
        for pairs in result.pairs
    )


def confusion_cells(result: Result) -> np.ndarray:
    """(cells, 3): the true person, the predicted person and the count, where it is not 0."""
    records, people = result.records[~result.records["stranger"]], len(result.faces.people)
    cells, counts = np.unique(records["person"] * people + records["predicted"], return_counts=True)
    return np.column_stack([*np.divmod(cells, people), counts])


def confusion(result: Result) -> pd.DataFrame:
    """A row for each true person and a column for each predicted one, over all splits."""
    cells = confusion_cells(result)
    people = np.unique(cells[:, :2])
    true, predicted = np.searchsorted(people, cells[:, :2].T)
    counts = np.zeros((len(people), len(people)), np.int32)
    counts[true, predicted] = cells[:, 2]
    table = pd.DataFrame(counts, columns=result.faces.people[people])
    table.insert(0, "True person", result.faces.people[people], allow_duplicates=True)
    return table


def per_person(result: Result) -> pd.DataFrame:
    """Over all splits, without strangers. Precision is NaN for a name that was never given."""
    true, predicted, count = confusion_cells(result).T
    people = len(result.faces.people)
    tested, named = np.bincount(true, count, people), np.bincount(predicted, count, people)
    right = np.bincount(true, np.where(true == predicted, count, 0), people)
    table = pd.DataFrame({"Tested": tested, "Given this name": named, "Right": right}, dtype=int)
    table.insert(0, "Person", result.faces.people)
    table["Precision (%)"] = 100 * table["Right"] / table["Given this name"]
    table["Recall (%)"] = 100 * table["Right"] / table["Tested"]
    table["F1 (%)"] = 200 * table["Right"] / (table["Tested"] + table["Given this name"])
    return table[tested + named > 0]


def committee_figures(result: Result) -> dict[str, float]:
    """A committee's error beside its members'. Other classifiers have no such figures."""
    if not result.classifier.is_committee:
        return {}
    return {
        "Committee's error (%)": 100 - 100 * result.accuracy,
        "Members' mean error (%)": 100 - 100 * result.member_accuracies.mean(),
    }
