"""One zip with all that a course report needs."""

import io
import json
import platform
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from dashboard.charts import cards, verdicts, verification
from dashboard.charts import comparison as side_by_side
from dashboard.charts import results as charts
from dashboard.charts.base import config
from dashboard.charts.protocol import protocol
from dashboard.export.tables import to_html, write_csv
from facecore import Experiment, Result
from facecore.evaluation import comparison, tables
from facecore.evaluation.comparison import Results
from facecore.evaluation.sweep import axes
from facecore.plugins import LOADED, uses
from facecore.presets import describe
from facecore.published.sets import credit
from facecore.rounding import percent

Block: TypeAlias = go.Figure | pd.DataFrame | str  # a str is HTML
Blocks = Iterator[tuple[str, Block]]

PACKAGES = ("facelab", "numpy", "scipy", "scikit-learn", "opencv-python-headless", "pywavelets")
PAGE_STYLE = """<style>
body { font: 16px/1.5 system-ui, sans-serif; color: #1b2530;
  max-width: 64rem; margin: 2rem auto; padding: 0 1rem; }
.fl-table { max-height: none !important; }
</style>"""


def experiment_blocks(result: Result) -> Blocks:
    yield "Misclassified faces (up to 300)", verdicts.verdict_cards(result, result.mistakes[:300])
    yield "The closest correct calls", verdicts.verdict_cards(result, result.close_calls[:6])
    if committee := tables.committee_figures(result):
        yield "The committee and its members", pd.DataFrame([committee])
    yield "Confusion matrix", charts.confusion(result)
    yield "Accuracy per person", charts.per_person(result)
    yield "Precision and recall per person", tables.per_person(result)
    yield "Cumulative match curve", charts.cmc({"": result})
    yield from _verification_blocks({describe(result.experiment): result})
    yield "Genuine and impostor scores (first split)", verification.distributions(result.pairs[0])
    rejection = result.experiment.rejection.build()
    if rejection.enabled:
        yield from _rejection_blocks(result, rejection.rate)


def _verification_blocks(results: Results) -> Blocks:
    yield "Verification (one to one)", comparison.verification_table(results)
    for name, curve in verification.CURVES.items():
        yield name, curve(results)


def _rejection_blocks(result: Result, rate: float) -> Blocks:
    threshold = float(np.median(result.thresholds(rate)))
    counts = {k.replace("_", " ").capitalize(): n for k, n in result.counts(rate)._asdict().items()}
    table = pd.DataFrame([{"Median threshold": verdicts.score(threshold)} | counts])
    yield f"Rejection, set for a false-accept rate of {percent(rate)}", table
    yield "Likeness to the first choice", charts.first_choices(result, threshold)
    yield "Open-set identification", charts.open_set({"": result})


def comparison_blocks(results: Results) -> Blocks:
    found = comparison.differences(results)
    yield "Accuracy, and which methods cannot be told apart", side_by_side.accuracies(results)
    if found:
        sentences = [*(d.sentence for d in found), comparison.why_a_smaller_gap_counts(found)]
        yield "Are the differences real?", _paragraphs(sentences)
    if len(next(iter(results.values())).rounds) > 1:
        yield "Accuracy on each split", side_by_side.distributions(results)
    yield "Accuracy against time", side_by_side.speed(results)
    yield "Cumulative match curves", charts.cmc(results)
    yield from _verification_blocks(results)
    best = next(iter(comparison.ranked(results).values()))
    missed = comparison.missed_by_all(results)[:100]
    yield "Faces that every method misses", verdicts.verdict_cards(best, missed)


def _settings(experiment: Experiment) -> dict[str, str]:
    shown = {"Data set": experiment.data.name, "Seed": str(experiment.seed)}
    tried = experiment.candidates.values() or [experiment]
    applying = (setting for one in tried for setting in axes(one).values() if setting.applies)
    shown |= {setting.title: setting.param.show(setting.value) for setting in applying}
    if path := experiment.tuning.path:
        shown[experiment.setting(path).title] = f"Tuned among {experiment.tuning_choices}"
    return shown


