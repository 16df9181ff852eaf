"""Test faces beside the training faces that they were compared with."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from dashboard.charts.cards import Card, cards
from facecore import Result
from facecore.exhibits import Pictures


class Verdict(NamedTuple):
    """What a card says. `beside` has a role, a training face and a figure for each picture."""

    title: str
    beside: list[tuple[str, int, str]]
    note: str = ""


Wording = Callable[[Result, int], Verdict]  # of one of a result's records


def score(likeness: float) -> str:
    size = abs(likeness)
    if size >= 1000:
        text = f"{likeness:,.0f}"
    elif size >= 10:
        text = f"{likeness:.1f}"
    else:
        text = f"{likeness:.3f}" if size >= 0.001 else f"{likeness:.1g}"
    return text.replace("-", "−")


def decision(result: Result, index: int) -> Verdict:
    """The name that a face was given, with the scores that decided it."""
    record = result.records[index]
    classifier = result.experiment_in(result.split_of[index]).classifier.build()
    true, predicted = result.faces.people[[record["person"], record["predicted"]]]
    if record["stranger"]:
        title, roles = f"Stranger {true} taken for {predicted}", {"": "Taken for"}
    elif record["correct"]:
        title, roles = f"{true} recognised", {"": "Right person", "rival_": "Runner-up"}
    else:
        title, roles = f"{true} taken for {predicted}", {"": "Taken for", "own_": "Right person"}
    beside = []
    for prefix, role in roles.items():
        deciding = classifier.show_score(record[prefix + "score"], record["referred"])
        figure = deciding or score(record[prefix + "likeness"])
        beside.append((role, record[prefix + "match"], figure))
    notes = []
    if classifier.member_labels:
        notes.append(f"Decided by {classifier.member_labels[int(record['referred'])]}.")
    if len(beside) == 2 and beside[0][2] == beside[1][2]:
        notes.append("Won on a tie-break.")
    return Verdict(title, beside, " ".join(notes))


def genuine_pair(result: Result, index: int) -> Verdict:
    record = result.records[index]
    name, likeness = result.faces.people[record["person"]], score(record["own_likeness"])
    return Verdict(f"{name} against {name}", [("Own person", record["own_match"], likeness)])


def impostor_pair(result: Result, index: int) -> Verdict:
    record, labels = result.records[index], result.faces.labels
    other = "Other person", record["impostor_match"], score(record["impostor_likeness"])
    return Verdict(f"{labels[record['face']]} against {labels[record['impostor_match']]}", [other])


def against(thresholds: np.ndarray) -> Wording:
    """Cards that hold each face's likeness against its threshold."""
    return partial(_rejection, thresholds)


def _rejection(thresholds: np.ndarray, result: Result, index: int) -> Verdict:
    record = result.records[index]
    true, predicted = result.faces.people[[record["person"], record["predicted"]]]
    who = f"Stranger {true}" if record["stranger"] else true
    accepted = record["likeness"] > thresholds[index]
    return Verdict(
        f"{who} taken for {predicted}" if accepted else f"{who} given no name",
        [("First choice", record["match"], score(record["likeness"]))],
        f"The threshold was {score(thresholds[index])}.",
    )


def verdict_cards(
    result: Result, which: Iterable[int], wording: Wording = decision, inside: str = ""
) -> str:
    """`which` are indices into the records. `inside` is the experiment's address on Inside."""
    indices = np.fromiter(which, int)
    faces, splits = result.records["face"][indices], result.split_of[indices] + 1
    drawn = []
    for index, face, image, split in zip(indices, faces, result.as_tested(faces), splits):
        title, beside, note = wording(result, index)
        if len(result.rounds) > 1:
            title += f" (split {split})"
        link = f"{inside}&inside.face={face}&inside.split={split}" if inside else ""
        drawn.append(Card(title, _pictures(result, face, image, beside), note, link))
    return cards(drawn)


def _pictures(
    result: Result, face: int, image: np.ndarray, beside: list[tuple[str, int, str]]
) -> Pictures:
    faces = result.faces
    captions = [f"{role}\n{faces.caption(match)}\n{figure}" for role, match, figure in beside]
    images = [faces.images[match] for _, match, _ in beside]
    return Pictures([image, *images], [f"Test face\n{faces.caption(face)}", *captions])
