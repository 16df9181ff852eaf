"""Getting photos from a visitor, and finding the faces in them."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple
from urllib.parse import urlsplit

import cv2
import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.runtime import compute
from dashboard.runtime.visitor import visitor
from dashboard.text import counted
from dashboard.widgets.uploads import upload
from facecore import InputError, read_image
from facecore.arrays import resize
from facecore.data import Face, find_faces

READ_SIDE, SHOWN_SIDE, MOST_FACES = 2000, 640, 80


class Searched(NamedTuple):
    """All that is kept of a photo: its faces, and a small copy with their boxes drawn."""

    name: str
    faces: list[Face]
    marked: np.ndarray


def search(name: str, photo: np.ndarray) -> Searched:
    faces, scale = find_faces(photo)[:MOST_FACES], SHOWN_SIDE / max(photo.shape[:2])
    marked = resize(photo, *(max(1, round(side * scale)) for side in photo.shape[1::-1]))
    marked = cv2.cvtColor(marked, cv2.COLOR_GRAY2RGB) if marked.ndim == 2 else marked
    for number, face in enumerate(faces, 1):
        box = [round(value * scale) for value in face.box]
        _mark(marked, box, str(number) if len(faces) > 1 else "")
    return Searched(name, faces, marked)


def _mark(picture: np.ndarray, box: list[int], label: str) -> None:
    """Amber over wider black, which shows on any background."""
    x, y, w, h = box
    font = cv2.FONT_HERSHEY_SIMPLEX
    for colour, width in (((0, 0, 0), 7), ((255, 190, 60), 3)):
        cv2.rectangle(picture, (x, y), (x + w, y + h), colour, width)
        cv2.putText(picture, label, (x + 7, y + 32), font, 1, colour, width, cv2.LINE_AA)


def _read(name: str, data: bytes, max_pixels: int) -> Searched:
    return search(name, read_image(data, READ_SIDE, max_pixels))


def receive(purpose: str, keep: Callable[[Searched], None], several: bool = False) -> list[str]:
    """An upload and a camera. Each new photo goes to `keep`. Returns why any could not be read."""
    label = "Upload photos" if several else "Upload a photo"
    about = "JPEG, PNG, HEIC and most other formats. Only the cut-out face is ever kept."
    upload(
        st.file_uploader,
        label,
        purpose,
        accept_multiple_files=several,
        help=about,
        max_upload_size=60,
    )
    _camera(purpose)
    problems: list[str] = st.session_state.setdefault(f"unread:{purpose}", [])
    if waiting := visitor().uploads.get(purpose):
        place = st.empty()
        _read_all(waiting, keep, problems, place.container(), f"stop:{purpose}")
        place.empty()
    return st.session_state.pop(f"unread:{purpose}")


def _read_all(
    waiting: dict[str, bytes],
    keep: Callable[[Searched], None],
    problems: list[str],
    place: DeltaGenerator,
    key: str,
) -> None:
    """A photo leaves `waiting` as it is dealt with, so after an interruption the rest follow."""
    line = place.container(horizontal=True, vertical_alignment="bottom")
    bar, total = line.progress(0), len(waiting)
    about = "Keeps the photos that have been read, and drops the rest."
    line.button("Stop", key, about, on_click=waiting.clear)
    for done, (name, data) in enumerate(list(waiting.items())):
        bar.progress(done / total, f"Looking for faces… {counted(total - done, 'photo')} to go")
        try:
            keep(compute.queued(partial(_read, name, data, visitor().limits.pixels), "photos"))
        except InputError as error:
            problems.append(f"{name}: {error}")
        waiting.pop(name, None)


def _camera(purpose: str) -> None:
    address = urlsplit(st.context.url or "")
    if address.scheme == "http" and address.hostname not in ("localhost", "127.0.0.1", "::1"):
        st.caption(
            "Browsers offer the camera only over HTTPS or on the server's own machine. On a "
            "phone, the upload button can take a photo too."
        )
    elif st.toggle(
        "Use the camera", key=f"camera:{purpose}", help="Takes single snapshots, never video."
    ):
        about = "Face the camera in even light."
        upload(
            st.camera_input, "Take a snapshot", purpose, resolution="720p", help=about, width=480
        )
