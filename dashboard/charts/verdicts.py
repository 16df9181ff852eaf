"""Test faces beside the training faces that they were matched to."""

from collections.abc import Iterable

import numpy as np

from dashboard.charts.cards import cards
from facecore import Result
from facecore.exhibits import Pictures


def verdict_cards(result: Result, which: Iterable[int]) -> str:
    which = np.fromiter(which, int)
    records, several = result.records[which], len(result.rounds) > 1
    tests = zip(records, result.as_tested(records["face"]), result.split_of[which])
    return cards(
        _card(result, record, image, f" (split {split + 1})" * several)
        for record, image, split in tests
    )


def _card(result: Result, record: np.void, image: np.ndarray, split: str) -> tuple[str, Pictures]:
    faces = result.faces
    true, predicted = faces.people[record["person"]], faces.people[record["predicted"]]
    if record["stranger"]:
        title, other = f"Stranger {true} taken for {predicted}", {}
    elif record["correct"]:
        title, other = f"{true} recognised", {"rival_": "Nearest other"}
    else:
        title, other = f"{true} taken for {predicted}", {"own_": "Right person"}
    shown = {"": "Matched to"} | other
    captions = [
        f"{role}\n{faces.caption(record[key + 'match'])}\n{score(record[key + 'likeness'])}"
        for key, role in shown.items()
    ]
    images = [image, *(faces.images[record[key + "match"]] for key in shown)]
    return title + split, Pictures(
        images, [f"Test face\n{faces.caption(record['face'])}", *captions]
    )


def score(likeness: float) -> str:
    return (
        f"{likeness:,.0f}"
        if abs(likeness) >= 1000
        else f"{likeness:.3f}"
        if abs(likeness) < 10
        else f"{likeness:.1f}"
    ).replace("-", "−")
