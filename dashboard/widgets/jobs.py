"""Running a list of experiments from a page: at once, after asking, or not at all.

Streamlit ends a run when the visitor touches anything, Stop included. Finished splits stay in the
runner's cache and finished experiments in the session, so the next run carries on from there.
"""

from collections.abc import Callable, Iterable
from functools import partial
from time import monotonic
from typing import Any

import streamlit as st

from dashboard.runtime import compute, queues
from dashboard.runtime.visitor import visitor
from dashboard.text import counted, duration, plain
from dashboard.widgets.unfinished import Named, Outcomes, failures
from facecore import Experiment, InputError, Result
from facecore.evaluation.job import Job
from facecore.resources import allowing

ASK = 6.0  # estimated seconds


def run_all(
    name: str,
    experiments: Iterable[Experiment],
    draw: Callable[[Outcomes], None] | None = None,
    ask: float = ASK,
) -> Outcomes:
    """Each finished experiment's result, or why it has none. `draw` shows them as they arrive."""
    job, before = Job(experiments, compute.runner), st.session_state.get(f"outcomes:{name}", {})
    job.outcomes = {e: before[e] for e in job.runners if e in before}
    st.session_state[f"outcomes:{name}"] = job.outcomes
    slot = st.container()
    try:
        seconds = job.estimate(compute.check_affordable, timing).seconds
    except InputError as error:
        slot.error(plain(error), icon=":material/block:")
        return {}
    with slot:
        if job.unfinished and go_ahead(name, hash(tuple(job.runners)), seconds, ask):
            _run(name, job, seconds, draw)
    return {e: job.outcomes[e] for e in job.runners if e in job.outcomes}


def limited(work: Callable[[], Any], seconds: float) -> Any:
    """Queue one fit of a job of so many seconds, and stop it if it passes the visitor's limits."""
    return _limited(work, queues.queue_for(seconds))


def timing(work: Callable[[], Any]) -> Any:
    """Queue the sample that tells whether a method is quick or slow."""
    return _limited(work, "timing")


def _limited(work: Callable[[], Any], queue: str) -> Any:
    limits = visitor().limits

    def within_limits() -> Any:
        with allowing(limits.fit_seconds, limits.fit_memory):
            return work()

    return compute.queued(within_limits, queue)


def run_one(name: str, experiment: Experiment) -> Result:
    """The result; or a message, and the end of the page."""
    outcome = run_all(name, [experiment]).get(experiment)
    if not isinstance(outcome, Result):
        if outcome:
            st.error(plain(outcome), icon=":material/tune:")
        st.stop()
    return outcome


def go_ahead(name: str, job: int, seconds: float, ask: float = ASK) -> bool:
    """Whether to work now. Slow work, and work that was stopped, waits for a click."""
    key = f"answer:{name}"
    asked, answer = st.session_state.get(key, (None, None))
    answer = answer if asked == job else None
    st.session_state[key] = job, answer
    if answer == "run" or (answer is None and seconds <= ask):
        return True
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.button(
            "Resume" if answer else "Run",
            f"run:{name}",
            "You can stop at any time, and keep what is finished.",
            partial(_answer, name, "run"),
            type="primary",
            icon=":material/play_arrow:",
        )
        lead = "Stopped. The rest" if answer else "This"
        st.markdown(f"{lead} may take about {duration(max(seconds, 1))}.")
    return False


def _answer(name: str, answer: str) -> None:
    st.session_state[f"answer:{name}"] = st.session_state[f"answer:{name}"][0], answer


def _run(name: str, job: Job, seconds: float, draw: Callable[[Outcomes], None] | None) -> None:
    progress = _Progress(name, job.splits, seconds)
    deadline = monotonic() + visitor().limits.seconds
    for ended in job.steps(partial(limited, seconds=seconds)):
        progress.advance()
        if draw and ended:
            progress.preview(partial(draw, job.outcomes))
        if monotonic() > deadline and job.unfinished:
            _answer(name, "stop")
            st.rerun()
    progress.slot.empty()


class _Progress:
    """A bar, a Stop button and a place for early results, once work is or proves to be slow."""

    def __init__(self, name: str, total: int, seconds: float) -> None:
        self.name, self.total, self.done, self.shown = name, total, 0, False
        self.slot = st.empty()
        self.advanced = self.previewed = monotonic()
        if seconds >= compute.QUICK:
            self._show()

    def _show(self) -> None:
        whole, self.shown = self.slot.container(), True
        line = whole.container(horizontal=True, vertical_alignment="bottom")
        self.bar = line.progress(0, f"0 of {counted(self.total, 'fit')} done")
        stop = partial(_answer, self.name, "stop")
        line.button("Stop", f"stop:{self.name}", "Keeps what is finished.", stop)
        self.early = whole.empty()

    def advance(self) -> None:
        self.done += 1
        if not self.shown and self.done < self.total and monotonic() > self.advanced + 1:
            self._show()
        if self.shown and monotonic() > self.advanced + 0.15:
            self.bar.progress(
                self.done / self.total, f"{self.done:,} of {counted(self.total, 'fit')} done"
            )
            self.advanced = monotonic()

    def preview(self, draw: Callable[[], None]) -> None:
        if self.shown and monotonic() > self.previewed + 0.7:
            with self.early.container():
                draw()
            self.previewed = monotonic()


def finished(named: dict[str, Experiment], outcomes: Outcomes) -> dict[str, Result]:
    return {name: r for name, e in named.items() if isinstance(r := outcomes.get(e), Result)}


def report_failures(named: Named, outcomes: Outcomes) -> None:
    sentences = failures(named, outcomes)
    if len(sentences) > 5:
        sentences[4:] = [f"Others have no result for {len(sentences) - 4:,} more reasons."]
    for sentence in sentences:
        st.warning(plain(sentence), icon=":material/tune:")
