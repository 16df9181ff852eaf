import csv
import io
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd

from dashboard.export import report, tables
from facecore import Experiment, load_faces, run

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


def test_latex_cells_are_never_commands():
    text = tables.to_latex(pd.DataFrame({"Accuracy (%)": [88.5], "Name": ODD[2:3]}))
    assert r"Accuracy (\%) & Name \\" in text
    assert r"88.50 & 50\% \& \$x\_1\$ \textbackslash{}input\{a\} \\" in text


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
    assert ODD[1] not in page and ODD[3] not in page and "&lt;img src=x" in page
    assert len(pd.read_csv(tmp_path / "predictions.csv")) == 20
