"""From uploaded files to a set in the visitor's state, asking where they are ambiguous."""

from concurrent.futures import CancelledError
from functools import partial
from typing import Any

import streamlit as st

from dashboard.runtime import compute, queues, server, state
from dashboard.runtime.visitor import visitor
from dashboard.text import plain
from dashboard.views.data import questions
from dashboard.widgets.sidebar import use_set
from dashboard.widgets.uploads import upload
from facecore import Experiment, FaceSet, InputError, Question, load_faces
from facecore.splits import Folders

VOIDED_BY = {
    "variable": ("shape", "label_variable", "images_per_person", "split_variable"),
    "label_variable": ("images_per_person",),
    "images_per_person": ("label_variable",),
    "name_encoding": ("label_variable",),
    "list_encoding": ("label_variable", "split_variable"),
}
"""The earlier answers that a new answer makes void."""


class Reading:
    """A set being read. It carries on across the page's runs, until it ends or is stopped."""

    def __init__(self, answers: dict[str, Any]) -> None:
        own = visitor()
        self.answers, self.done, self.total, self.stopped = answers, 0, 1, False
        self.visitor = own
        limits: dict[str, Any] = {"max_bytes": own.room(), "max_pixels": own.limits.pixels}
        limits["workers"] = None if server.is_owner() else 1
        self.future = queues.submit(partial(self._read, own.uploads["set"], limits), "sets")

    def _read(self, files: dict[str, bytes], limits: dict[str, Any]) -> FaceSet:
        self._progress(0, 1)  # It may have been stopped while it waited in the queue.
        return load_faces(files, progress=self._progress, **limits, **self.answers)

    def _progress(self, done: int, total: int) -> None:
        if self.stopped or self.visitor.gone:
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
    void = VOIDED_BY.get(parameter, ())
    answers = {name: old for name, old in st.session_state.answers.items() if name not in void}
    _start(answers | {parameter: value})


def _give_up() -> None:
    """Go back to the set that these files gave before, if any; otherwise free them."""
    _stop()
    latest = st.session_state.get("latest")
    st.session_state.update(answers=visitor().loading.get(latest or "", {}), problem=None)
    if latest is None:
        visitor().uploads.pop("set", None)


def remove(key: str) -> None:
    """Free a set, with the files that it came from."""
    if key == st.session_state.get("latest"):
        st.session_state.latest = None
        _give_up()
    _forget(key)
    if state.experiment().data.id == key:
        use_set("orl")


def _forget(key: str) -> None:
    """Free a set, and every result that holds on to it."""
    visitor().forget(key)
    for name in [name for name in st.session_state if str(name).startswith("outcomes:")]:
        del st.session_state[name]


def loader() -> None:
    left, right = st.columns(2)
    with left:
        about = (
            "A zip or tar; a .mat, .npz, .npy or CSV of pixels; or images, with or without a list."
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
        questions.ask(problem, _answer, _give_up)
    elif problem:
        st.error(plain(problem), icon=":material/error:")
        if "set" in visitor().uploads and st.session_state.latest is None:
            with st.container(horizontal=True):
                st.button("Answer again", on_click=_start, args=[{}], help="Forgets your answers.")
                st.button("Cancel", on_click=_give_up, help="Gives up on these files.")


def _await(reading: Reading) -> None:
    line = st.container(horizontal=True, vertical_alignment="bottom")
    own, bar = visitor(), line.progress(0, "Reading…")
    line.button("Stop", on_click=_give_up, help="Gives up on these files.")

    def show() -> None:
        if reading.done:
            bar.progress(
                reading.done / reading.total, f"Reading… {reading.done:,} of {reading.total:,}"
            )

    try:
        faces = compute.waited(reading.future, show)
        own.check_room(faces.images.nbytes)
    except CancelledError:  # The connection was lost for a while, and is back.
        _start(reading.answers)
    except InputError as error:
        _refused(error, reading)
    else:
        _keep(faces, reading.answers)
    st.rerun()


def _refused(error: InputError, reading: Reading) -> None:
    if isinstance(error, Question) or (reading.answers and st.session_state.latest is None):
        _stop()
    else:
        _give_up()
    # A traceback's frames would keep the files alive, uncounted.
    error.__traceback__ = error.__cause__ = error.__context__ = None
    st.session_state.problem = error


def _keep(faces: FaceSet, answers: dict[str, Any]) -> None:
    own, earlier = visitor(), st.session_state.latest
    _forget(faces.digest)  # The same faces may have come with other attributes.
    own.sets[faces.digest], own.loading[faces.digest] = faces, answers
    begin_with(faces)
    if earlier not in (None, faces.digest):
        _forget(earlier)
    st.session_state.latest = faces.digest
    _stop()


def opening() -> None:
    """The default experiment, on the set that `facelab --data` was given if there is one."""
    state.set_experiment(Experiment())
    if server.launch.data:
        begin_with(server.launch.data)


def begin_with(faces: FaceSet) -> None:
    """Make a new set the experiment's, with a split that suits it; a link's own split is kept."""
    is_awaited = state.experiment().data.id == faces.digest
    use_set(faces.digest)
    if not is_awaited:
        state.change("people.count", None)
        state.change("people.strangers", 0)
        if _has_ready_split(faces):
            state.change("split", Folders.kind)


def _has_ready_split(faces: FaceSet) -> bool:
    """Whether it came with a test part that shows some of the training part's people."""
    if faces.is_test is None:
        return False
    return bool(set(faces.person[faces.is_test]) & set(faces.person[~faces.is_test]))


def corrections(faces: FaceSet) -> None:
    """Only the last upload's files are still at hand."""
    if st.session_state.get("latest") == faces.digest and "set" in visitor().uploads:
        st.caption("How your files were read. If the people below are wrong, change it here.")
        questions.corrections(faces, _answer)
    elif faces.digest in visitor().sets:
        st.caption("To read this set another way, upload it again: a later upload freed its files.")
