"""The split's controls, which depend on the set: what it came with, and its attributes."""

from functools import partial

import numpy as np
import streamlit as st

from dashboard.runtime import state
from dashboard.runtime.edits import bound
from dashboard.widgets.controls import control, select
from facecore import Experiment, FaceSet
from facecore.experiment import SECTIONS, Setting
from facecore.splits import FirstN


def split_controls(experiment: Experiment, faces: FaceSet) -> None:
    kind, current = experiment.kind("split"), experiment.split.part
    options = {p.kind: p.label for p in SECTIONS["split"] if p is current or p().suits(faces)}
    select("Split", options, kind.value, partial(state.change, "split"), "split", kind.param.help)
    copies, *settings = experiment.settings("split")
    if experiment.split.build().by_attribute:
        _by_attribute(experiment, faces)
    else:
        for setting in settings:
            if setting.applies:
                most = most_to_train(faces) if setting.param.cap == "each" else None
                control(setting, partial(state.change, setting.path), most)
    if copies.value or not faces.distinct.all():
        control(copies, partial(state.change, copies.path))


def _by_attribute(experiment: Experiment, faces: FaceSet) -> None:
    def choose(name: str) -> None:
        fresh = {"split.attribute": name, "split.train_values": (), "split.test_values": ()}
        state.set_experiment(state.experiment().changed(fresh))

    split, declared = experiment.split.build(), experiment.setting("split.attribute").param
    name, names = split.attribute_in(faces), {name: name for name in faces.attributes}
    select(declared.label, names, name, choose, "split.attribute", declared.help)
    if name in names:
        values = faces.values_of(name)
        train = list(split.train_values) or values[:1]
        _values(experiment.setting("split.train_values"), values, f"The first: {values[0]}")
        others = [value for value in values if value not in train]
        _values(experiment.setting("split.test_values"), others, "All the others")


def _values(setting: Setting, offered: list[str], if_empty: str) -> None:
    def commit(values: list[str]) -> None:
        split = state.experiment().split.build()
        tested = [value for value in split.test_values if value not in values]
        state.set_experiment(
            state.experiment().changed({"split.test_values": tested} | {setting.path: values})
        )

    chosen = list(setting.value)
    options = list(dict.fromkeys(offered + chosen))
    arguments = bound(f"{setting.path}:{hash(tuple(options))}", chosen, commit)
    label, about = setting.param.label, setting.param.help
    st.multiselect(label, options, chosen, help=about, placeholder=if_empty, **arguments)


def most_to_train(faces: FaceSet) -> int:
    """The most training images per person that still leave someone a face to test."""
    return max(1, int(np.bincount(faces.person).max()) - 1)


def suited(experiment: Experiment, faces: FaceSet) -> Experiment:
    """With a split that the set allows. A training count lowered for it comes back afterwards."""
    if not experiment.split.build().suits(faces):
        experiment = experiment.changed({"split": FirstN.kind})
    setting = next((s for s in experiment.settings("split") if s.param.cap == "each"), None)
    if setting is None:
        return experiment
    train = setting.value
    wanted = st.session_state.pop("lowered", {}).get(train, train)
    possible = wanted if wanted <= most_to_train(faces) else (most_to_train(faces) + 1) // 2
    st.session_state.lowered = {possible: wanted}
    return experiment.changed({setting.path: possible})
