"""Who is enrolled, and renaming and deleting them."""

from collections import Counter
from functools import partial

import streamlit as st

from dashboard.charts import cards
from dashboard.text import counted, plain
from dashboard.views.identify.gallery_store import edit, keeping
from dashboard.widgets import display
from dashboard.widgets.controls import bound
from facecore import Gallery
from facecore.exhibits import Pictures
from facecore.identification.background import ORL_PEOPLE


def panel(gallery: Gallery) -> None:
    def include(value: bool) -> None:
        edit(lambda gallery: setattr(gallery, "with_orl", value))

    about = "Off leaves only the people that you enrol, or an empty gallery."
    st.toggle(
        f"Include {ORL_PEOPLE} sample people from ORL",
        gallery.with_orl,
        help=about,
        **bound("with ORL", gallery.with_orl, include),
    )
    first = {photo.name: photo for photo in reversed(gallery.everyone)}
    counts = Counter(photo.name for photo in gallery.everyone)

    def sheet(names: list[str]) -> str:
        captions = [f"{name}\n{counted(counts[name], 'photo')}" for name in names]
        return cards.row(Pictures([first[name].crop for name in names], captions), 72)

    if counts:
        display.paged(list(dict.fromkeys([*gallery.people, *counts])), "enrolled", 48, sheet)
    else:
        st.markdown("No one is enrolled yet.")
    if gallery.people:
        st.subheader("Change a person", anchor=False)
        _person(
            gallery,
            st.selectbox("Person", gallery.people, help="Whom to rename or delete.", width=320),
        )
    st.subheader("Keep or erase", anchor=False)
    keeping(gallery)


def _person(gallery: Gallery, name: str) -> None:
    own = [photo for photo in gallery.photos.values() if photo.name == name]
    page = st.pagination(-(-len(own) // 12), key=f"photos:{len(own)}") if len(own) > 12 else 1
    with st.container(horizontal=True):
        for photo in own[12 * (page - 1) : 12 * page]:
            with st.container(width=92, gap=None):
                st.html(cards.row(Pictures([photo.crop], [""]), 92))
                remove = partial(Gallery.delete_photo, photo_id=photo.id)
                st.button(
                    "Delete",
                    f"delete:{photo.id}",
                    "Deletes this photo.",
                    edit,
                    (remove,),
                    type="tertiary",
                    icon=":material/delete:",
                )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        new = st.text_input(
            "New name", name, help="Another person's name joins the two.", width=320
        )
        merge = new != name and new in gallery.people
        if st.button("Join the two" if merge else "Rename", help="Keeps all of the photos."):
            edit(lambda gallery: gallery.rename(name, new, merge), "Renamed.")
            st.rerun()
        with st.popover("Delete person", key=f"delete person:{name}", help="Asks first."):
            label = f"Delete {plain(name)} and {counted(len(own), 'photo')}"
            remove = partial(Gallery.delete, name=name)
            st.button(
                label,
                type="primary",
                help="This cannot be undone.",
                on_click=edit,
                args=(remove, "Deleted."),
            )
