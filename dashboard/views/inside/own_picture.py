"""A visitor's own picture, to measure beside the set's faces. It stays in their session."""

from functools import partial

import numpy as np
import streamlit as st
from PIL import Image, ImageOps

from dashboard.runtime import compute
from dashboard.runtime.visitor import visitor
from dashboard.text import plain
from dashboard.widgets.uploads import upload
from facecore import InputError, read_image
from facecore.detection import largest_face

KEY, READ_SIDE, KEPT_SIDE = "own picture", 1000, 400


def choose(shape: tuple[int, ...]) -> dict[str, np.ndarray]:
    """An upload control. Returns the picture and any face in it, by caption, in that (h, w)."""
    about = "A face or anything else. A small grey copy is kept until you remove it or leave."
    upload(st.file_uploader, "Try a picture", KEY, lambda _: None, help=about, max_upload_size=60)
    _receive()
    kept = st.session_state.get(KEY, {})
    if kept:
        remove = partial(st.session_state.pop, KEY, None)
        st.button("Remove my picture", icon=":material/delete:", on_click=remove, type="tertiary")
    height, width = shape
    return {name: np.asarray(ImageOps.fit(image, (width, height))) for name, image in kept.items()}


def _receive() -> None:
    waiting = visitor().uploads.get(KEY, {})
    for name, data in list(waiting.items()):
        try:
            with st.spinner("Looking for a face…"):
                read = partial(_read, data, visitor().limits.pixels)
                st.session_state[KEY] = compute.queued(read, "photos")
        except InputError as error:
            st.error(plain(f"{name}: {error}"), icon=":material/error:")
        waiting.pop(name, None)


def _read(data: bytes, max_pixels: int) -> dict[str, Image.Image]:
    photo = read_image(data, READ_SIDE, max_pixels)
    whole = Image.fromarray(photo).convert("L")
    whole.thumbnail((KEPT_SIDE, KEPT_SIDE))
    pictures = {"Your picture": whole}
    if face := largest_face(photo):
        pictures["The face in it"] = Image.fromarray(face.crop)
    return pictures
