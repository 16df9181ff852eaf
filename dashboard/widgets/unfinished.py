"""What a list of experiments lacks, so that a part is never taken for the whole."""

from collections.abc import Mapping

from dashboard.widgets.jobs import Outcomes
from facecore import Experiment


def left_out(named: Mapping[str, Experiment | str], outcomes: Outcomes) -> list[str]:
    """A sentence on those never run, and one for each cause of failure. Text is a cause already."""
    causes: dict[str | None, list[str]] = {}
    for name, cell in named.items():
        outcome = cell if isinstance(cell, str) else outcomes.get(cell)
        if outcome is None or isinstance(outcome, str):
            causes.setdefault(outcome, []).append(name)
    sentences = []
    if waiting := causes.pop(None, []):
        sentences.append(
            f"Stopped early: {len(waiting):,} of the {len(named):,} experiments were not run "
            f"({_some(waiting)})."
        )
    return sentences + [f"No result for {_some(names)}. {cause}" for cause, names in causes.items()]


def _some(names: list[str]) -> str:
    first = "; ".join(names[:3])
    return first if len(names) <= 3 else f"{first} and {len(names) - 3:,} more"
