"""Choosing the face to follow, and the split to follow it in."""

from functools import partial

import numpy as np
import streamlit as st

from dashboard.runtime import state
from dashboard.text import plain
from dashboard.widgets.controls import select
from facecore import Result
from facecore.splits import Fold


def _number(key: str, options: range) -> int | None:
    text = state.choice(key)
    is_number = text.isascii() and text.isdigit() and len(text) < 9
    return int(text) if is_number and int(text) in options else None


def _follow(face: int) -> None:
    state.choose("inside.face", face)
    state.choose("inside.split", None)


def choose(result: Result, folds: list[Fold]) -> tuple[int, int]:
    """The face's index in the set, and the split's, from 0. Says what became of the face there."""
    faces, tested = result.faces, result.records["face"]
    face = _number("inside.face", range(len(faces)))
    face = int(tested[0]) if face is None else face
    numbered = _number("inside.split", range(1, len(folds) + 1))
    split = numbered - 1 if numbered else result.telling_split(face)

    def follow_person(person: int) -> None:
        own = np.flatnonzero(faces.person == person)
        own_tested = np.intersect1d(own, tested)
        _follow(own_tested[0] if len(own_tested) else own[0])

    own = np.flatnonzero(faces.person == faces.person[face])
    people = dict(enumerate(map(str, faces.people)))
    images = {int(i): f"Image {faces.number[i]}" for i in own}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        about = "Whose face to follow."
        select("Person", people, faces.person[face], follow_person, "person", about, width=160)
        select("Image", images, face, _follow, "image", "Which of their images.", width=160)
        if len(result.rounds) > 1:
            splits = {n: f"Split {n}" for n in range(1, len(folds) + 1)}
            commit, about = partial(state.choose, "inside.split"), "Each trains on other faces."
            select("In split", splits, split + 1, commit, "inside.split", about, width=160)
        st.markdown(_verdict(result, face, split, folds[split]))
    return face, split


def _verdict(result: Result, face: int, split: int, fold: Fold) -> str:
    record = result.record_of(face, split)
    if record is None:
        return "A training face." if face in fold.train else "This face takes no part here."
    name = plain(result.faces.people[record["predicted"]])
    if record["stranger"]:
        return f"A stranger's face. The first choice among the enrolled is **{name}**."
    return f"A test face, {'rightly' if record['correct'] else 'wrongly'} taken for **{name}**."
