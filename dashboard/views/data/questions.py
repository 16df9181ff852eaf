"""Asking how a set is to be read, and correcting a reading afterwards."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from dashboard.charts import cards
from dashboard.runtime.edits import bound
from dashboard.text import counted, plain
from dashboard.widgets.controls import select
from facecore import FaceSet, Question
from facecore.data.read.code_pages import CODE_PAGES
from facecore.errors import Example
from facecore.exhibits import Pictures

Answer = Callable[[str, Any], None]


class Wording(NamedTuple):
    """How one of `load_faces`' options, and each of its answers, is put to people."""

    label: str
    help: str
    show: Callable[[Any], str] = str


def _sentence(text: str) -> str:
    is_ours = text.startswith(("the ", "file name", "folder ", "column ", "index ", "none"))
    return text[0].upper() + text[1:] if is_ours else text


def _code_page(page: str) -> str:
    return CODE_PAGES.get(page, page)


WORDINGS = {
    "variable": Wording("The images are in", "The variable that holds the faces."),
    "shape": Wording(
        "Image size",
        "How each row of pixels folds into an image.",
        lambda shape: f"{shape[1]} wide × {shape[0]} high",
    ),
    "label_variable": Wording(
        "The people are in",
        "The folder, part of the name, column or index that says who each image shows.",
        _sentence,
    ),
    "images_per_person": Wording(
        "Images per person", "How many in a row show one person.", "{} each".format
    ),
    "split_variable": Wording("Train and test are in", "What gives a ready-made split.", _sentence),
    "name_encoding": Wording(
        "Script of the file names", "Pick the one that reads well.", _code_page
    ),
    "list_encoding": Wording("Script of the list", "Pick the one that reads well.", _code_page),
    "crop": Wording(
        "Find and crop the faces",
        "On for photos in which the face is only a part.",
        lambda crop: "Crop, and leave those out" if crop else "Use every photo whole",
    ),
}


def ask(question: Question, answer: Answer, give_up: Callable[[], None]) -> None:
    wording, examples = WORDINGS[question.parameter], dict(question.examples)
    with st.container(border=True):
        st.markdown(f":material/help: **{plain(question)}**")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            key = f"question:{hash((question.parameter, question.options))}"
            options, about = question.options, f"{wording.help} The likeliest is first."
            value = st.selectbox(wording.label, options, 0, wording.show, key, about, width=320)
            load = partial(answer, question.parameter, value)
            st.button("Load", on_click=load, type="primary", help="Reads the files that way.")
            st.button("Cancel", on_click=give_up, help="Gives up on these files.")
        if any(any(map(len, example.groups.values())) for example in examples.values()):
            for option, example in examples.items():
                _faces_of(wording.show(option), example, option == value)
        else:
            st.html(cards.cards(_names_of(wording.show(o), one) for o, one in examples.items()))


def _faces_of(title: str, example: Example, chosen: bool) -> None:
    people = f": {counted(example.people, 'person', 'people')}" if example.people else ""
    mark = " :blue-badge[Chosen above]" if chosen else ""
    st.markdown(f"**{plain(title + people)}**{mark}")
    groups = example.groups.items()
    st.html(
        cards.cards(cards.Card(name, Pictures(faces, [""] * len(faces))) for name, faces in groups)
    )


def _names_of(title: str, example: Example) -> cards.Card:
    return cards.Card(title, Pictures([], []), " · ".join(example.groups))


def corrections(faces: FaceSet, answer: Answer) -> None:
    """A control for each choice that reading the files made. Each reads them again."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for parameter, (label, about, show) in WORDINGS.items():
            choice, commit = faces.reading.get(parameter), partial(answer, parameter)
            key = f"reading:{parameter}"
            if parameter == "crop":
                st.toggle(label, faces.cropped, help=about, **bound(key, faces.cropped, commit))
            elif choice and len(choice.options) > 1:
                options = {option: show(option) for option in choice.options}
                select(label, options, choice.chosen, commit, key, about, width=260)
