"""What is chosen for each stage of a method, in a few words."""

from html import escape

import streamlit as st

from facecore import Recipe
from facecore.experiment import SECTIONS, STAGES, TITLES, Setting

STYLE = """<style>
.fl-stages { display: grid; gap: .4rem; grid-template-columns: repeat(4, 1fr);
  margin: 0 !important; padding: 0 !important; }
.fl-stages div { border: 1px solid #8884; border-radius: .5rem; padding: .3rem .7rem; }
.fl-stages dt { font-size: .8rem; font-weight: 400; opacity: .75; }
.fl-stages dd { margin: 0; font-weight: 600; line-height: 1.3; overflow-wrap: anywhere; }
@media (max-width: 640px) { .fl-stages { grid-template-columns: 1fr 1fr; font-size: .9rem; } }
/* An open sidebar says the same, and the row would push the faces off a projector's screen. */
@media (min-width: 769px) {
  body:has([data-testid="stSidebar"][data-collapsed="false"])
  [data-testid="stElementContainer"]:has(.fl-stages) { display: none; }
}
</style>"""


def chosen(recipe: Recipe, section: str) -> str:
    """The kind of part; or, where there is only one kind, the settings that are in use."""
    part = getattr(recipe, section).part
    if len(SECTIONS[section]) > 1:
        return "Tuned" if recipe.tuning.path == section else part.label
    settings = [setting for setting in recipe.settings(section) if setting.applies]
    # A choice such as "A share of it" is said better by the settings that it brings out.
    changed = [s for s in settings if s.value != getattr(part, s.path.partition(".")[2])]
    brought_out = [s for s in settings if s.param.when and s.type is not bool]
    causes = {f"{section}.{s.param.when[0]}" for s in brought_out if s.param.when}
    shown = [s for s in settings if s in changed + brought_out and s.path not in causes]
    words = [_in_words(setting) for setting in shown if setting.path != recipe.tuning.path]
    words += [f"{s.param.label} tuned" for s in settings if s.path == recipe.tuning.path]
    return ", ".join(words) or "None"


def _in_words(setting: Setting) -> str:
    param, value = setting.param, setting.value
    return param.label if value is True else f"{param.label} {param.show(value)}"


def stages(recipe: Recipe) -> None:
    """The four stages in a row, for when the sidebar is out of sight."""
    boxes = (
        f"<div><dt>{number}. {TITLES[stage]}</dt><dd>{escape(chosen(recipe, stage))}</dd></div>"
        for number, stage in enumerate(STAGES, 1)
    )
    st.html(f'{STYLE}<dl class="fl-stages">{"".join(boxes)}</dl>')
