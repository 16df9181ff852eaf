"""Accuracy under each value of one of a set's attributes, such as the light or the day."""

import pandas as pd

from facecore.evaluation.result import Result


def by_attribute(result: Result, attribute: str) -> pd.DataFrame:
    """A row for each value that was tested, over all splits and without strangers."""
    values = [*result.faces.values_of(attribute), ""]
    records = result.records[~result.records["stranger"]]
    said = result.faces.attributes[attribute].to_numpy()[records["face"]]
    groups = pd.Series(records["correct"]).groupby(pd.Categorical(said, values), observed=True)
    counts = groups.agg(["size", "sum"])
    return pd.DataFrame(
        {
            "Value": [value or "not given" for value in counts.index],
            "Tested": counts["size"].to_numpy(),
            "Right": counts["sum"].to_numpy(),
            "Accuracy (%)": (100 * counts["sum"] / counts["size"]).to_numpy(),
        }
    )
