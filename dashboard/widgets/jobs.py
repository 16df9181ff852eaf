"""Running a list of experiments from a page: at once, after asking, or not at all.

Streamlit ends a run when the visitor touches anything, Stop included. Finished splits stay in the
runner's cache and finished experiments in the session, so the next run carries on from there.
"""

import logging
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import partial
from time import monotonic

import streamlit as st

from dashboard.runtime import compute
from dashboard.text import counted, duration, plain
from facecore import Experiment, InputError, Result
from facecore.evaluation.estimate import Estimate
from facecore.evaluation.runner import Call

ASK = 6.0  # estimated seconds
FAILED = "The calculation broke down with these settings. Try less extreme values."

Outcomes = dict[Experiment, Result | str]


def run_all(
    name: str,
    experiments: Iterable[Experiment],
    draw: Callable[[Outcomes], None] | None = None,
    ask: float = ASK,
) -> Outcomes:
    """Each finished experiment's result, or why it has none. `draw` shows them as they arrive."""
    wanted = list(dict.fromkeys(experiments))
    before = st.session_state.get(f"outcomes:{name}", {})
    outcomes = st.session_state[f"outcomes:{name}"] = {e: before[e] for e in wanted if e in before}
    slot = st.container()
    try:
        needs = _estimate(wanted, outcomes)
    except InputError as error:
        slot.error(plain(error), icon=":material/block:")
        return {}
    todo = [experiment for experiment in wanted if experiment not in outcomes]
    with slot:
        if todo and go_ahead(name, hash(tuple(wanted)), needs.seconds, ask):
            _run(name, todo, needs, outcomes, draw)
    return {e: outcomes[e] for e in wanted if e in outcomes}


def run_one(name: str, experiment: Experiment) -> Result:
    """The result; or a message, and the end of the page."""
    outcome = run_all(name, [experiment]).get(experiment)
    if not isinstance(outcome, Result):
        if outcome:
            st.error(plain(outcome), icon=":material/tune:")
        st.stop()
    return outcome


def _estimate(wanted: list[Experiment], outcomes: Outcomes) -> Estimate:
    total = Estimate()
    planned: set[Hashable] = set()
    for experiment in wanted:
        if experiment not in outcomes:
            try:
                needs = compute.runner(experiment).estimate(experiment, planned)
                compute.check_affordable(needs)
            except InputError as error:
                outcomes[experiment] = str(error)
            else:
                compute.check_affordable(total := total.plus(needs))
    return total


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
        st.markdown(f"{lead} may take about {duration(max(seconds, 1))}, and often takes less.")
    return False


def _answer(name: str, answer: str) -> None:
    st.session_state[f"answer:{name}"] = st.session_state[f"answer:{name}"][0], answer


def _run(
    name: str,
    todo: list[Experiment],
    needs: Estimate,
    outcomes: Outcomes,
    draw: Callable[[Outcomes], None] | None,
) -> None:
    call = partial(compute.queued, queue=compute.queue_for(needs.seconds))
    progress = _Progress(name, sum(len(compute.runner(e).folds(e)) for e in todo), needs.seconds)
    batches: dict[Hashable, dict[Experiment, Iterator[Result | str | None]]] = {}
    for experiment in todo:
        key = compute.runner(experiment).batch(experiment)
        batches.setdefault(key, {})[experiment] = _steps(experiment, call)
    for batch in batches.values():
        while batch:
            for experiment, steps in list(batch.items()):
                if (outcome := next(steps)) is not None:
                    outcomes[experiment] = outcome
                    del batch[experiment]
                progress.advance()
                if draw and outcome is not None:
                    progress.preview(partial(draw, outcomes))
    if progress.shown:
        progress.slot.empty()


def _steps(experiment: Experiment, call: Call) -> Iterator[Result | str | None]:
    """A step for each split. The last gives the outcome."""
    runner, trials = compute.runner(experiment), []
    try:
        for trial in runner.trials(experiment, call):
            trials.append(trial)
            done = len(trials) == len(runner.folds(experiment))
            yield Result(experiment, runner.faces, tuple(trials)) if done else None
    except InputError as error:
        yield str(error)
    except Exception:
        logging.getLogger(__name__).exception("An experiment failed: %s", experiment.recipe)
        yield FAILED


class _Progress:
    """A bar, a Stop button and a place for early results; none of them for quick work."""

    def __init__(self, name: str, total: int, seconds: float) -> None:
        self.total, self.done, self.shown = total, 0, seconds >= compute.QUICK
        self.advanced = self.previewed = monotonic()
        if self.shown:
            self.slot = st.empty()
            whole = self.slot.container()
            line = whole.container(horizontal=True, vertical_alignment="bottom")
            self.bar = line.progress(0, f"0 of {counted(total, 'fit')} done")
            line.button(
                "Stop", f"stop:{name}", "Keeps what is finished.", partial(_answer, name, "stop")
            )
            self.early = whole.empty()

    def advance(self) -> None:
        self.done += 1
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


def report_failures(named: Mapping[str, Experiment | str], outcomes: Outcomes) -> None:
    """One warning for each cause, naming what it struck. Text in `named` is a cause already."""
    causes: dict[str, list[str]] = {}
    for name, cell in named.items():
        if isinstance(cause := cell if isinstance(cell, str) else outcomes.get(cell), str):
            causes.setdefault(cause, []).append(name)
    for cause, names in list(causes.items())[:4]:
        more = f" and {len(names) - 3} more" * (len(names) > 3)
        text = f"No result for {'; '.join(names[:3])}{more}. {cause}"
        st.warning(plain(text), icon=":material/tune:")