def _common_blocks(results: Results) -> Blocks:
    settings = pd.DataFrame({name: _settings(r.experiment) for name, r in results.items()})
    same = settings.nunique(axis=1, dropna=False) == 1
    shared = settings[same].iloc[:, 0]
    yield "Settings", pd.DataFrame({"Setting": shared.index, "Value": shared})
    files = settings[~same].T.assign(File=list(_files(results)))
    if len(results) > 1:
        yield "Settings that differ", files.rename_axis("Method").reset_index()
    if notes := dict.fromkeys(note for result in results.values() for note in result.notes):
        yield "Notes", _paragraphs(notes)
    first = next(iter(results.values()))
    yield "The faces", _paragraphs([credit(first.experiment.data.id, first.faces)])
    versions = {"Python": platform.python_version()} | {name: version(name) for name in PACKAGES}
    yield "Versions", pd.DataFrame(versions.items(), columns=["Package", "Version"])


def _files(results: Results) -> Iterator[str]:
    for number in range(1, len(results) + 1):
        yield "experiment.json" if len(results) == 1 else f"experiment-{number:03}.json"


def _paragraphs(texts: Iterable[str]) -> str:
    return "".join(f"<p>{escape(text)}</p>" for text in texts if text)


def _html(heading: str, block: Block) -> str:
    if isinstance(block, go.Figure):
        styled = go.Figure(block).update_layout(template="plotly_white")
        chart = styled.to_html(config(heading), include_plotlyjs=False, full_html=False)
        return f"<div>{chart}{cards.SAVE_BUTTONS}</div>"
    return block if isinstance(block, str) else to_html(block)


def page(title: str, results: Results, blocks: Blocks, left_out: Sequence[str]) -> str:
    sections = [
        ("Accuracy and time", comparison.leaderboard(results)),
        *blocks,
        *_common_blocks(results),
    ]
    if left_out:
        sections.insert(0, ("This report is incomplete", _paragraphs(left_out)))
    body = "".join(f"<h2>{escape(name)}</h2>{_html(name, block)}" for name, block in sections)
    head = f'<meta charset="utf-8"><title>{escape(title)}</title>{PAGE_STYLE}{cards.STYLE}'
    tested = cards.steps(protocol(results.values()))
    head += f"<script>{get_plotlyjs()}</script>"
    return f'<!doctype html><html lang="en">{head}<h1>{escape(title)}</h1>{tested}{body}</html>'


def _predictions(results: Results) -> Iterator[tuple[str, pd.DataFrame]]:
    """All under the same headings, though only some methods are fusions."""
    any_fusion = any(r.classifier.member_labels for r in results.values())
    for name, result in results.items():
        table = result.predictions()
        if any_fusion:
            table["Decided by"] = table.pop("Decided by") if "Decided by" in table else ""
        yield name, table


def bundle(
    title: str,
    results: Results,
    blocks: Blocks,
    loading: Mapping[str, Any],
    left_out: Sequence[str] = (),
    with_plugins: bool = False,
) -> bytes:
    """`loading` holds the options that the set was read with, so that the script reads it alike.

    `with_plugins` adds the code of those in use, for the person who loaded them.
    """
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("report.html", page(title, results, blocks, left_out))
        with archive.open("predictions.csv", "w") as predictions:
            write_csv(predictions, _predictions(results))
        for file, result in zip(_files(results), results.values()):
            archive.writestr(file, result.experiment.model_dump_json(indent=2))
        archive.writestr("loading.json", json.dumps(dict(loading)))
        archive.writestr("reproduce.py", Path(__file__).with_name("reproduce.py").read_bytes())
        used = {part for result in results.values() for part in uses(result.experiment)}
        for number, plugin in enumerate(LOADED.values(), 1):
            if with_plugins and used.intersection(plugin.parts):
                archive.writestr(f"plugin-{number}-{plugin.path.stem}.py", plugin.source)
    return buffer.getvalue()
