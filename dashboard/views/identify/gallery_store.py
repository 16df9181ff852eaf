"""Which gallery a visitor gets, and how it is edited."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import streamlit as st

from dashboard.charts import cards
from dashboard.runtime import server
from dashboard.runtime.visitor import visitor
from dashboard.text import counted, plain
from dashboard.widgets import display
from facecore import Gallery, InputError
from facecore.exhibits import Pictures
from facecore.identification import merging
from facecore.identification.gallery_file import Photo, clean_name
from facecore.identification.store import Edit, FolderStore, Store

PHOTO_BYTES = 45_000  # a crop, its PNG and its template
UNCHANGED = "Nothing changed: the gallery was like that already."
ASKED_AT_ONCE = 8


class Newcomers(NamedTuple):
    """Photos that wait until the visitor has said who they show. `done` follows their merge."""

    photos: list[Photo]
    doubts: list[merging.Doubt]
    answers: dict[str, str | None]
    done: Callable[[], None]


def store() -> Store:
    """The saved gallery for the machine's owner. Anyone else has their own, in memory."""
    if "store" not in st.session_state:
        folder = server.launch.gallery
        st.session_state.store = FolderStore(folder) if folder and server.is_owner() else Store()
    return st.session_state.store


def say(text: str, icon: str = "check") -> None:
    """Tell the visitor in a toast, which is in sight wherever they have scrolled."""
    st.session_state.gallery_news = text, icon


def attempt(action: Callable[[], bool], done: str = "", unchanged: str = UNCHANGED) -> bool:
    """Report on an action that returns whether it changed anything. False if it was refused."""
    try:
        changed = action()
        visitor().gallery_bytes = len(store().listing()) * PHOTO_BYTES
    except InputError as error:
        say(str(error), "error")
        return False
    if changed:
        say(done)
    else:
        say(unchanged, "info")
    return True


def edit(change: Edit, done: str = "", unchanged: str = UNCHANGED) -> bool:
    def within_limits(gallery: Gallery) -> None:
        before = len(gallery.photos)
        change(gallery)
        visitor().check_room((len(gallery.photos) - before) * PHOTO_BYTES)

    return attempt(partial(store().edit, within_limits), done, unchanged)


def enrol(name: str, crops: list[np.ndarray], done: Callable[[], None]) -> None:
    """Enrol photos under a typed name. An enrolled person's exact name means that person.

    `done` is called once they are in the gallery, so that a refusal loses nothing.
    """
    try:
        photos = [Photo(clean_name(name), crop) for crop in crops]
        doubts = merging.doubts(store().read(), photos)
    except InputError as error:
        say(str(error), "error")
        return
    add(photos, [d for d in doubts if d.same_photo or d.name not in d.like_name], done)


def add(
    photos: list[Photo], doubts: list[merging.Doubt], done: Callable[[], None] = lambda: None
) -> None:
    """Add photos; but first ask about the doubts, if there are any."""
    new = Newcomers(photos, doubts, {}, done)
    if doubts:
        st.session_state.newcomers = new
    else:
        _merge(new)


def _merge(new: Newcomers) -> None:
    added: list[Photo] = []

    def change(gallery: Gallery) -> None:
        before = set(gallery.photos)
        merging.merge(gallery, new.photos, new.answers)
        added.extend(photo for key, photo in gallery.photos.items() if key not in before)

    if not edit(change, unchanged="Nothing was added: the gallery has these photos already."):
        return
    new.done()
    if added:
        names = {photo.name for photo in added}
        who = names.pop() if len(names) == 1 else f"{len(names):,} people"
        say(f"Enrolled {counted(len(added), 'photo')} of {who}.")


