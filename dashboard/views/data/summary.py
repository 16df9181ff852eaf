"""What was understood of a face set."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from dashboard.charts import cards
from dashboard.text import counted, plain
from dashboard.widgets import display
from dashboard.widgets.tabs import tabs
from facecore import FaceSet
from facecore.exhibits import Pictures


def summary(faces: FaceSet) -> None:
    each, copies = np.bincount(faces.person), np.flatnonzero(~faces.distinct)
    display.metrics(_figures(faces, each))
    display.notes(_notes(faces, each, len(copies)))
    panels = {
        "Contact sheet": partial(_contact_sheet, faces),
        "People": partial(_people, faces, each),
    }
    if not faces.attributes.columns.empty:
        panels["Attributes"] = partial(_attributes, faces)
    if len(copies):
        twins = pd.DataFrame(
            {"Copy": faces.files[copies], "Same as": faces.files[faces.original[copies]]}
        )
        panels["Identical images"] = partial(display.table, twins, "Identical images")
    if faces.skipped:
        panels["Left out"] = partial(
            display.table, pd.DataFrame(faces.skipped, columns=["File", "Reason"]), "Left out"
        )
    tabs(panels, "set")


def _figures(faces: FaceSet, each: np.ndarray) -> list[tuple[str, str | int, str]]:
    height, width = faces.images.shape[1:]
    fewest, most = int(each.min()), int(each.max())
    check = "Check this first: it shows whether the names were understood."
    left_out = "Files that gave no face. System files are passed over silently."
    return [
        ("People", f"{len(faces.people):,}", check),
        ("Images", f"{len(faces):,}", "Faces that were read."),
        ("Images each", f"{fewest}-{most}" if fewest < most else most, "The fewest and the most."),
        ("Size", f"{width} × {height}", "Width and height in pixels, as used."),
        ("Left out", len(faces.skipped), left_out),
    ]


def _notes(faces: FaceSet, each: np.ndarray, copies: int) -> list[str]:
    notes = ["Each face was found in its picture, and cut out."] if faces.cropped else []
    if copies:
        notes.append(
            f"{counted(copies, 'image is a copy', 'images are copies')} of another, pixel for "
            "pixel. Splits use only the first of each, so that no picture is both trained and "
            "tested on."
        )
    if (each == 1).any():
        notes.append(
            f"One image only, so trained on but never tested: {', '.join(faces.people[each == 1])}."
        )
    if faces.is_test is not None:
        strangers = len(np.setdiff1d(faces.person, faces.person[~faces.is_test]))
        notes.append(
            f"The set came split, with {faces.is_test.sum():,} images for testing. "
            "That is on offer under Split."
        )
        if strangers:
            who = counted(strangers, "person is", "people are")
            notes.append(f"{who} only among the test images. There, they count as strangers.")
    return notes


def _contact_sheet(faces: FaceSet) -> None:
    person = st.selectbox(
        "Person",
        faces.people,
        None,
        placeholder="Everyone",
        help="Show one person's images.",
        width=320,
    )

    def sheet(ids: np.ndarray) -> str:
        return cards.row(Pictures(faces.images[ids], [faces.caption(i) for i in ids]), 88)

    shown = np.arange(len(faces))
    if person is not None:
        shown = shown[faces.labels == person]
        st.caption(plain(", ".join(faces.files[shown[:100]])))
    display.paged(shown, "sheet", 60, sheet)


def _people(faces: FaceSet, each: np.ndarray) -> None:
    display.table(pd.DataFrame({"Person": faces.people, "Images": each}), "People")


def _first_few(values: list[str], most: int = 12) -> str:
    return ", ".join(values if len(values) <= most else [*values[:most], "…"])


def _attributes(faces: FaceSet) -> None:
    st.caption(
        "What else the files say of each face; nothing is inferred from the face itself. Split by "
        "one to test under conditions that training never showed."
    )
    values = {name: faces.values_of(name) for name in faces.attributes}
    table = {
        "Attribute": list(values),
        "Number of values": [len(some) for some in values.values()],
        "Values": [_first_few(some) for some in values.values()],
    }
    display.table(pd.DataFrame(table), "Attributes")
