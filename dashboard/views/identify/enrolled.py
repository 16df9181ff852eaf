"""Who is enrolled; renaming and deleting them; and restoring or erasing the whole gallery."""

from collections import Counter
from functools import partial
from math import ceil

import streamlit as st

from dashboard.charts import cards
from dashboard.runtime.edits import bound
from dashboard.runtime.visitor import visitor
from dashboard.text import counted, plain
from dashboard.views.identify import gallery_store
from dashboard.views.identify.gallery_store import PHOTO_BYTES, attempt, edit, store
from dashboard.widgets import display
from dashboard.widgets.controls import select
from dashboard.widgets.uploads import upload
from facecore import Gallery
from facecore.exhibits import Pictures
from facecore.identification import merging
from facecore.identification.background import ORL_PEOPLE
from facecore.identification.gallery_file import Photo, clean_name

PAGE, WIDTH, HEIGHT = 12, 92, 116  # photos on a page, and the pixels that each takes up


def panel(gallery: Gallery) -> None:
    st.toggle(
        f"Include {ORL_PEOPLE} sample people from ORL",
        gallery.with_orl,
        help="Off leaves only the people that you enrol, or an empty gallery.",
        **bound("with ORL", gallery.with_orl, _include_orl),
    )
    # This comes first so that a deletion, which can shorten the list below, moves no button.
    if photos := store().listing():
        st.subheader("Change a person", anchor=False)
        _change(gallery, photos)
    st.subheader("Enrolled", anchor=False)
    _everyone(gallery)
    st.subheader("Keep or erase", anchor=False)
    _keeping(gallery)


def _include_orl(value: bool) -> None:
    edit(lambda gallery: setattr(gallery, "with_orl", value), unchanged="")


def _everyone(gallery: Gallery) -> None:
    first = {photo.name: photo for photo in reversed(gallery.everyone)}
    counts = Counter(photo.name for photo in gallery.everyone)

    def sheet(names: list[str]) -> str:
        captions = [f"{name}\n{counted(counts[name], 'photo')}" for name in names]
        return cards.row(Pictures([first[name].crop for name in names], captions), 72)

    if counts:
        display.paged(list(dict.fromkeys([*gallery.people, *counts])), "enrolled", 48, sheet)
    else:
        st.markdown("No one is enrolled yet.")


def _change(gallery: Gallery, photos: list[Photo]) -> None:
    enrolled = set(gallery.people)
    labels = {p.name: p.name if p.name in enrolled else f"{p.name} (deleted)" for p in photos}
    name = st.session_state.get("person", "")
    name = name if name in labels else photos[0].name
    select("Person", labels, name, _show, "which person", "Whom to rename or delete.", width=320)
    own = [photo for photo in photos if photo.name == name]
    pages = ceil(len(own) / PAGE)
    page = st.pagination(pages, key=f"photos:{len(own)}") if pages > 1 else 1
    with st.container(horizontal=True):
        for photo in own[PAGE * (page - 1) : PAGE * page]:
            _photo(photo, photo.id in gallery.photos)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if name in enrolled:
            _rename(gallery, name)
            _delete_person(name, [photo for photo in own if photo.id in gallery.photos])
        else:
            _deleted_person(name, own)


def _show(name: str) -> None:
    st.session_state.person = name


def _photo(photo: Photo, enrolled: bool) -> None:
    """A deleted photo keeps its place, so a double click cannot reach its neighbour."""
    with st.container(width=WIDTH, gap=None):
        with st.container(
            height=HEIGHT,
            border=not enrolled,
            horizontal_alignment="center",
            vertical_alignment="center",
        ):
            if enrolled:
                st.html(cards.row(Pictures([photo.crop], [""]), WIDTH))
            else:
                undo = partial(_bring_back, [photo])
                st.button("Undo", f"undo:{photo.id}", "Brings it back.", undo, type="tertiary")
        st.button(
            "Delete" if enrolled else "Deleted",
            f"delete:{photo.id}",
            "You can undo this until you reload or close the tab.",
            partial(_delete, [photo], ""),
            type="tertiary",
            icon=":material/delete:",
            disabled=not enrolled,
        )


