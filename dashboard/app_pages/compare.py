from functools import partial

import streamlit as st

from dashboard.charts.comparison import accuracies
from dashboard.export.report import comparison_blocks
from dashboard.views.compare import comparison as views
from dashboard.widgets import breakdown, display, headline, jobs, pins
from dashboard.widgets.controls import pick_several
from dashboard.widgets.sidebar import sidebar
from dashboard.widgets.tabs import tabs
from dashboard.widgets.unfinished import left_out

experiment = sidebar(method=False)
st.title("Compare methods", anchor=False)
options = pins.options(pins.KEY)
about = (
    "Presets, and methods that you pinned on the Experiment or Sweep page. All get the same splits."
)
chosen = pick_several("Methods", options, pins.KEY, about, pins.compared())
named = {options[text]: experiment.using(pins.recipe_of(text)) for text in chosen}


def so_far(outcomes: jobs.Outcomes) -> None:
    if results := jobs.finished(named, outcomes):
        display.early_chart(accuracies(results))


outcomes = jobs.run_all("compare", named.values(), so_far)
jobs.report_failures(named, outcomes)
results = jobs.finished(named, outcomes)
if not results:
    if not named:
        st.info("Choose some methods to compare.", icon=":material/checklist:")
    st.stop()

with st.container(horizontal=True, vertical_alignment="center"):
    headline.protocol(*results.values())
    blocks = partial(comparison_blocks, results)
    display.report_download("A comparison of methods", results, blocks, left_out(named, outcomes))
display.notes(note for result in results.values() for note in result.notes)

panels = {
    "Accuracy": views.accuracy,
    "Is it real?": views.significance,
    "Spread": views.splits,
    "Speed": views.speed,
    "Rank (CMC)": views.cmc,
    "Verification": views.verification,
    "Faces": views.faces,
}
tabs(
    {label: partial(panel, results) for label, panel in panels.items()}
    | breakdown.tab(results)
    | {"Grid": partial(views.grid, experiment)},
    "comparison",
)
