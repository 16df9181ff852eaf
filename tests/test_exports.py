import csv
import io
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest

from dashboard.export import latex, report, tables
from dashboard.widgets.unfinished import left_out
from facecore import PRESETS, Experiment, Runner, load_faces, run
from facecore.evaluation import comparison
from facecore.presets import describe
from facecore.rounding import percent, rounded
from tests.conftest import missing

ODD = ["=1+1", "<img src=x onerror=alert(1)>", "50% & $x_1$ \\input{a}", "</script>面"]


def reproduce(bundle, folder, *arguments):
    zipfile.ZipFile(io.BytesIO(bundle)).extractall(folder)
    command = [sys.executable, folder / "reproduce.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_csv_cells_are_never_formulas():
    text = tables.to_csv(pd.DataFrame({"Name": ODD, "Score": -1.5})).decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(text)))[1:] == [
        [name, "-1.5"] for name in ["'=1+1", *ODD[1:]]
    ]


def pdflatex(folder, source):
    """The log of a run that succeeded, with nothing sticking out of the page."""
    if not shutil.which("pdflatex"):
        missing("no pdflatex on PATH")
    (folder / "main.tex").write_text(source, "utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "main.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    assert "Overfull" not in done.stdout and "main.pdf" in done.stdout, done.stdout
    return done.stdout


def test_latex_cells_are_never_commands():
    text = latex.to_latex(pd.DataFrame({"Accuracy (%)": [88.5], "Name": ODD[2:3]}))
    assert r"Accuracy (\%)" in text and r"50\% \& " in text and r"\input{a}" not in text


@pytest.fixture(scope="module")
def compared(orl):
    runner, base = Runner(orl), Experiment().changed({"people.count": 10, "split": "k-fold"})
    changes = {"classifier": "svm", "classifier.kernel": "rbf", "classifier.gamma": 0.1}
    methods = [base.changed({"projection.energy": e} | changes) for e in (0.3, 0.5, 0.7, 0.9)]
    methods += [base.using(PRESETS[name]) for name in ("eigenfaces", "fisherfaces", "dct-nn")]
    return {describe(method): runner.run(method) for method in methods}


def test_latex_compiles_alone_and_inside_a_document_and_fits_the_page(compared, tmp_path):
    names = [*ODD, "Zoë Łukasz Nguyễn ą", "W" * 90, '[a] *b ~^|"#\n', "γ ≤ 1 × −2", "", "😀"]
    frames = [
        comparison.leaderboard(compared),
        comparison.difference_table(comparison.differences(compared)),
        pd.DataFrame({"Name": names * 12, "Other": names[::-1] * 12, "Value": 1e6}),
        pd.DataFrame(np.eye(60, dtype=int), columns=[f"s{i}" for i in range(60)]).reset_index(),
        pd.DataFrame(np.eye(len(names), dtype=int), columns=names),
    ]
    assert "(1 page" in pdflatex(tmp_path, latex.to_latex(frames[0]))
    assert latex.to_latex(frames[0]).count("begin{tabular}") == 1
    body = "".join(map(latex.to_latex, frames)) + r"\typeout{THE END}"
    document = rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    assert "THE END" in pdflatex(tmp_path, document)


@pytest.mark.parametrize("share", [0.9025, np.mean([0.9, 0.905]), 0.9025 - 1e-15, 361 / 400])
def test_a_figure_is_rounded_alike_everywhere(share):
    table = pd.DataFrame({"Accuracy (%)": [100 * share]})
    assert percent(share) == "90.3%" and rounded(100 * share) == "90.3"
    assert ">90.3<" in tables.to_html(table) and "90.3 " in latex.to_latex(table)


def test_a_small_p_is_never_zero():
    assert tables.as_text(pd.DataFrame({"p": [2e-7, 0.0314]})) == [["p", "< 0.001", "0.031"]]


def test_a_sweeps_report_gives_every_split_and_says_what_is_missing(orl):
    named = {f"{n} images": Experiment().changed({"split.train": n}) for n in (2, 7, 8)}
    results = {name: run(named[name]) for name in ("2 images", "7 images")}
    outcomes = {result.experiment: result for result in results.values()}
    page = report.page("A sweep", results, iter([]), left_out(named, outcomes))
    assert "First 2 to 7 of each person: 80 to 280 train, 120 to 320 test" in page
    assert "Stopped early: 1 of the 3 experiments were not run (8 images)" in page
    assert "Olivetti Research Laboratory" in page


def test_a_report_on_odd_names_keeps_them_as_text_and_reproduces(orl, tmp_path):
    np.savez(path := tmp_path / "odd.npz", images=orl.images[:40], labels=np.repeat(ODD, 10))
    faces = load_faces(path)
    experiment = Experiment().changed({"data.id": faces.digest, "projection.energy": 0.2})
    result = run(experiment, faces)
    bundle = report.bundle(ODD[1], {ODD[3]: result}, report.experiment_blocks(result), {})

    printed = reproduce(bundle, tmp_path, path).stdout
    assert f"accuracy {result.accuracy:.2%}, {result.errors} errors" in printed
    assert "Give its path" in reproduce(bundle, tmp_path).stderr
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "Olivetti" not in page and "Credit its makers" in page
    assert ODD[1] not in page and ODD[3] not in page and "&lt;img src=x" in page
    assert len(pd.read_csv(tmp_path / "predictions.csv")) == 20
