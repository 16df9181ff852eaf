"""Choosing what a sweep varies."""

from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from dashboard.runtime import state
from dashboard.views.sweep import sweeps
from dashboard.views.sweep.sweeps import Curve
from dashboard.widgets import pins
from dashboard.widgets.controls import bound, pick, pick_several, select
from dashboard.widgets.sidebar import cap, current_faces
from facecore import Experiment, InputError
from facecore.evaluation.sweep import READY, axes, spread
from facecore.experiment import Setting
from facecore.presets import describe

ONE, METHODS = "one", "methods"
CURVES = "sweep.by.values"


def several_methods() -> bool:
    """Whether the curves are of chosen methods, so that the sidebar's own takes no part."""
    return state.choice("sweep.by") == METHODS


def _methods(experiment: Experiment) -> list[Experiment]:
    """The experiments whose parameters can be swept."""
    if not several_methods():
        return [experiment]
    recipes = []
    for text in state.choices(CURVES, pins.OPENING[:2])[: pins.MOST]:
        with suppress(InputError):  # `pins.options` reports a damaged one
            recipes.append(pins.recipe_of(text))
    return [experiment.using(recipe) for recipe in recipes] or [experiment]


def _use_ready(name: str | None) -> None:
    if not name:
        return
    before = state.experiment()
    prepared = READY[name].prepare(before)
    _use("sweep.x", READY[name].path)
    if several_methods():
        state.set_experiment(prepared.using(before))
    else:
        state.set_experiment(prepared)
        _use("sweep.by", None)


def _ready_names(methods: list[Experiment]) -> dict[str, str]:
    """No preset can step in among chosen methods, so one of them must have the parameter."""
    return {
        name: ready.label
        for name, ready in READY.items()
        if not several_methods() or any(ready.prepare(m).recipe == m.recipe for m in methods)
    }


def _use(key: str, path: str | None) -> None:
    state.choose(key, path)
    state.choose(f"{key}.values", None)


def _ready_for(experiment: Experiment, setting: Setting) -> str | None:
    fitting = (
        n
        for n, r in READY.items()
        if r.path == setting.path and r.prepare(experiment) == experiment
    )
    return next(fitting, None)


def _usual(experiment: Experiment, setting: Setting, count: int) -> list[Any]:
    param, most = setting.param, cap(setting.param.cap, current_faces())
    high = min(param.high or 1, most or param.high or 1)
    if (name := _ready_for(experiment, setting)) and count > 3:
        return [value for value in READY[name].values if value <= high] or [param.low]
    return spread(setting, param.low or 0, max(high, param.low or 0), count)


def _values(
    experiment: Experiment, setting: Setting, key: str, label: str, count: int
) -> list[Any]:
    if setting.type is bool:
        return [False, True]
    if choices := setting.param.choices:
        return pick_several(label, choices, key, "The choices to try.", choices)
    # Typed values go when the parameter changes its meaning, as a damage's strength can.
    meaning = st.session_state.setdefault(f"{key}:for", setting.title)
    st.session_state[f"{key}:for"] = setting.title
    if meaning != setting.title and st.session_state.get(f"{key}:text") == state.choice(key) != "":
        state.choose(key, None)
        st.rerun()
    text = state.choice(key) or sweeps.write_values(setting, _usual(experiment, setting, count))
    about = "A list such as 1, 3, 5, or a range such as 1-170 or 0-80 by 10."
    commit = bound(f"{key}:text", text, partial(state.choose, key))
    st.text_input(sweeps.with_unit(label, setting), text, 4000, help=about, **commit)
    return sweeps.read_values(setting, text)


def choose_sweep(experiment: Experiment) -> tuple[sweeps.Sweep, sweeps.Measure]:
    methods = _methods(experiment)
    settings = {path: setting for method in methods for path, setting in axes(method).items()}
    labels = {path: setting.title for path, setting in settings.items()}
    paths = state.choice("sweep.x"), *(ready.path for ready in READY.values())
    x = next(settings[path] for path in paths if path in settings)
    swept = next(method for method in reversed(methods) if x.path in axes(method))
    others = {ONE: "One curve", METHODS: "Several methods"} | labels
    del others[x.path]
    by = state.choice("sweep.by") if state.choice("sweep.by") in others else ONE

    ready, across, curves = st.columns(3)
    with ready:
        about = "If your method lacks the parameter, a preset that has it steps in."
        select(
            "Ready-made sweep",
            _ready_names(methods),
            _ready_for(swept, x),
            _use_ready,
            "ready",
            about,
            placeholder="Your own",
        )
        measures = {name: measure.label for name, measure in sweeps.MEASURES.items()}
        measure = pick("Measure (y axis)", measures, "sweep.y", "The mean over splits is drawn.")
    with across:
        about = "Any parameter of the method, the split or the test damage."
        select("Across (x axis)", labels, x.path, partial(_use, "sweep.x"), "sweep.x", about)
    with curves:
        about = "A curve for each value of a second parameter, or for each of several methods."
        select("Curves", others, by, partial(_use, "sweep.by"), "sweep.by", about)
        bases = _curves(experiment, settings.get(by), by)
    with across:
        values = _values(swept, x, "sweep.x.values", "Values across", 9)
    return sweeps.Sweep(x, values, bases), sweeps.MEASURES[measure]


def _curves(experiment: Experiment, setting: Setting | None, by: str) -> dict[str, Curve]:
    if setting:
        param = setting.param
        values = _values(experiment, setting, CURVES, "Values of the curves", 3)
        lead = "" if param.choices else f"{param.label} "
        return {lead + param.show(v): Curve(experiment, {by: v}) for v in values}
    if by == METHODS:
        options = pins.options(CURVES)
        chosen = pick_several(
            "Methods", options, CURVES, "Presets and pinned methods.", pins.OPENING[:2]
        )
        return {options[text]: Curve(experiment.using(pins.recipe_of(text))) for text in chosen}
    return {describe(experiment): Curve(experiment)}
