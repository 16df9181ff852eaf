"""A photo's faces against the gallery."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from dashboard.charts import cards
from dashboard.charts.verdicts import score
from dashboard.runtime import compute
from dashboard.text import plain
from dashboard.views.identify import matching, photos
from dashboard.views.identify.gallery_store import enrol
from dashboard.widgets import display, jobs
from facecore import PRESETS, Gallery, InputError, Recipe, load_faces
from facecore.exhibits import Pictures
from facecore.identification.gallery import Match

# ORL images that are not enrolled. The last two show people who are not, either.
SAMPLES = {"Sample 1": 57, "Sample 2": 97, "Stranger": 377, "Lookalike": 397}


def _use_sample(label: str) -> None:
    image = load_faces("orl").images[SAMPLES[label]]
    st.session_state.probe = compute.WORK.get(("sample", label), partial(photos.look, label, image))


def panel(gallery: Gallery, method: Recipe | None, rate: float) -> None:
    if "probe" not in st.session_state:
        _use_sample("Sample 1")
    left, right = st.columns(2, gap="large")
    with left:
        for problem in photos.receive("probe", lambda seen: st.session_state.update(probe=seen)):
            st.session_state.probe = None
            st.error(plain(problem), icon=":material/error:")
    with right, st.container(horizontal=True, gap="xsmall"):
        for label, index in SAMPLES.items():
            with st.container(width=82, gap="xxsmall"):
                st.html(cards.row(Pictures([load_faces("orl").images[index]], [""]), 82))
                st.button(
                    label,
                    on_click=_use_sample,
                    args=[label],
                    width="stretch",
                    size="small",
                    help="An ORL photo that is not enrolled.",
                )
    if seen := st.session_state.probe:
        _answers(seen, gallery, method, rate)


def _answers(seen: photos.Seen, gallery: Gallery, method: Recipe | None, rate: float) -> None:
    answer, picture = st.columns([2.4, 1], gap="medium")  # in this order on a phone, too
    picture.html(cards.row(Pictures([seen.marked], [seen.name]), 300))
    with answer:
        if not seen.faces:
            st.warning(
                "No face was found, so no one is named. Try a photo in which the face is larger, "
                "upright and looking at the camera.",
                icon=":material/no_accounts:",
            )
            return
        try:
            needs = matching.seconds(gallery, method)
            if not jobs.go_ahead("identify", hash((gallery.digest, method)), needs, 20):
                return
            with st.spinner("Comparing…"):
                matches = matching.match(gallery, seen.faces, method, rate)
        except InputError as error:
            st.error(plain(error), icon=":material/tune:")
            return
        for number, match in enumerate(matches, 1):
            with st.container(border=True):
                _answer(match, f"Face {number}: " * (len(matches) > 1), rate, number)
    every = st.expander("What each method says about this photo", key="every", on_change="rerun")
    if every.open and gallery.everyone:
        with every:
            _every_method(seen, gallery, rate)


def _answer(match: Match, lead: str, rate: float, number: int) -> None:
    icon = ":material/check_circle:" if match.name else ":material/person_off:"
    st.subheader(
        lead + (plain(match.name) if match.name else "Not enrolled"), anchor=False, icon=icon
    )
    captions = ["This face"]
    for place, candidate in enumerate(match.candidates):
        verdict = "Match" if match.name and place == 0 else "Not a match"
        captions.append(f"{verdict}\n{candidate.name}\n{score(candidate.likeness)}")
    st.markdown(_reason(match, rate))
    st.html(
        cards.row(Pictures([match.face.crop, *(c.crop for c in match.candidates)], captions), 84)
    )
    with (
        st.container()
        if match.name is None
        else st.expander("Wrong, or a new photo of them? Enrol this face")
    ):
        _offer(match.face.crop, number)


def _reason(match: Match, rate: float) -> str:
    if not match.candidates:
        return "The gallery is empty, so there is no one to compare with."
    likeness, threshold = score(match.candidates[0].likeness), score(match.threshold)
    outcome = "is above" if match.name else "does not reach"
    return (
        f"The best likeness, **{likeness}**, {outcome} the threshold of **{threshold}**, which is "
        f"set so that about {100 * rate:g}% of strangers' photos get a name. A likeness is not a "
        "probability."
    )


def _offer(crop: np.ndarray, number: int) -> None:
    def accept() -> None:
        if enrol(st.session_state[f"offer:{number}"], [crop]):
            st.session_state.probe = None

    with (
        st.form(f"offer {number}", clear_on_submit=True, border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        about = "Enrol this face, then try another photo of the same person."
        st.text_input("Who is this?", key=f"offer:{number}", help=about, width=220)
        st.form_submit_button("Enrol this face", on_click=accept, type="primary", help=about)
        st.form_submit_button(
            "Try another photo",
            on_click=partial(st.session_state.update, probe=None),
            help="Clears this one.",
        )


def _every_method(seen: photos.Seen, gallery: Gallery, rate: float) -> None:
    st.caption(
        "The first time, each method learns the gallery, which takes a while. Methods that differ "
        "only in their classifier measure the same likeness."
    )
    place, bar = st.empty(), st.progress(0)
    rows: list[tuple] = []
    for done, preset in enumerate(PRESETS.values()):
        bar.progress(done / len(PRESETS), f"Asking {preset.label}…")
        try:
            matches = matching.match(gallery, seen.faces, preset.recipe, rate)
        except InputError as error:
            rows.append((preset.label, None, str(error), "", "", ""))
            matches = []
        for number, match in enumerate(matches, 1):
            best = match.candidates[0]
            rows.append(
                (
                    preset.label,
                    number,
                    match.name or "Not enrolled",
                    best.name,
                    score(best.likeness),
                    score(match.threshold),
                )
            )
        table = pd.DataFrame(
            rows, columns=["Method", "Face", "Answer", "Nearest person", "Likeness", "Threshold"]
        )
        with place:
            display.table(
                table if len(seen.faces) > 1 else table.drop(columns="Face"),
                "Every method",
                downloads=False,
            )
    bar.empty()
    display.table_downloads(table, "Every method")
