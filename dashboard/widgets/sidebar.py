"""The controls for the current experiment, which the pages share."""

from functools import partial

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.charts import cards
from dashboard.runtime import compute, state
from dashboard.runtime.edits import bound
from dashboard.text import plain
from dashboard.widgets import stages
from dashboard.widgets.controls import control, select
from dashboard.widgets.split import most_to_train, split_controls, suited
from facecore import PRESETS, Experiment, FaceSet
from facecore.exhibits import Pictures
from facecore.experiment import SECTIONS, SEED, STAGES, TITLES
from facecore.presets import grouped, preset_of

PRESET_LABELS = {name: PRESETS[name].label for names in grouped().values() for name in names}


def current_faces() -> FaceSet:
    """The experiment's set. If it is not loaded here, say which it is, and end the page."""
    experiment, sets = state.experiment(), compute.sets()
    if experiment.data.id not in sets:
        st.warning(
            f"This experiment needs the face set “{plain(experiment.data.name)}”, which is not "
            "loaded here. Load the same files on the Data page, and the experiment will carry on.",
            icon=":material/folder_off:",
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            st.page_link("app_pages/data.py", label="Load it", icon=":material/folder_open:")
            st.button("Use ORL instead", on_click=use_set, args=["orl"], help="Keeps the method.")
        st.stop()
    return sets[experiment.data.id]


def use_set(key: str) -> None:
    experiment = compute.on_set(state.experiment(), key)
    is_awaited = key == state.experiment().data.id  # A link's own split is kept.
    state.set_experiment(experiment if is_awaited else suited(experiment, compute.sets()[key]))


def sidebar(method: bool = True) -> Experiment:
    """Draw the controls; without `method`, only those for the data and the test."""
    experiment, faces = state.experiment(), current_faces()
    with st.sidebar:
        if method:
            _preset(experiment)
            with st.container(gap="xsmall"):
                for stage in STAGES:
                    with _fold(experiment, stage):
                        section(experiment, stage, faces)
        with st.container():  # so that the folds below stay open when a control comes or goes
            _basics(experiment, faces, method)
        with st.container(gap="xsmall"):
            with st.expander("People and strangers"):
                section(experiment, "people", faces)
            with _fold(experiment, "corruption"):
                section(experiment, "corruption", faces)
                if not experiment.corruption.part.does_nothing:
                    _preview(experiment, faces)
    return experiment


def _fold(experiment: Experiment, name: str) -> DeltaGenerator:
    """Its label says what is chosen inside."""
    label = f"{TITLES[name]}: **{plain(stages.chosen(experiment, name))}**"
    return st.expander(label, key=f"fold:{name}")


def _basics(experiment: Experiment, faces: FaceSet, method: bool) -> None:
    names = compute.set_names()
    about = "ORL has 40 people with 10 images each. Load others on the Data page."
    select("Data set", names, experiment.data.id, use_set, "data", about)
    split_controls(experiment, faces)
    if experiment.is_random or not method:
        commit = bound("seed", experiment.seed, lambda seed: state.change("seed", seed or 0))
        st.number_input(SEED.label, 0, 2**32 - 1, experiment.seed, help=SEED.help, **commit)


def _preset(experiment: Experiment) -> None:
    """A select box has no headings, so each is an option that stands for its group's first."""
    groups, options = grouped(), {}
    for group, names in groups.items():
        options[group] = f"— {group.upper()} —"
        options |= {name: PRESETS[name].label for name in names}

    def use(chosen: str | None) -> None:
        if chosen:
            name = groups[chosen][0] if chosen in groups else chosen
            state.set_experiment(state.experiment().using(PRESETS[name]))

    about = "A ready-made method. You can change any of its four stages below."
    now = preset_of(experiment)
    select("Preset", options, now, use, "preset", about, placeholder="Your own mix")


def section(experiment: Experiment, name: str, faces: FaceSet | None = None) -> None:
    """A section's kind, and those of its parameters that apply."""
    if experiment.tuning.path.partition(".")[0] == name:
        label = experiment.setting(experiment.tuning.path).param.label
        text = f"“{label}” is tuned for each split, among {experiment.tuning_choices}."
        st.info(f"{plain(text)} Setting it here ends that.", icon=":material/tune:")
    if len(SECTIONS[name]) > 1:
        kind = experiment.kind(name)
        options = dict(kind.param.choices or {})
        select(
            kind.param.label,
            options,
            kind.value,
            partial(state.change, name),
            name,
            kind.param.help,
        )
    for setting in experiment.settings(name):
        if setting.applies:
            control(setting, partial(state.change, setting.path), cap(setting.param.cap, faces))


def cap(what: str | None, faces: FaceSet | None) -> int | None:
    if what is None or faces is None:
        return None
    return {
        "people": len(faces.people),
        "each": most_to_train(faces),
        "images": len(faces),
    }[what]


def _preview(experiment: Experiment, faces: FaceSet) -> None:
    ids = np.linspace(0, len(faces) - 1, 2).astype(int)
    damaged = experiment.corruption.build(experiment.seed).apply(faces.images[ids], ids)
    st.html(cards.row(Pictures(damaged, ["Preview"] * 2), 88))
