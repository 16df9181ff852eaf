"""The set, the split and any damage that results were tested with, each in a few words."""

import re
from collections.abc import Iterable

from facecore import Result


def protocol(results: Iterable[Result]) -> list[str]:
    """What differs between the results, as it may in a sweep, is given as a range."""
    results = list(results)
    people = _span(len(result.trials[0].people) for result in results)
    steps = [f"{results[0].faces.name}, {people} people"]
    if (strangers := _span(map(_strangers, results))) != "0":
        steps[0] += (
            f" and {strangers} stranger" if strangers == "1" else f" and {strangers} strangers"
        )
    for kind in dict.fromkeys(result.experiment.split.kind for result in results):
        steps.append(_split([r for r in results if r.experiment.split.kind == kind]))
    damages = dict.fromkeys(result.experiment.corruption.part for result in results)
    if not all(damage.does_nothing for damage in damages):
        steps.append(" or ".join(damage.label for damage in damages))
    return steps


def _span(numbers: Iterable[int]) -> str:
    numbers = list(numbers)
    low, high = min(numbers), max(numbers)
    return f"{low:,}" if low == high else f"{low:,} to {high:,}"


def _strangers(result: Result) -> int:
    records = result.rounds[0]
    return len(set(records["person"][records["stranger"]]))


def _split(results: list[Result]) -> str:
    """For results with one kind of split."""
    each = _span(getattr(result.experiment.split, "train", 0) for result in results)
    name = re.sub(r"\bN\b", each, results[0].experiment.split.build().in_words(results[0].faces))
    train = _span(result.trials[0].train for result in results)
    test = _span(int((~result.rounds[0]["stranger"]).sum()) for result in results)
    strangers = _span(int(result.rounds[0]["stranger"].sum()) for result in results)
    splits = _span(len(result.rounds) for result in results)
    sizes = f"{name}: {train} train, {test} test"
    if strangers != "0":
        sizes += f" and {strangers} of strangers"
    return sizes if splits == "1" else f"{sizes}, {splits} splits"
