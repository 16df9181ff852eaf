"""Methods pinned for comparison. They live in the Compare page's address."""

from collections.abc import Iterable

import streamlit as st

from dashboard.runtime import links, state
from dashboard.text import plain
from dashboard.widgets.sidebar import PRESET_LABELS
from facecore import PRESETS, InputError, Recipe
from facecore.presets import describe, preset_of

KEY = "compare.methods"
MOST = 30
DEFAULT = ("eigenfaces", "fisherfaces", "wavelet-knn-svm", "dct-svm", "lbph", "gabor-lda")


def token(recipe: Recipe) -> str:
    """A method as text: a preset's name, or all of its settings."""
    return preset_of(recipe) or links.pack(recipe)


def recipe_of(text: str) -> Recipe:
    if text not in PRESETS and "=" not in text:
        raise InputError("It is not one of the presets.")
    return PRESETS[text] if text in PRESETS else links.unpack(text)


def pin(recipes: Iterable[Recipe]) -> None:
    """The first pin replaces the opening comparison; later ones add to it."""
    new = [token(recipe) for recipe in recipes]
    st.session_state.pinned = list(dict.fromkeys([*st.session_state.get("pinned", []), *new]))[
        -MOST:
    ]
    state.choose(KEY, list(dict.fromkeys([*state.choices(KEY), *new]))[-MOST:])


def options(key: str) -> dict[str, str]:
    """The presets, this tab's pins and the methods in the address, each with a label of its own."""
    labels, pinned = dict(PRESET_LABELS), st.session_state.setdefault("pinned", [])
    for text in [*pinned, *state.choices(key)[:MOST]]:
        if text not in labels:
            try:
                label = describe(recipe_of(text))
            except InputError as error:
                st.warning(f"A method in this link is damaged, and is left out. {plain(error)}")
                continue
            labels[text] = label + f" ({len(labels)})" * (label in labels.values())
    pinned[:] = list(labels)[len(PRESET_LABELS) :][-MOST:]
    return labels
