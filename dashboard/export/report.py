"""One zip with all that a course report needs."""

import io
import json
import platform
import zipfile
from collections.abc import Iterator, Mapping
from html import escape
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from dashboard.charts import cards, verdicts
from dashboard.charts import results as charts
from dashboard.export.tables import cell_text, to_csv
from facecore import Experiment, Result
from facecore.evaluation import comparison
from facecore.evaluation.comparison import Results
from facecore.evaluation.sweep import axes

Block: TypeAlias = go.Figure | pd.DataFrame | str  # a str is HTML
Blocks = Iterator[tuple[str, Block]]

PACKAGES = ("facelab", "numpy", "scipy", "scikit-learn", "opencv-python-headless", "pywavelets")
PAGE_STYLE = """<style>
body { font: 16px/1.5 system-ui, sans-serif; color: #1b2530;
  max-width: 64rem; margin: 2rem auto; padding: 0 1rem; }
table { border-collapse: collapse; display: block; overflow-x: auto; font-size: .9rem; }
th, td { border: 0; border-bottom: 1px solid #d7dee6; padding: .3rem .7rem; text-align: left; }
</style>"""


def experiment_blocks(result: Result) -> Blocks:
    rejection = result.experiment.rejection.build()
    rate = rejection.rate if rejection.enabled else None
    yield (
        "Misclassified faces (up to 300)",
        verdicts.verdict_cards(result, verdicts.mistakes(result)[:300]),
    )
    yield (
        "The closest correct calls",
        verdicts.verdict_cards(result, verdicts.close_calls(result)[:6]),
    )
    yield "Confusion matrix", charts.confusion(result)
    yield "Accuracy per person", charts.per_person(result)
    yield "Cumulative match curve", charts.cmc({"": result})
    yield "Genuine and impostor likenesses", charts.histograms(result, rate)
    yield f"ROC (equal error rate {result.equal_error_rate:.1%})", charts.roc({"": result})
    if rate is not None:
        counts = {
            k.replace("_", " ").capitalize(): v for k, v in result.counts(rate)._asdict().items()
        }
        yield f"At a false-accept rate of {rate:.1%}", pd.DataFrame([counts])


def comparison_blocks(results: Results) -> Blocks:
    sentences = (f"<li>{escape(d.sentence)}</li>" for d in comparison.differences(results))
    yield "Are the differences real?", f"<ul>{''.join(sentences)}</ul>"
    yield "Accuracy on each split", charts.distributions(results)
    yield "Accuracy against time", charts.speed(results)
    yield "Cumulative match curves", charts.cmc(results)
    yield "ROC", charts.roc(results)
    best = next(iter(comparison.ranked(results).values()))
    yield (
        "Faces that every method misses",
        verdicts.verdict_cards(best, comparison.missed_by_all(results)[:100]),
    )


def _settings(experiment: Experiment) -> dict[str, str]:
    shown = {"Data set": experiment.data.name, "Seed": str(experiment.seed)}
    applying = (setting for setting in axes(experiment).values() if setting.applies)
    return shown | {setting.title: setting.param.show(setting.value) for setting in applying}


def _common_blocks(results: Results) -> Blocks:
    settings = pd.DataFrame({name: _settings(r.experiment) for name, r in results.items()})
    same = settings.nunique(axis=1, dropna=False) == 1
    yield (
        "Settings",
        pd.DataFrame({"Setting": settings.index[same], "Value": settings[same].iloc[:, 0]}),
    )
    files = settings[~same].T.assign(File=list(_files(results)))
    if len(results) > 1:
        yield "Settings that differ", files.rename_axis("Method").reset_index()
    if notes := dict.fromkeys(note for result in results.values() for note in result.notes):
        yield "Notes", "".join(f"<p>{escape(note)}</p>" for note in notes)
    versions = {"Python": platform.python_version()} | {name: version(name) for name in PACKAGES}
    yield "Versions", pd.DataFrame(versions.items(), columns=["Package", "Version"])


def _files(results: Results) -> Iterator[str]:
    for number in range(1, len(results) + 1):
        yield "experiment.json" if len(results) == 1 else f"experiment-{number:03}.json"


def _html(block: Block) -> str:
    if isinstance(block, go.Figure):
        styled = go.Figure(block).update_layout(template="plotly_white")
        return styled.to_html(
            full_html=False, include_plotlyjs=False, config={"displaylogo": False}
        )
    return block if isinstance(block, str) else block.map(cell_text).to_html(index=False, border=0)


def page(title: str, results: Results, blocks: Blocks) -> str:
    sections = [
        ("Accuracy and time", comparison.leaderboard(results)),
        *blocks,
        *_common_blocks(results),
    ]
    body = "".join(f"<h2>{escape(heading)}</h2>{_html(block)}" for heading, block in sections)
    head = f'<meta charset="utf-8"><title>{escape(title)}</title>{PAGE_STYLE}{cards.STYLE}'
    tested = cards.steps(verdicts.protocol(next(iter(results.values()))))
    head += f"<script>{get_plotlyjs()}</script>"
    return f'<!doctype html><html lang="en">{head}<h1>{escape(title)}</h1>{tested}{body}</html>'


def bundle(title: str, results: Results, blocks: Blocks, loading: Mapping[str, Any]) -> bytes:
    """`loading` holds the options that the set was read with, so that the script reads it alike."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("report.html", page(title, results, blocks))
        with archive.open("predictions.csv", "w") as predictions:
            for number, (name, result) in enumerate(results.items()):
                table = result.predictions()
                table.insert(0, "Method", name)
                rows = to_csv(table)
                predictions.write(rows.partition(b"\n")[2] if number else rows)
        for file, result in zip(_files(results), results.values()):
            archive.writestr(file, result.experiment.model_dump_json(indent=2))
        archive.writestr("loading.json", json.dumps(dict(loading)))
        archive.writestr("reproduce.py", Path(__file__).with_name("reproduce.py").read_bytes())
    return buffer.getvalue()
