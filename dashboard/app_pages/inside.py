from functools import partial

import numpy as np
import streamlit as st

from dashboard.charts.verdicts import as_tested
from dashboard.runtime import compute, state
from dashboard.text import plain
from dashboard.views.inside import exhibits
from dashboard.widgets import headline, jobs
from dashboard.widgets.controls import select
from dashboard.widgets.sidebar import sidebar
from dashboard.widgets.tabs import tabs
from facecore.evaluation.estimate import estimate
from facecore.evaluation.fitting import Fitting
from facecore.evaluation.walk import Walk
from facecore.experiment import STAGES, TITLES

experiment = sidebar()
headline.title(experiment, "Inside ")
result = jobs.run_one("experiment", experiment)
runner = compute.runner(experiment)
faces, folds, records = runner.faces, runner.folds(experiment), result.records

number = state.choice("inside.face")
usable = number.isascii() and number.isdigit() and len(number) < 9 and int(number) < len(faces)
face = int(number) if usable else int(records["face"][0])
person = faces.person[face]


def follow_person(chosen: int) -> None:
    own = np.flatnonzero(faces.person == chosen)
    state.choose("inside.face", [*np.intersect1d(own, records["face"]), *own][0])


left, middle, right = st.columns([1, 1, 2], vertical_alignment="bottom")
with left:
    select(
        "Person",
        dict(enumerate(faces.people)),
        person,
        follow_person,
        "person",
        "Whose face to follow.",
    )
with middle:
    images = {int(i): f"Image {faces.number[i]}" for i in np.flatnonzero(faces.person == person)}
    select(
        "Image",
        images,
        face,
        partial(state.choose, "inside.face"),
        "image",
        "Which of their images.",
    )

tests = np.flatnonzero(records["face"] == face)
fold, image = folds[0], faces.images[face]
if len(tests):
    record, fold = records[tests[0]], folds[result.split_of[tests[0]]]
    image = as_tested(result, np.array([face]))[0]
    verdict = "rightly" if record["correct"] else "wrongly"
    right.markdown(
        f"A test face, {verdict} taken for **{plain(faces.people[record['predicted']])}**."
    )
else:
    right.markdown(
        "A training face." if face in fold.train else "This face takes no part in the experiment."
    )

key = "walk", Fitting(experiment, faces, runner.work).key(fold)
needs = estimate(experiment, faces, folds, 1).longest
if key not in runner.work and not jobs.go_ahead("inside", hash(key), needs):
    st.stop()


def exhibits_of(stage: str) -> list:
    walk = runner.work.get(key, lambda: Walk(experiment, faces, fold))
    return walk.exhibits(stage, image, experiment.classifier.values)


def show(stage: str) -> None:
    work = partial(
        runner.work.get, (key, stage, face, experiment.classifier), partial(exhibits_of, stage)
    )
    with st.spinner("Drawing…"):
        shown = compute.queued(work, compute.queue_for(needs * (key not in runner.work)))
    st.caption(getattr(experiment, stage).part.summary())
    exhibits.contents(shown)
    for exhibit in shown:
        exhibits.show(exhibit, faces.labels[face])


labels = {stage: f"{number}. {TITLES[stage]}" for number, stage in enumerate(STAGES, 1)}
# It opens where there is most to see.
richest = "extractor" if experiment.extractor.part.params else "projection"
opening = st.session_state.setdefault("opening stage", labels[richest])
tabs({label: partial(show, stage) for stage, label in labels.items()}, "stage", opening)
