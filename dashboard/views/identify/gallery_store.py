"""Which gallery a visitor gets, how it is edited, and how it is kept."""

import streamlit as st

from dashboard.runtime import server
from dashboard.runtime.visitor import visitor
from dashboard.text import counted, plain
from dashboard.widgets import display
from dashboard.widgets.uploads import upload
from facecore import Gallery, InputError
from facecore.identification.store import Edit, FolderStore, Store

PHOTO_BYTES = 20_000  # a crop and its PNG


def store() -> Store:
    """The saved gallery for the machine's owner. Anyone else has their own, in memory."""
    if "store" not in st.session_state:
        folder = server.launch.gallery
        st.session_state.store = FolderStore(folder) if folder and server.is_owner() else Store()
    return st.session_state.store


def edit(change: Edit, done: str = "") -> None:
    """Apply a change. What happened is said at the top of the page."""

    def within_limits(gallery: Gallery) -> None:
        change(gallery)
        visitor().check_room(len(gallery.photos) * PHOTO_BYTES - visitor().gallery_bytes)

    try:
        store().edit(within_limits)
    except InputError as error:
        st.session_state.gallery_problem = str(error)
        return
    visitor().gallery_bytes = len(store().read().photos) * PHOTO_BYTES
    st.session_state.gallery_done = done


def opened() -> Gallery:
    """The gallery, after saying where it is kept; or what is wrong with it, and the page's end."""
    kept, notices = store(), st.container()
    try:
        gallery = kept.read()
    except InputError as error:
        assert isinstance(kept, FolderStore)
        st.error(f"{plain(kept.path)} cannot be opened, and has not been touched. {plain(error)}")
        st.button(
            "Set it aside and start afresh",
            on_click=kept.set_aside,
            help="Renames the file. Nothing is deleted.",
        )
        st.stop()
    if isinstance(kept, FolderStore):
        notices.caption(
            f":material/save: The gallery is saved on this computer, in {plain(kept.path)}"
        )
    else:
        notices.caption(
            ":material/lock: This gallery is yours alone and is **not stored**: it goes when you "
            "reload or close this tab. Download it to keep it."
        )
        if gallery.photos and gallery.digest != st.session_state.get("downloaded"):
            with notices.container(horizontal=True, vertical_alignment="center", border=True):
                _download(gallery, "Download it now")
                st.markdown("Your gallery has changes that are not saved.")
    if problem := st.session_state.pop("gallery_problem", None):
        notices.error(plain(problem), icon=":material/error:")
    if done := st.session_state.pop("gallery_done", None):
        st.toast(plain(done), icon=":material/check:")
    return gallery


def _download(gallery: Gallery, label: str) -> None:
    about = "A zip of the cut-out faces and their names. Restore it here later."
    display.download(
        label,
        gallery.to_bytes,
        "face-lab-gallery.zip",
        about,
        on_click=lambda: st.session_state.update(downloaded=gallery.digest),
    )


def _restore(files: dict[str, bytes]) -> None:
    restored = Gallery.from_bytes(files.popitem()[1])

    def merge(gallery: Gallery) -> None:
        gallery.with_orl = gallery.with_orl if gallery.photos else restored.with_orl
        gallery.add(restored.photos.values())

    edit(merge, f"Restored {counted(len(restored.people), 'person', 'people')}.")


@st.dialog("Erase the gallery?")
def _confirm_erase(gallery: Gallery) -> None:
    people, photos = (
        counted(len(gallery.people), "person", "people"),
        counted(len(gallery.photos), "photo"),
    )
    st.markdown(
        f"This deletes {people} and {photos} for good, with any damaged file that was set aside. "
        "The ORL sample people come back."
    )
    with st.container(horizontal=True):
        if st.button("Erase for good", type="primary", help="This cannot be undone."):
            try:
                store().erase()
            except InputError as error:
                st.session_state.gallery_problem = str(error)
            visitor().gallery_bytes = 0
            visitor().forget()
            st.rerun()
        if st.button("Keep it", help="Changes nothing."):
            st.rerun()


def keeping(gallery: Gallery) -> None:
    about = (
        "Adds the people in a downloaded gallery to this one. No one whom you enrolled is removed."
    )
    upload(st.file_uploader, "Restore a gallery", "gallery", _restore, type="zip", help=about)
    with st.container(horizontal=True):
        _download(gallery, "Download gallery")
        if st.button("Erase gallery", icon=":material/delete_forever:", help="Asks first."):
            _confirm_erase(gallery)
