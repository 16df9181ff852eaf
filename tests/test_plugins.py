"""A user's own methods, and `facelab run`."""

import subprocess
import sys

import joblib
import numpy as np
import pandas as pd
import pytest

import facecore
from dashboard import launcher
from dashboard.runtime import links
from facecore import (
    PRESETS,
    Experiment,
    InputError,
    Runner,
    check_method,
    load_plugin,
    run,
    run_all,
)

pytestmark = pytest.mark.usefixtures("registry")

PLUGIN = '''from __future__ import annotations
import numpy as np
import facecore

class Rows(facecore.Extractor, kind="rows", label="Row means"):
    """The mean of each row."""

    power: float = facecore.param(1, "Power", "Raises each mean.", 0.5, 2.0, 0.5)

    def _extract(self, images):
        return images.mean(axis=2) ** self.power
'''
BODY = "return images.mean(axis=2) ** self.power"


@pytest.fixture
def plugin(tmp_path):
    def write(text=PLUGIN, name="mine.py"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def saved(folder, name, experiment):
    (folder / name).write_text(experiment.model_dump_json())
    return str(folder / name)


def test_a_plugin_has_a_preset_links_and_passes_the_contract(plugin):
    (part,) = load_plugin(plugin())
    check_method(part)
    experiment = links.from_query({"preset": "rows", "extractor.power": "1.5"})
    assert links.from_query(links.to_query(experiment)) == experiment
    assert experiment.setting("extractor.power").type is float and run(experiment).accuracy > 0.8


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("import numpy", "import nowhere", "at line 2.*No module named 'nowhere'"),
        ("class Rows(", "class Rows((", "SyntaxError"),
        ("import numpy as np", "raise SystemExit(3)", "SystemExit"),
        ('kind="rows"', 'kind="lbp"', "takes the kind “lbp”, which LBP in lbp.py"),
        (', kind="rows"', "", "defines no method"),
        (", 0.5, 2.0, 0.5", "", "needs a lowest and a highest"),
        ("    def _extract", "    def __init__(self): ...\n    def _extract", "own `__init__`"),
        ("param(1,", "param(9,", "less than or equal to 2"),
    ],
)
def test_a_plugin_that_cannot_load_is_named_with_the_cause(plugin, old, new, message):
    with pytest.raises(InputError, match=f"mine.py.*{message}"):
        load_plugin(plugin(PLUGIN.replace(old, new)))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return images.mean(axis=0)", "returned the shape"),
        ("return images.mean(axis=(1, 2))", "returned the shape"),
        ("return np.full(images.shape, np.nan)", "NaN"),
        ("return None", "not an array"),
        ("return np.fft.fft2(images)", "complex128, not an array of real"),
        ("return images - images.mean(axis=0)", "other company"),
        ("return 1 / 0", "ZeroDivisionError"),
        ("images[:] = 0", "read-only"),
    ],
)
def test_a_fault_in_a_run_names_the_file_and_the_cause(plugin, body, message):
    load_plugin(plugin(PLUGIN.replace(BODY, body)))
    with pytest.raises(InputError, match=f"“Row means” in mine.py.*{message}"):
        run(Experiment().using(PRESETS["rows"]))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return images[:, 0] + np.random.rand(len(images), 1) * 99", "each time"),
        ("return images[:, 50] - images[:, 50].mean(axis=0)", "other company"),
        ("return images[:, 50] / images.std(axis=(1, 2))[:, None]", "NaN"),
        ("self.power = 2.0; return images[:, 50]", "its own parameters"),
    ],
)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_the_contract_catches_what_a_run_would_not(plugin, body, message):
    (part,) = load_plugin(plugin(PLUGIN.replace(BODY, body)))
    with pytest.raises(InputError, match=f"mine.py.*{message}"):
        check_method(part)


def test_a_missing_plugin_is_said_to_be_one():
    for door in (
        lambda: links.from_query({"extractor": "rows"}),
        lambda: Experiment.model_validate_json('{"extractor": {"kind": "rows"}}'),
    ):
        with pytest.raises(InputError, match=r"no extractor called “rows”.*--plugin"):
            door()


