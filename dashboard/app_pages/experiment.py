from functools import partial

import streamlit as st

from dashboard.export.report import experiment_blocks
from dashboard.runtime import state
from dashboard.views.experiment import committee, fusion, panels, rejection, verification
from dashboard.widgets import breakdown, display, headline, jobs, pins
from dashboard.widgets.sidebar import sidebar
from dashboard.widgets.tabs import tabs
from dashboard.widgets.uploads import upload
from facecore import Experiment
from facecore.presets import describe


def restore(files: dict[str, bytes]) -> None:
    state.set_experiment(Experiment.model_validate_json(files.popitem()[1]))


def pin() -> None:
    pins.pin([state.experiment()])
    st.toast(
        "Pinned to the Compare page. Change something and pin again, or add presets there.",
        icon=":material/push_pin:",
    )


experiment = sidebar()
with st.sidebar.expander("Open a saved experiment"):
    about = "The experiment.json from a downloaded report."
    upload(
        st.file_uploader,
        "Experiment file",
        "experiment",
        restore,
        type="json",
        help=about,
        max_upload_size=1,
    )

headline.title(experiment)
result = jobs.run_one("experiment", experiment)
headline.protocol(result)
headline.headline(result)

with st.container(horizontal=True, vertical_alignment="center"):
    about = "Puts this method on the Compare page, to be run on the same splits as others."
    st.button("Pin to compare", icon=":material/push_pin:", on_click=pin, help=about)
    name = describe(experiment)
    display.report_download(name, {name: result}, partial(experiment_blocks, result))
    st.page_link("app_pages/inside.py", label="See how it works", icon=":material/layers:")
    st.page_link("app_pages/identify.py", label="Try your own photo", icon=":material/add_a_photo:")

views = {
    "Mistakes": panels.mistakes,
    "Close calls": panels.close_calls,
    "Confusion": panels.confusion,
    "Per person": panels.per_person,
    "Rank (CMC)": panels.cmc,
    "Verification": verification.panel,
    "Rejection": rejection.panel,
}
if result.classifier.member_labels:
    views = {"Fusion": fusion.panel} | views
if result.classifier.is_committee:
    views = {"Committee": committee.panel} | views
opening = st.session_state.setdefault(
    "opening tab", "Rejection" if experiment.rejection.build().enabled else None
)
shown = {label: partial(view, result) for label, view in views.items()}
tabs(shown | breakdown.tab({name: result}), "view", opening)