@st.dialog("Is this someone who is enrolled already?", width="medium", dismissible=False)
def _ask(gallery: Gallery, new: Newcomers) -> None:
    left = [doubt for doubt in new.doubts if doubt.name not in new.answers]
    chosen = {doubt.name: _who(gallery, new.photos, doubt) for doubt in left[:ASKED_AT_ONCE]}
    if len(left) > len(chosen):
        st.caption(f"There are {len(left) - len(chosen):,} more to ask about.")
    with st.container(horizontal=True):
        about = "Needs an answer for each person."
        if st.button("Continue", type="primary", help=about, disabled=None in chosen.values()):
            new.answers.update({name: answer or None for name, answer in chosen.items()})
            if len(new.answers) == len(new.doubts):
                _merge(new)
                st.session_state.pop("newcomers", None)
            st.rerun()
        if st.button("Add no one", help="Leaves the gallery as it is."):
            st.session_state.pop("newcomers", None)
            st.rerun()


def _who(gallery: Gallery, photos: list[Photo], doubt: merging.Doubt) -> str | None:
    """An enrolled person's name, "" for someone else, or None while there is no answer."""
    names = [*doubt.same_photo, *doubt.like_name][:4]
    crops = [next(photo.crop for photo in photos if photo.name == doubt.name)]
    enrolled = {photo.name: photo.crop for photo in reversed(gallery.photos.values())}
    names = [name for name in names if name in enrolled]
    captions = [f"New:\n{doubt.name}", *(f"Enrolled:\n{name}" for name in names)]
    options = {name: f"The same person as {plain(name)}" for name in names} | {"": "Someone else"}
    reason = "shares a photo with" if doubt.same_photo else "is named like"
    with st.container(horizontal=True, border=True, gap="medium"):
        st.html(
            cards.row(Pictures(crops + [enrolled[n] for n in names], captions), 72), width="content"
        )
        return st.radio(
            f"“{plain(doubt.name)}” {reason} someone in the gallery",
            options,
            index=None,
            format_func=options.__getitem__,
            key=f"who:{id(doubt)}",
            help="The same person keeps their enrolled name. Someone else whose name is taken "
            "gets a number after it.",
        )


def opened() -> Gallery:
    """The gallery, after saying where it is kept; or what is wrong with it, and the page's end."""
    kept = store()
    _toast()
    with st.container():  # so that what follows keeps its place
        try:
            gallery = kept.read()
        except InputError as error:
            assert isinstance(kept, FolderStore)
            _damaged(kept, error)
            st.stop()
        _where_kept(kept, gallery)
    if "newcomers" in st.session_state:
        _ask(gallery, st.session_state.newcomers)
    return gallery


def _toast() -> None:
    text, icon = st.session_state.get("gallery_news", ("", ""))
    if text:
        st.toast(plain(text), icon=f":material/{icon}:", duration=15 if icon == "error" else 4)
    st.session_state.pop("gallery_news", None)


def _damaged(kept: FolderStore, error: InputError) -> None:
    st.error(f"{plain(kept.path)} cannot be opened, and has not been touched. {plain(error)}")
    if st.button("Set it aside and start afresh", help="Renames the file. Nothing is deleted."):
        attempt(kept.set_aside, "The damaged file was set aside.")
        st.rerun()


def _where_kept(kept: Store, gallery: Gallery) -> None:
    if isinstance(kept, FolderStore):
        st.caption(f":material/save: The gallery is saved on this computer, in {plain(kept.path)}")
        return
    st.caption(
        ":material/lock: This gallery is yours alone and is **not stored**: it goes when you "
        "reload or close this tab. Download it to keep it."
    )
    if server.is_local():
        st.info(
            "To reach your saved gallery, open the address that `facelab` printed when it "
            "started. This browser needs that only once.",
            icon=":material/key:",
        )
    if kept.listing():
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            download(gallery, "Download it now")
            if gallery.digest == st.session_state.get("downloaded"):
                st.markdown("Your download is up to date.")
            else:
                st.markdown("Your gallery has changes that are not saved.")


def download(gallery: Gallery, label: str) -> None:
    display.download(
        label,
        gallery.to_bytes,
        "face-lab-gallery.zip",
        "A zip of the cut-out faces and their names. Restore it here later.",
        on_click=partial(_downloaded, gallery.digest),
    )


def _downloaded(digest: str) -> None:
    st.session_state.downloaded = digest
