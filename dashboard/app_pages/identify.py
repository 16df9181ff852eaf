from functools import partial

import streamlit as st

from dashboard.runtime import state
from dashboard.views.identify import enrolled, enrolment, gallery_store, identification
from dashboard.widgets.controls import control, pick
from dashboard.widgets.sidebar import PRESET_LABELS
from dashboard.widgets.tabs import tabs
from facecore import PRESETS, Experiment
from facecore.presets import describe

st.title("Identify a photo", anchor=False)
st.markdown("Enrol only people who agree to it.")
gallery = gallery_store.opened()

with st.sidebar:
    current = state.experiment().recipe
    methods = PRESET_LABELS | {"experiment": f"The current experiment's: {describe(current)}"}
    methods = {"elastic": "Elastic matching"} | methods
    about = "Ranks the people. Whichever you choose, elastic matching decides on the name."
    name = pick("Method", methods, "identify.method", about, "elastic")
    method = (PRESETS | {"experiment": current}).get(name)

    *_, setting = Experiment().settings("rejection")
    rate = st.session_state.setdefault("rate", setting.value)
    control(setting._replace(value=rate), partial(st.session_state.__setitem__, "rate"))
    st.caption(
        "The share of strangers' photos that get a name. Lower is stricter, and turns away more "
        "enrolled people too."
    )

tabs(
    {
        "Identify": partial(identification.panel, gallery, method, rate),
        "Enrol": enrolment.panel,
        "Gallery": partial(enrolled.panel, gallery),
    },
    "task",
)