def test_a_class_that_is_defined_again_replaces_the_old_and_its_results(orl):
    runner, features, experiment = Runner(orl), [], None
    for count in (3, 7):
        exec(PLUGIN.replace(BODY, f"return images[:, 50, :{count}]"), {"__name__": "__main__"})
        experiment = experiment or Experiment().changed({"extractor": "rows", "projection": "none"})
        features.append(runner.run(experiment).features)
    assert features == [3, 7]


def test_every_core_and_any_backend_give_the_numbers_of_one(plugin, orl):
    class Typed(facecore.Classifier, kind="typed"):
        """As in a notebook: it has no file that a worker could import."""

        def _rank(self, X, alike):
            return np.add.reduceat(alike, self.starts_, axis=1)

    load_plugin(plugin())
    base = Experiment().changed({"split": "random", "split.repeats": 2, "people.count": 10})
    experiments = [
        base.using(PRESETS["pca-bp"]),
        base.changed({"extractor": "rows", "classifier": "typed"}),
        base.tuned("classifier.k", [1, 3]),
    ]
    with joblib.parallel_config(backend="threading"):
        threads = run_all(experiments, orl, n_jobs=2)
    for one, *others in zip(map(run, experiments), threads, run_all(experiments, orl, n_jobs=2)):
        assert all(np.array_equal(one.records, other.records) for other in others)


def test_the_command_writes_a_comparison_that_reproduces(plugin, tmp_path, capsys):
    load_plugin(path := plugin())
    experiments = Experiment().using(PRESETS["rows"]), Experiment()
    files = [saved(tmp_path, f"{i}.json", e) for i, e in enumerate(experiments)]
    out = tmp_path / "out"
    launcher.main(["run", *files, "--out", str(out), "--plugin", str(path), "--jobs", "1"])
    printed, own = capsys.readouterr(), 100 * run(experiments[0]).accuracy
    assert f"accuracy {own:.1f}%" in printed.out and "accuracy 88.5%" in printed.out
    assert "2 of 2 splits done" in printed.err
    assert "Are the differences real?" in (out / "report.html").read_text("utf-8")
    assert len(pd.read_csv(out / "predictions.csv")) == 400
    again = subprocess.run([sys.executable, out / "reproduce.py"], capture_output=True, text=True)
    assert f"accuracy {own:.2f}%" in again.stdout

    launcher.main(["run", files[1], "--out", str(out)])
    assert [file.name for file in out.glob("[ep][xl]*")] == ["experiment.json"]


def test_experiments_on_other_splits_are_listed_and_not_paired(tmp_path):
    experiments = Experiment(), Experiment().changed({"split": "odd-even"})
    files = [saved(tmp_path, f"{i}.json", e) for i, e in enumerate(experiments)]
    launcher.main(["run", *files, "--out", str(tmp_path / "out"), "--jobs", "1"])
    assert "not tested on the same" in (tmp_path / "out" / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "out", "message"),
    [
        (None, "out", "No such file"),
        ("{}", "out", "not an experiment"),
        ('{"extractor": {"kind": "rows"}}', "out", "--plugin"),
        ('{"data": {"id": "0123", "name": "Class 4b"}}', "out", "Class 4b.*--data"),
        ('{"split": {"kind": "first", "train": 1}, "projection": {"kind": "fld"}}', "out", "FLD"),
        ('{"seed": 1}', "", "would replace"),
    ],
)
def test_the_command_fails_with_a_plain_message(tmp_path, text, out, message):
    file = tmp_path / "experiment.json"
    if text:
        file.write_text(text)
    with pytest.raises(SystemExit, match=f"facelab: .*{message}"):
        launcher.main(["run", str(file), "--out", str(tmp_path / out)])


def test_summaries_are_short(orl):
    result = run(Experiment().changed({"classifier.k": 3}))
    assert "88.0%" in repr(result) and "classifier.k=3" in repr(result.experiment)
    assert max(len(repr(one)) for one in (result, result.experiment, orl)) < 200
