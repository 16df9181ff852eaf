"""Methods pinned for comparison. They live in the address, so a reload keeps them."""

from collections.abc import Iterable

import streamlit as st

from dashboard.runtime import links, state
from dashboard.text import plain
from dashboard.widgets.sidebar import PRESET_LABELS
from facecore import PRESETS, InputError, Recipe
from facecore.presets import PLUGINS, describe, preset_of

KEY = "compare.methods"
MOST = 30
OPENING = ("eigenfaces", "fisherfaces", "wavelet-knn-svm", "dct-svm", "lbph", "gabor-lda")


def token(recipe: Recipe) -> str:
    """A method as text: a preset's name, or all of its settings."""
    return preset_of(recipe) or links.pack(recipe)


def recipe_of(text: str) -> Recipe:
    if text not in PRESETS and "=" not in text:
        raise InputError("It is not one of the presets.")
    return PRESETS[text] if text in PRESETS else links.unpack(text)


def compared() -> list[str]:
    """What Compare shows until the visitor chooses: its opening methods, plugins and pins."""
    plugins = [name for name, preset in PRESETS.items() if preset.group == PLUGINS]
    return [*OPENING, *plugins, *state.choices(state.PINS)]


def pin(recipes: Iterable[Recipe]) -> None:
    """Add methods to those that are compared."""
    new = [token(recipe) for recipe in recipes]
    state.choose(KEY, _latest([*state.choices(KEY, compared()), *new]))
    state.choose(state.PINS, _latest([*state.choices(state.PINS), *new]))


def _latest(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(texts))[-MOST:]


def options(key: str) -> dict[str, str]:
    """The presets, the pins and the methods in the address, each with a label of its own."""
    labels, pinned = dict(PRESET_LABELS), state.choices(state.PINS)
    for text in [*pinned[-MOST:], *state.choices(key)[:MOST]]:
        if text not in labels:
            try:
                label = describe(recipe_of(text))
            except InputError as error:
                st.warning(f"A method in this link is damaged, and is left out. {plain(error)}")
                continue
            labels[text] = f"{label} ({len(labels)})" if label in labels.values() else label
    own = [text for text in labels if text not in PRESETS]
    state.choose(state.PINS, _latest(text for text in [*pinned, *own] if text in labels))
    return labels
