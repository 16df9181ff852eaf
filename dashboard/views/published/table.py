"""A paper's rows beside our figures."""

from collections import Counter
from typing import NamedTuple

import pandas as pd
import streamlit as st

from dashboard.runtime import compute, state
from dashboard.text import plain
from dashboard.widgets import jobs
from facecore import Experiment
from facecore.published.rows import Finding, Paper, Row
from facecore.published.verdicts import Verdict
from facecore.rounding import percent

BADGES = {
    Verdict.REPRODUCED: ":blue-badge[:material/check: {}]",
    Verdict.EXCEEDED: ":violet-badge[:material/arrow_upward: {}]",
    Verdict.TOO_CLOSE: ":gray-badge[:material/balance: {}]",
    Verdict.NOT_REPRODUCED: ":orange-badge[:material/close: {}]",
    Verdict.NEEDS_YALE: ":gray-badge[{}]",
}
MEANINGS = (
    "A figure is **reproduced** if it lies within the range of our splits or seeds, and a claim if "
    "it holds by more than their noise. A figure below that range is **exceeded**, and a gap "
    "within the noise is **too close to call**. These verdicts are about the paper's own set; "
    "Compare asks the harder question of whether a lead would hold on other faces."
)
WIDTHS = [3, 3, 4, 2.4, 1.3]


def _tally(findings: list[Finding | None]) -> str:
    counts = Counter(found.verdict for found in findings if found)
    badges = [BADGES[v].format(f"{v.value}: {counts[v]}") for v in BADGES if counts[v]]
    if waiting := findings.count(None):
        badges.append(f":gray-badge[Not run yet: {waiting}]")
    return " ".join(badges)


class Table(NamedTuple):
    """`yale` is the key of the set that Yale rows run on, if there is one."""

    paper: Paper
    yale: str | None

    def experiments(self, row: Row) -> dict[str, Experiment]:
        if not row.yale:
            return row.experiments
        if not self.yale:
            return {}
        return {name: compute.on_set(e, self.yale) for name, e in row.experiments.items()}

    @property
    def named(self) -> dict[str, Experiment]:
        return {
            f"{row.title} ({name})": experiment
            for row in self.paper.rows
            for name, experiment in self.experiments(row).items()
        }

    def finding(self, row: Row, outcomes: jobs.Outcomes) -> Finding | None:
        """None, until all of the row's experiments have finished."""
        experiments = self.experiments(row)
        if not experiments:
            return Finding(Verdict.NEEDS_YALE, "")
        results = jobs.finished(experiments, outcomes)
        if len(results) < len(experiments):
            return None
        return row.finding(dict(zip(row.experiments.values(), results.values())).__getitem__)

    def frame(self, outcomes: jobs.Outcomes) -> pd.DataFrame:
        rows = []
        for row in self.paper.rows:
            found = self.finding(row, outcomes)
            ours = (found.ours, found.verdict.value) if found else ("", "Not run")
            rows.append((row.title, row.paper, *ours))
        return pd.DataFrame(rows, columns=["Result", "Paper", "Ours", "Verdict"])

    def draw(self, outcomes: jobs.Outcomes, buttons: bool = True) -> None:
        findings = [self.finding(row, outcomes) for row in self.paper.rows]
        st.markdown(_tally(findings), help=MEANINGS)
        for row, found in zip(self.paper.rows, findings):
            line = st.container(border=True)
            cells = line.columns(WIDTHS, gap="xsmall", vertical_alignment="center")
            ours = plain(found.ours) if found and found.ours else ":gray[not run yet]"
            cells[0].markdown(f"**{plain(row.title)}**")
            cells[1].markdown(f":gray[Paper:] {plain(row.paper)}")
            cells[2].markdown(f":gray[Ours:] {ours}")
            if found:
                cells[3].markdown(BADGES[found.verdict].format(found.verdict.value))
            if buttons and self.experiments(row):
                with cells[4]:
                    self._open(row, outcomes)

    def _open(self, row: Row, outcomes: jobs.Outcomes) -> None:
        """A row may be a mean of many experiments, so each is offered with its own accuracy."""
        experiments = self.experiments(row)
        labels = {name: name for name in experiments}
        for name, result in jobs.finished(experiments, outcomes).items():
            labels[name] = f"{name}: {percent(result.accuracy)}"
        chosen = st.menu_button(
            "Open",
            list(labels),
            format_func=lambda name: plain(labels[name]),
            key=f"open:{self.paper.short_title}:{row.title}",
            help="Opens one of the experiments behind this row on the first page.",
            type="tertiary",
        )
        if chosen:
            state.open_experiment(experiments[chosen])
