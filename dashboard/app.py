"""The entry point: navigation only."""

from pathlib import Path

import streamlit as st

from dashboard.charts.cards import STYLE
from dashboard.runtime import edits, queues, server, state
from dashboard.runtime.visitor import visitor
from dashboard.views.data.loading import opening

PAGES = {
    "experiment": ("Experiment", "science", "Run one method and see what it gets wrong."),
    "compare": ("Compare", "leaderboard", "Several methods on the same splits."),
    "sweep": ("Sweep", "show_chart", "One parameter over a range of values."),
    "inside": ("Inside", "layers", "One face's way through the method, in pictures."),
    "identify": ("Identify", "familiar_face_and_zone", "Enrol people and identify a photo."),
    "data": ("Data", "folder_open", "Load your own set of faces."),
    "published": ("Published results", "menu_book", "Five papers' figures beside ours."),
}

server.prepare()
# One of Streamlit's own icons would be fetched from Google.
st.set_page_config(page_icon=Path(__file__).with_name("icon.svg"), layout="wide")
st.logo(Path(__file__).with_name("logo.svg"), size="large")
page = st.navigation(
    [
        st.Page(f"app_pages/{name}.py", title=title, icon=f":material/{icon}:", help=about)
        for name, (title, icon, about) in PAGES.items()
    ],
    position="top",
)
st.set_page_config(page_title=f"{page.title} · Face Lab")
st.html(STYLE)
visitor()  # from now on, this session ends by the clock
edits.apply()
state.follow_address(page.url_path, opening)
with queues.answering():
    page.run()
