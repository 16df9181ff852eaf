import streamlit as st

from dashboard.text import plain
from dashboard.views.sweep import tuned
from dashboard.views.sweep.controls import choose_sweep, several_methods
from dashboard.widgets import display, headline, jobs, pins
from dashboard.widgets.sidebar import sidebar
from dashboard.widgets.unfinished import left_out
from dashboard.widgets.verification import SCORED_BY
from facecore import InputError
from facecore.evaluation import tables
from facecore.rounding import percent

experiment = sidebar(method=not several_methods())
st.title("Sweep a parameter", anchor=False)
st.markdown("See how a result changes with one setting. The rest stay as they are in the sidebar.")
try:
    sweep, measure = choose_sweep(experiment)
except InputError as error:
    st.error(plain(error), icon=":material/tune:")
    st.stop()

named = sweep.experiments


def so_far(outcomes: jobs.Outcomes) -> None:
    display.early_chart(sweep.figure(jobs.finished(named, outcomes), measure))


outcomes = jobs.run_all("sweep", named.values(), so_far)
results = jobs.finished(named, outcomes)
jobs.report_failures(sweep.cells, outcomes)
if not results:
    st.stop()

figure = sweep.figure(results, measure)
title = f"{measure.label} against {sweep.x_label}"
display.chart(figure, title)
if measure.label in (tables.EQUAL_ERROR_RATE, *tables.FNMR_AT.values()):
    st.caption(SCORED_BY)
if sweep.is_of_method:
    best = max(results, key=lambda name: results[name].accuracy)
    st.markdown(
        f"The most accurate point is **{plain(best)}**, at **{percent(results[best].accuracy)}**. "
        "It was picked on the test images, so it is optimistic."
    )
display.notes(note for result in results.values() for note in result.notes)
honest = tuned.panel(sweep)
headline.protocol(*results.values())
st.caption(
    "Bands run from the lowest split to the highest."
    if any(len(result.rounds) > 1 for result in results.values())
    else "This is one split. Choose a random split with repeats, or k-fold, for bands that show "
    "the spread."
)

with st.container(horizontal=True):
    recipes = list(dict.fromkeys(result.experiment.recipe for result in results.values()))
    about = f"Pins up to {pins.MOST} points as methods, for significance tests and CMC curves."
    unfit = len(recipes) != len(results) or len(recipes) > pins.MOST
    if st.button("Compare these", icon=":material/leaderboard:", help=about, disabled=unfit):
        pins.pin(recipes)
        st.switch_page("app_pages/compare.py")
    missing = left_out(sweep.cells, outcomes)
    blocks = [(title, figure), *tuned.blocks(honest)]
    display.report_download(title, results, lambda: iter(blocks), missing)
numbers = st.expander("The numbers", key="numbers", on_change="rerun")
if numbers.open:
    with numbers:
        display.table(sweep.table(results), "Sweep")
