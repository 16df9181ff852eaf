from functools import partial

import streamlit as st

from dashboard.runtime import state
from dashboard.text import plain
from dashboard.views.identify import enrolled, enrolment, gallery_store, identification
from dashboard.widgets.controls import control, pick
from dashboard.widgets.sidebar import PRESET_LABELS
from dashboard.widgets.tabs import tabs
from facecore import PRESETS, Experiment
from facecore.presets import describe, preset_of

st.title("Identify a photo", anchor=False)
st.markdown("Enrol only people who agree to it.")
gallery = gallery_store.opened()

with st.sidebar:
    current = state.experiment().recipe
    methods = PRESET_LABELS | {"experiment": f"The current experiment's: {describe(current)}"}
    verifier = gallery.verifier
    own = preset_of(verifier.recipe) if verifier.recipe else "verifier"
    methods = {own or "verifier": verifier.label} | methods
    about = "Puts the people in order. The first gets the name only if the verifier accepts them."
    name = pick("Method", methods, "identify.method", about, next(iter(methods)))
    method = (PRESETS | {"experiment": current}).get(name)
    st.caption(
        f"The method picks the likeliest person. The verifier, **{plain(verifier.label)}**, then "
        "decides whether the face is alike enough to get that name."
    )

    *_, setting = Experiment().settings("rejection")
    rate = st.session_state.setdefault("rate", setting.value)
    control(setting._replace(value=rate), partial(st.session_state.__setitem__, "rate"))
    st.caption(
        "At most this share of strangers' photos get a name. Lower is stricter, and turns away "
        "more enrolled people too."
    )

tabs(
    {
        "Identify": partial(identification.panel, gallery, method, rate),
        "Enrol": partial(enrolment.panel, gallery),
        "Gallery": partial(enrolled.panel, gallery),
    },
    "task",
)
