"""A photo's faces against the gallery."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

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
from facecore import PRESETS, Gallery, InputError, Recipe, Verifier, load_faces
from facecore.exhibits import Pictures
from facecore.identification import advice
from facecore.identification.gallery import Candidate, Match

KNOWN = "A new ORL photo of one of the sample people."
UNKNOWN = "An ORL person who is not among the sample people, so a match is a false accept."
SAMPLES = {
    "Sample 1": (57, KNOWN),
    "Sample 2": (97, KNOWN),
    "Stranger": (377, UNKNOWN),
    "Lookalike": (397, UNKNOWN),
}
COLUMNS = ["Method", "Face", "Answer", "Ranked first", "Likeness", "Threshold"]


def _use_sample(label: str) -> None:
    index, _ = SAMPLES[label]
    search = partial(photos.search, label, load_faces("orl").images[index])
    st.session_state.probe = compute.WORK.get(("sample", label), search)


def panel(gallery: Gallery, method: Recipe | None, rate: float) -> None:
    if "probe" not in st.session_state:
        _use_sample("Sample 1")
    left, right = st.columns(2, gap="medium")
    with left:
        for problem in photos.receive("probe", lambda photo: st.session_state.update(probe=photo)):
            st.session_state.probe = None
            st.error(plain(problem), icon=":material/error:")
    with right, st.container(horizontal=True, gap="xsmall"):
        for label, (index, about) in SAMPLES.items():
            with st.container(width=82, gap="xxsmall"):
                st.html(cards.row(Pictures([load_faces("orl").images[index]], [""]), 82))
                st.button(
                    label,
                    on_click=_use_sample,
                    args=[label],
                    width="stretch",
                    size="small",
                    help=about,
                )
    if photo := st.session_state.probe:
        _answers(photo, gallery, method, rate)


def _answers(photo: photos.Searched, gallery: Gallery, method: Recipe | None, rate: float) -> None:
    answer, picture = st.columns([2.4, 1], gap="medium")  # in this order on a phone, too
    picture.html(cards.row(Pictures([photo.marked], [photo.name]), 300))
    if len(photo.faces) > 1:
        picture.caption(
            f"Found {len(photo.faces)} faces. One that is turned away, half hidden or under about "
            "25 pixels across is missed."
        )
    with answer:
        if not photo.faces:
            st.warning(
                "No face was found, so no one is named. Try a photo in which the face is larger, "
                "well lit and looking at the camera.",
                icon=":material/no_accounts:",
            )
            return
        try:
            needs = matching.seconds(gallery, method)
            if not jobs.go_ahead("identify", hash((gallery.digest, method)), needs, 20):
                return
            with st.spinner("Comparing…"):
                matches = matching.match(gallery, photo.faces, method, rate)
            for number, match in enumerate(matches, 1):
                with st.container(border=True):
                    _answer(match, gallery, rate, number, alone=len(matches) == 1)
        except InputError as error:
            st.error(plain(error), icon=":material/tune:")
            return
    every = st.expander("What each method says about this photo", key="every", on_change="rerun")
    if every.open and gallery.everyone:
        with every:
            _every_method(photo, gallery, rate)


def _answer(match: Match, gallery: Gallery, rate: float, number: int, alone: bool) -> None:
    icon = ":material/check_circle:" if match.name else ":material/person_off:"
    name = plain(match.name) if match.name else "Not enrolled"
    st.subheader(name if alone else f"Face {number}: {name}", anchor=False, icon=icon)
    captions = ["This face"]
    for candidate in match.candidates:
        verdict = _verdict(candidate, match)
        captions.append(f"{verdict}\n{candidate.name}\n{score(candidate.likeness)}")
    st.markdown(_reason(match, rate))
    crops = [match.face.crop, *(candidate.crop for candidate in match.candidates)]
    st.html(cards.row(Pictures(crops, captions), 76))
    if not match.name:
        display.notes(advice.flaws(match.face))
        _offer(match.face.crop, number)
    if match.candidates:
        _parts(match, gallery.verifier, number, alone)
    if match.name:
        with st.expander("Wrong, or a new photo of them? Enrol this face"):
            _offer(match.face.crop, number)


def _verdict(candidate: Candidate, match: Match) -> str:
    if candidate.name == match.name:
        return "Match"
    return "Also alike" if candidate.likeness > match.threshold else "Not a match"


def _reason(match: Match, rate: float) -> str:
    if not match.candidates:
        return "The gallery is empty, so there is no one to compare with."
    if not rate:
        return "At a false-accept rate of 0, no one can be given a name."
    first, *others = match.candidates
    outcome = "is above" if match.name else "does not reach"
    if score(first.likeness) == score(match.threshold):
        outcome = "is just above" if match.name else "falls just short of"
    reason = (
        f"The likeness to {plain(first.name)}, **{score(first.likeness)}**, {outcome} the "
        f"threshold of **{score(match.threshold)}**, which is set so that at most about "
        f"{100 * rate:g}% of strangers' photos get a name. A likeness is not a probability."
    )
    accepted = [plain(other.name) for other in others if other.likeness > match.threshold]
    if accepted and match.name:
        reason += (
            f" **{accepted[0]} is above the threshold too.** If you enrolled one person under "
            "both names, rename one to the other on the Gallery tab."
        )
    elif accepted:
        reason += f" The verifier would accept {accepted[0]}, whom this method ranks lower."
    if any(a.likeness < b.likeness for a, b in pairwise(match.candidates)):
        reason += " The people are in the chosen method's order, not in order of likeness."
    return reason


def _parts(match: Match, verifier: Verifier, number: int, shown: bool) -> None:
    fold = st.expander("Which parts matched", shown, key=f"parts:{number}", on_change="rerun")
    if fold.open:
        with verifier.working():
            pictures, text = verifier.explain(match.face.crop, match.candidates[0].crop)
        fold.html(cards.row(pictures, 140))
        fold.caption(plain(text))


def _offer(crop: np.ndarray, number: int) -> None:
    def accept() -> None:
        name = st.session_state[f"offer:{number}"]
        enrol(name, [crop], lambda: st.session_state.update(probe=None))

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


def _every_method(photo: photos.Searched, gallery: Gallery, rate: float) -> None:
    st.caption(
        "Each method learns the gallery, which takes a while, and puts someone first. The likeness "
        "and the threshold are always the verifier's."
    )
    place, bar = st.empty(), st.progress(0)
    rows: list[tuple] = []
    for done, preset in enumerate(PRESETS.values()):
        bar.progress(done / len(PRESETS), f"Asking {preset.label}…")
        rows += [(preset.label, *row) for row in _rows(photo, gallery, preset.recipe, rate)]
        table = pd.DataFrame(rows, columns=COLUMNS)
        shown = table if len(photo.faces) > 1 else table.drop(columns="Face")
        with place:
            display.table(shown, "Every method", downloads=False)
    bar.empty()
    display.table_downloads(table, "Every method")


def _rows(photo: photos.Searched, gallery: Gallery, method: Recipe, rate: float) -> Iterator[tuple]:
    """One for each face, or one that says why the method cannot answer."""
    try:
        matches = matching.match(gallery, photo.faces, method, rate)
    except InputError as error:
        yield None, str(error), "", "", ""
        return
    for number, match in enumerate(matches, 1):
        best, answer = match.candidates[0], match.name or "Not enrolled"
        yield number, answer, best.name, score(best.likeness), score(match.threshold)
