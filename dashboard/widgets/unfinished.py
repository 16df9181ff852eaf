"""What a list of experiments lacks, so that a part is never taken for the whole."""

from collections.abc import Mapping

from facecore import Experiment, Result

Named = Mapping[str, Experiment | str]
"""Experiments by name. Text in an experiment's place says why it could not be set up."""
Outcomes = dict[Experiment, Result | str]


def failures(named: Named, outcomes: Outcomes) -> list[str]:
    """A sentence for each cause of failure, naming what it struck."""
    causes: dict[str, list[str]] = {}
    for name, cell in named.items():
        outcome = cell if isinstance(cell, str) else outcomes.get(cell)
        if isinstance(outcome, str):
            causes.setdefault(outcome, []).append(name)
    return [f"No result for {_some(names)}. {cause}" for cause, names in causes.items()]


def left_out(named: Named, outcomes: Outcomes) -> list[str]:
    """A sentence on those never run, if there are any, and then the failures."""
    waiting = [name for name, e in named.items() if isinstance(e, Experiment) and e not in outcomes]
    if not waiting:
        return failures(named, outcomes)
    stopped = f"Stopped early: {len(waiting):,} of the {len(named):,} experiments were not run"
    return [f"{stopped} ({_some(waiting)}).", *failures(named, outcomes)]


def _some(names: list[str]) -> str:
    first = "; ".join(names[:3])
    return first if len(names) <= 3 else f"{first} and {len(names) - 3:,} more"
