"""Controls that follow a value kept elsewhere, and the control for any declared parameter."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from dashboard.runtime import state
from dashboard.runtime.edits import Commit, bound
from facecore.experiment import Setting
from facecore.parts import Param


def _keyed(key: str, labels: Iterable[object]) -> str:
    """A browser reports a choice by its label, so new labels need a new widget."""
    return f"{key}:{hash(tuple(labels))}"


def select(
    label: str,
    options: Mapping[Any, str],
    value: Any,
    commit: Commit,
    key: str,
    help: str,
    **more: Any,
) -> None:
    index = list(options).index(value) if value in options else None
    arguments = (
        bound(_keyed(key, options.values()), value if value in options else None, commit) | more
    )
    st.selectbox(
        label, list(options), index=index, format_func=options.__getitem__, help=help, **arguments
    )


def pick(label: str, options: Mapping[str, str], key: str, help: str, default: str = "") -> str:
    """A choice that the address bar keeps. One that is not on offer gives way to the default."""
    fallback = default if default in options else next(iter(options))
    value = chosen if (chosen := state.choice(key)) in options else fallback
    select(label, options, value, partial(state.choose, key), key, help)
    return value


def pick_several(
    label: str, options: Mapping[str, str], key: str, help: str, default: Iterable[str]
) -> list[str]:
    values = [value for value in dict.fromkeys(state.choices(key, default)) if value in options]
    arguments = bound(_keyed(key, options.values()), values, partial(state.choose, key))
    st.multiselect(label, list(options), values, options.__getitem__, help=help, **arguments)
    return values


def control(setting: Setting, commit: Commit, cap: int | None = None, key: str = "") -> None:
    """`cap` is the highest value that is of use with the data at hand."""
    param, value = setting.param, setting.value
    key = key or f"{setting.path}:{param.label}"
    if param.choices:
        select(param.label, param.choices, value, commit, key, param.help)
    elif setting.type is bool:
        st.toggle(param.label, value, help=param.help, **bound(key, value, commit))
    elif setting.type is str:
        st.text_input(param.label, value, 200, help=param.help, **bound(key, value, commit))
    elif param.log:
        options = _by_ratio(param, value)
        st.select_slider(
            param.label, options, value, param.show, help=param.help, **bound(key, value, commit)
        )
    else:
        _slider(setting, commit, cap, key)


def _by_ratio(param: Param, value: float) -> list[float]:
    steps = (float(f"{m}e{e}") for e in range(-6, 4) for m in (1, 2, 3, 5, 6, 8))
    return sorted({value, *(s for s in steps if (param.low or 0) <= s <= (param.high or 1))})


def _slider(setting: Setting, commit: Commit, cap: int | None, key: str) -> None:
    param, unit = setting.param, 100 if setting.param.percent else 1

    def shown(number: float | None) -> Any:
        return setting.type(round((number or 0) * unit, 6))

    def edited(number: float) -> None:
        commit(None if setting.optional and number == high else round(number / unit, 8))

    low, high = shown(param.low), shown(param.high)
    high = max(min(high, shown(cap)), shown(setting.value), low + 1) if cap else high
    value = high if setting.value is None else shown(setting.value)
    plain_style = "%d" if setting.type is int else "%g"
    style = "%g%%" if param.percent else plain_style
    step = shown(param.step_for(setting.type))
    st.slider(
        param.label, low, high, value, step, style, help=param.help, **bound(key, value, edited)
    )
