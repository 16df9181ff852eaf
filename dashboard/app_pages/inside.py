from collections.abc import Sequence
from functools import partial

import streamlit as st

from dashboard.runtime import compute
from dashboard.text import plain
from dashboard.views.inside import exhibits
from dashboard.views.inside.face import choose
from dashboard.widgets import headline, jobs
from dashboard.widgets.sidebar import sidebar
from dashboard.widgets.tabs import fold, tabs
from facecore import InputError
from facecore.evaluation.explanation import Explanations
from facecore.experiment import STAGES, TITLES

FURTHER = "Go further"

experiment = sidebar()
headline.title(experiment, "Inside ")
result = jobs.run_one("experiment", experiment)
runner = compute.runner(experiment)
face, split = choose(result, runner.folds(experiment))
explanations = Explanations(runner, result, split)
if not jobs.go_ahead("inside", hash(explanations.key), explanations.seconds):
    st.stop()


def draw(stage: str, further: bool, more_titles: Sequence[str] = ()) -> None:
    work = partial(explanations.of, stage, face, further)
    try:
        with st.spinner("Drawing…"):
            shown = jobs.limited(work, explanations.seconds)
    except InputError as error:
        st.error(plain(error), icon=":material/tune:")
        return
    exhibits.contents([*(exhibit.title for exhibit in shown), *more_titles])
    for exhibit in shown:
        exhibits.show(exhibit, result.faces, face)


def show(stage: str) -> None:
    part = getattr(explanations.experiment, stage).part
    st.caption(part.summary())
    draw(stage, further=False, more_titles=[FURTHER] if part.further else [])
    if part.further:
        exhibits.heading(FURTHER)
        fold(part.further, partial(draw, stage, further=True), "further")


labels = {stage: f"{number}. {TITLES[stage]}" for number, stage in enumerate(STAGES, 1)}
# It opens where there is most to see.
richest = next((s for s in STAGES[1:] if getattr(experiment, s).part.params), "projection")
opening = st.session_state.setdefault("opening stage", labels[richest])
tabs({label: partial(show, stage) for stage, label in labels.items()}, "stage", opening)
