"""One paper: what it did, and its rows, of which the quick ones run at once."""

from functools import partial

import streamlit as st

from dashboard.charts import cards
from dashboard.runtime import compute, state
from dashboard.text import plain
from dashboard.views.published.table import Table
from dashboard.widgets import display, jobs
from dashboard.widgets.controls import pick
from facecore import Experiment
from facecore.evaluation.job import Job
from facecore.published.rows import Paper
from facecore.published.sets import could_be_yale, is_yale

NONE = "none"
AT_ONCE = 2.0  # estimated seconds
MOST_FITS = 50  # at once, however low the estimate


def panel(paper: Paper) -> None:
    st.header(paper.title, anchor=False)
    st.caption(plain(paper.citation))
    st.html(cards.steps(paper.pipeline))
    st.markdown(paper.remarks)
    about = (
        "Opens this system's mean face, bases, rebuilt faces and training curve, as it has them."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("See it in pictures", icon=":material/layers:", help=about):
            state.open_experiment(paper.system, "inside")
        table = Table(paper, _yale() if any(row.yale for row in paper.rows) else None)
    outcomes = _run(table)
    jobs.report_failures(table.named, outcomes)
    table.draw(outcomes)
    display.table_downloads(table.frame(outcomes), "Published results")


def _yale() -> str | None:
    """The key of the set that is Yale A: the one with its file names, or the one chosen."""
    sets = compute.sets()
    names = {key: name for key, name in compute.set_names().items() if could_be_yale(sets[key])}
    if not names:
        label = "Load Yale A to run its rows"
        st.page_link("app_pages/data.py", label=label, icon=":material/folder_open:")
        return None
    known = next((key for key in names if is_yale(sets[key])), NONE)
    about = "Yale A is known by its file names. If your copy has other names, choose it here."
    options = {NONE: "None of my sets"} | names
    chosen = pick("Which set is Yale A?", options, "published.yale", about, known)
    return None if chosen == NONE else chosen


def _run(table: Table) -> jobs.Outcomes:
    """The quick rows at once, and then the others after a click."""
    name = table.paper.short_title
    key = f"quick rows:{name}:{table.yale}"
    if key not in st.session_state:  # or each rerun would find more that are quick by then
        st.session_state[key] = _quick(table)
    quick = st.session_state[key]
    preview = partial(table.draw, buttons=False)
    done = jobs.run_all(f"{name}, quick", quick, preview, ask=float("inf"))
    if len(done) < len(quick):
        return done
    rest = [experiment for experiment in table.named.values() if experiment not in done]
    return done | jobs.run_all(name, rest, lambda more: preview(done | more), ask=compute.QUICK)


def _quick(table: Table) -> list[Experiment]:
    """The rows with the fewest fits: one, and as many more as take `AT_ONCE` together."""
    rows = [list(table.experiments(row).values()) for row in table.paper.rows if not row.yale]
    chosen, *others = sorted(rows, key=lambda row: Job(row, compute.runner).splits)
    for experiments in others:
        job = Job(chosen + experiments, compute.runner)
        if job.splits > MOST_FITS or _seconds(job) > AT_ONCE:
            break
        chosen += experiments
    return list(dict.fromkeys(chosen))


def _seconds(job: Job) -> float:
    return job.estimate(lambda needs: None, jobs.timing).seconds