def _delete(photos: list[Photo], done: str) -> None:
    attempt(partial(store().delete, photos), done, unchanged=done)  # as after a double click


def _bring_back(photos: list[Photo]) -> None:
    done = f"Brought back {counted(len(photos), 'photo')} of {photos[0].name}."
    attempt(partial(store().bring_back, photos), done)


def _rename(gallery: Gallery, name: str) -> None:
    new = st.text_input("New name", name, help="Another person's name joins the two.", width=320)
    alike = (o for o in gallery.people if merging.spelling(o) == merging.spelling(new))
    others = [other for other in alike if other != name and new != name][:3]
    for other in others:
        about = "They are one person. This cannot be undone."
        if st.button(f"Join with {plain(other)}", help=about):
            _renamed(name, other, "Joined the two.", merge=True)
    label = "Rename, as someone else" if others else "Rename"
    if new.strip() not in others and st.button(label, help="Keeps all of the photos."):
        _renamed(name, new, "Renamed.", merge=False)


def _renamed(old: str, new: str, done: str, merge: bool) -> None:
    unchanged = "That is their name already. Type a new one first."
    if attempt(partial(store().rename, old, new, merge), done, unchanged):
        _show(clean_name(new))
    st.rerun()


def _delete_person(name: str, own: list[Photo]) -> None:
    done = f"Deleted {name} and {counted(len(own), 'photo')}."
    st.button(
        "Delete person",
        f"delete person:{name}",
        "You can undo this until you reload or close the tab.",
        partial(_delete, own, done),
        icon=":material/person_remove:",
    )


def _deleted_person(name: str, own: list[Photo]) -> None:
    undo = partial(_bring_back, own)
    about = "Undoes the deletion of all their photos."
    st.button(f"Bring back {plain(name)}", help=about, on_click=undo, icon=":material/undo:")
    st.caption("They are out of the gallery. Once you reload or close this tab, that is final.")


def _keeping(gallery: Gallery) -> None:
    about = (
        "Adds the people in a downloaded gallery to this one. No one whom you enrolled is removed."
    )
    upload(st.file_uploader, "Restore a gallery", "gallery", _restore, type="zip", help=about)
    with st.container(horizontal=True):
        gallery_store.download(gallery, "Download gallery")
        if st.button("Erase gallery", icon=":material/delete_forever:", help="Asks first."):
            _confirm_erase(gallery)


def _restore(files: dict[str, bytes]) -> None:
    restored, current = Gallery.from_bytes(files.popitem()[1]), store().read()
    photos = list(restored.photos.values())
    visitor().check_room(len(restored.photos.keys() - current.photos.keys()) * PHOTO_BYTES)
    if current.photos:
        gallery_store.add(photos, merging.doubts(current, photos))
        return

    def take_whole(gallery: Gallery) -> None:
        gallery.with_orl = restored.with_orl
        gallery.add(photos)

    done = f"Restored {counted(len(restored.people), 'person', 'people')}."
    edit(take_whole, done, "Nothing was added: there is no one in that file.")


@st.dialog("Erase the gallery?")
def _confirm_erase(gallery: Gallery) -> None:
    people = counted(len(gallery.people), "person", "people")
    st.markdown(
        f"This deletes {people} and {counted(len(gallery.photos), 'photo')} for good, with any "
        "damaged file that was set aside. The ORL sample people come back."
    )
    with st.container(horizontal=True):
        if st.button("Erase for good", type="primary", help="This cannot be undone."):
            attempt(store().erase, "Erased.", "There was nothing to erase.")
            visitor().forget()
            st.rerun()
        if st.button("Keep it", help="Changes nothing."):
            st.rerun()
