"""From uploaded files to a set in the visitor's state, asking where they are ambiguous."""

from concurrent.futures import CancelledError
from functools import partial
from typing import Any

import streamlit as st

from dashboard.runtime import compute, state
from dashboard.runtime.visitor import visitor
from dashboard.text import plain
from dashboard.widgets.controls import bound
from dashboard.widgets.sidebar import use_set
from dashboard.widgets.uploads import upload
from facecore import FaceSet, InputError, Question, load_faces

QUESTIONS = {
    "images_per_person": "Images per person",
    "variable": "The images are in",
    "label_variable": "The people are in",
    "shape": "Image size",
}


class Reading:
    """A set being read. It carries on across the page's runs, until it ends or is stopped."""

    def __init__(self, answers: dict[str, Any]) -> None:
        own = visitor()
        self.answers, self.done, self.total, self.stopped = answers, 0, 1, False
        limits: dict[str, Any] = {"max_bytes": own.room(), "max_pixels": own.limits.pixels}
        work = partial(load_faces, own.uploads["set"], progress=self._note, **limits, **answers)
        self.future = compute.submit(work, "sets")

    def _note(self, done: int, total: int) -> None:
        if self.stopped:
            raise CancelledError
        self.done, self.total = done, total


def _stop() -> None:
    if reading := st.session_state.pop("reading", None):
        reading.stopped = True
        reading.future.cancel()


def _start(answers: dict[str, Any]) -> None:
    _stop()
    st.session_state.update(answers=answers, problem=None)
    if "set" in visitor().uploads:
        st.session_state.reading = Reading(answers)


def _arrived(_: object) -> None:
    st.session_state.latest = None
    _start({})


def _answer(parameter: str, value: Any) -> None:
    _start(st.session_state.answers | {parameter: value})


def remove(key: str) -> None:
    """Free a set, with the files that it came from."""
    if key == st.session_state.get("latest"):
        visitor().uploads.pop("set", None)
    _forget(key)


def _forget(key: str) -> None:
    """Free a set, and every result that holds on to it."""
    visitor().forget(key)
    for name in [name for name in st.session_state if str(name).startswith("outcomes:")]:
        del st.session_state[name]
    if state.experiment().data.id == key:
        use_set("orl")


def loader() -> None:
    left, right = st.columns(2)
    with left:
        about = (
            "A zip, a .mat or .npz matrix, a pair of .npy files, or images with or without a list."
        )
        upload(
            st.file_uploader,
            "A zip, a matrix or files",
            "set",
            _arrived,
            accept_multiple_files=True,
            help=about,
        )
    with right:
        about = "A whole folder of faces. For thousands of files, a zip is quicker."
        upload(
            st.file_uploader,
            "A folder",
            "set",
            _arrived,
            accept_multiple_files="directory",
            help=about,
        )
    place = st.container()
    if "reading" in st.session_state:
        with place:
            _await(st.session_state.reading)
    problem = st.session_state.get("problem")
    if isinstance(problem, Question):
        _ask(problem)
    elif problem:
        st.error(plain(problem), icon=":material/error:")
        if st.session_state.answers:
            st.button("Answer again", on_click=_arrived, args=[None], help="Forgets your answers.")


def _await(reading: Reading) -> None:
    line = st.container(horizontal=True, vertical_alignment="bottom")
    own, bar = visitor(), line.progress(0, "Reading…")
    line.button("Stop", on_click=_stop, help="Gives up on these files.")

    def show() -> None:
        if reading.done:
            bar.progress(
                reading.done / reading.total, f"Reading… {reading.done:,} of {reading.total:,}"
            )

    try:
        faces = compute.waited(reading.future, show)
        own.check_room(faces.images.nbytes)
    except InputError as error:
        st.session_state.problem = error.with_traceback(None)
        _stop()
        st.rerun()
    _stop()
    if st.session_state.latest not in (None, faces.digest):
        _forget(st.session_state.latest)
    own.sets[faces.digest], own.loading[faces.digest] = faces, reading.answers
    st.session_state.latest = faces.digest
    _adopt(faces)
    st.rerun()


def _adopt(faces: FaceSet) -> None:
    """Make a new set the experiment's, with a split that suits it; a link's own split is kept."""
    awaited = state.experiment().data.id == faces.digest
    use_set(faces.digest)
    if awaited:
        return
    ready_made = faces.is_test is not None and set(faces.person[faces.is_test]) & set(
        faces.person[~faces.is_test]
    )
    state.change("people.count", None)
    state.change("people.strangers", 0)
    if ready_made:
        state.change("split", "folders")
    elif getattr(state.experiment().split, "train", 0) >= faces.number.max():
        state.change("split.train", max(1, int(faces.number.max()) // 2))


def _ask(question: Question) -> None:
    with st.form("question"):
        st.markdown(f":material/help: {plain(question)}")
        label, likely = QUESTIONS[question.parameter], question.options
        value: Any
        if question.parameter == "images_per_person":
            value = st.number_input(
                label,
                1,
                100_000,
                likely[0] if likely else 10,
                help="How many in a row show one person.",
            )
        elif likely:
            show = (
                (lambda s: f"{s[1]} wide × {s[0]} high") if question.parameter == "shape" else str
            )
            value = st.selectbox(label, likely, format_func=show, help="The likeliest is first.")
        else:
            value = None
        if st.form_submit_button("Load", type="primary", help="Reads the files that way."):
            _answer(question.parameter, value)
            st.rerun()


def crop_switch(faces: FaceSet) -> None:
    """For the set whose files are still at hand."""
    if st.session_state.get("latest") == faces.digest and "set" in visitor().uploads:
        about = "On for photos in which the face is only a part. Reads the files again."
        commit = bound("crop", faces.cropped, partial(_answer, "crop"))
        st.toggle("Find and crop the faces", faces.cropped, help=about, **commit)
