"""Enrolling photos and sets."""

from functools import partial

import numpy as np
import streamlit as st

from dashboard.charts import cards
from dashboard.runtime import compute
from dashboard.runtime.visitor import visitor
from dashboard.text import counted, plain
from dashboard.views.identify import matching, photos
from dashboard.views.identify.gallery_store import edit, enrol
from facecore import FaceSet, Gallery, InputError
from facecore.data import Face
from facecore.exhibits import Pictures
from facecore.identification import advice
from facecore.identification.gallery import crop_of
from facecore.identification.gallery_file import MAX_PHOTOS

MOST_WAITING = 100


def panel(gallery: Gallery) -> None:
    waiting: list[photos.Searched] = st.session_state.setdefault("waiting", [])

    def keep(photo: photos.Searched) -> None:
        if not photo.faces:
            raise InputError("No face was found.")
        if len(waiting) >= MOST_WAITING:
            raise InputError(f"Enrol the {MOST_WAITING} photos that are waiting first.")
        waiting.append(photo._replace(marked=np.empty(0)))

    left, right = st.columns(2, gap="large")
    with left:
        st.markdown("Add a few photos of one person, turning a little between them.")
        for problem in photos.receive("enrol", keep, several=True)[:10]:
            st.warning(plain(problem), icon=":material/no_accounts:")
    with right:
        _waiting(waiting, gallery)
    _sets()


def _waiting(waiting: list[photos.Searched], gallery: Gallery) -> None:
    single = [photo for photo in waiting if len(photo.faces) == 1]
    with st.container(horizontal=True):
        for number, photo in enumerate(single, 1):
            _thumbnail(photo, number)
    chosen = [_which(photo) for photo in waiting if len(photo.faces) > 1]
    faces = [photo.faces[0] for photo in single] + [face for face in chosen if face]
    for tip in _advice(faces, gallery):
        st.info(plain(tip), icon=":material/lightbulb:")
    about = "A name that is already enrolled gets these photos as well."
    st.text_input("Name", key="name", help=about, persist_state="page")
    _buttons(waiting, [face.crop for face in faces], ready=bool(waiting) and all(chosen))


def _thumbnail(photo: photos.Searched, number: int) -> None:
    with st.container(width=84, gap=None):
        st.html(cards.row(Pictures([photo.faces[0].crop], [f"Photo {number}"]), 84))
        about = f"Leaves out {plain(photo.name)}."
        st.button("Remove", f"drop:{id(photo)}", about, partial(_drop, photo), type="tertiary")


def _buttons(waiting: list[photos.Searched], crops: list[np.ndarray], ready: bool) -> None:
    label = f"Enrol {counted(len(waiting), 'photo')}" if waiting else "Enrol"
    about = "Adds them." if ready else "Needs a photo, and a choice where one has several faces."
    with st.container(horizontal=True):
        enrol_them = partial(_enrol_waiting, crops)
        st.button(label, "enrol", about, enrol_them, type="primary", disabled=not ready)
        about = "Drops the waiting photos."
        st.button("Clear", on_click=waiting.clear, disabled=not waiting, help=about)


def _advice(faces: list[Face], gallery: Gallery) -> list[str]:
    """Worked out once for these faces and this gallery, and not again while a name is typed."""
    if not faces:
        return []
    key = "advice", gallery.digest, tuple(hash(face.crop.tobytes()) for face in faces)
    work = partial(advice.for_enrolment, gallery, faces)
    try:
        matching.prepare(gallery)
        return visitor().work.get(key, partial(compute.queued, work, "quick"))
    except InputError as error:
        return [str(error)]


def _drop(photo: photos.Searched) -> None:
    st.session_state.waiting = [other for other in st.session_state.waiting if other is not photo]


def _enrol_waiting(crops: list[np.ndarray]) -> None:
    enrol(st.session_state.name, crops, lambda: st.session_state.update(waiting=[], name=""))


def _which(photo: photos.Searched) -> Face | None:
    numbers = [f"Face {i + 1}" for i in range(len(photo.faces))]
    with st.container(border=True):
        st.html(cards.row(Pictures([face.crop for face in photo.faces], numbers), 70))
        key = f"which:{hash(photo.faces[0].crop.tobytes())}:{id(photo)}"
        chosen = st.pills(
            f"Which face in {plain(photo.name)} is meant?",
            numbers,
            key=key,
            help="Only that one is enrolled.",
        )
    return photo.faces[numbers.index(chosen)] if chosen else None


def _sets() -> None:
    sets = {key: faces for key, faces in compute.sets().items() if key != "orl"}
    st.subheader("Or enrol a whole set", anchor=False)
    if not sets:
        st.page_link(
            "app_pages/data.py", label="Load one on the Data page", icon=":material/folder_open:"
        )
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        about = "A name that someone else already has gets a number added."
        key = st.selectbox(
            "Set", sets, format_func=compute.set_names().__getitem__, help=about, width=320
        )
        clicked = st.button("Enrol the set", help="Finds and cuts out every face.")
    if clicked:
        _enrol_set(sets[key])


def _enrol_set(faces: FaceSet) -> None:
    if len(faces) > MAX_PHOTOS:
        st.error(f"A gallery holds at most {MAX_PHOTOS:,} photos.")
        return
    bar, crops = st.progress(0, "Finding the faces…"), []
    for index in range(len(faces)):
        crops.append(compute.queued(partial(crop_of, faces, index), "photos"))
        if index % 10 == 0:
            bar.progress(index / len(faces), f"Finding the faces… {index:,} of {len(faces):,}")
    edit(lambda gallery: gallery.enrol_set(faces, crops), f"Enrolled {faces.name}.")
    st.rerun()
