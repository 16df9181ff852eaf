"""Plugins as people write them, and tuned methods wherever they are shown."""

import importlib
import sys

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

import facecore
from dashboard import launcher
from dashboard.export import report
from dashboard.runtime import links
from dashboard.views.sweep import tuned
from dashboard.views.sweep.sweeps import Curve, Sweep
from dashboard.widgets.stages import chosen
from facecore import PRESETS, Experiment, InputError, load_plugin, param, run, run_all
from facecore.classifiers import KNN
from facecore.evaluation.sweep import axes
from facecore.extractors import LBP
from facecore.projections import PCA

pytestmark = pytest.mark.usefixtures("registry")

FEW = Experiment().changed({"people.count": 4, "preprocessing.scale": 0.25})
COLUMNS = '''import facecore

class Columns(facecore.Extractor, kind="columns"):
    """A few pixels."""

    row: int = facecore.param({row}, "Row", "Which.", 0, 20)

    def _extract(self, images):
        return images[:, self.row, :{count}]
'''


@pytest.mark.parametrize(
    ("base", "method"),
    [(PCA, "transform"), (PCA, "fit"), (LBP, "transform"), (KNN, "predict"), (KNN, "fit")],
)
def test_a_method_that_experiments_would_never_call_is_refused(base, method):
    with pytest.raises(InputError, match=f"`{method}`.*never call"):
        type("Mine", (base,), {method: lambda self, X, y=None: X}, kind="mine")
    mixin = type("Mixin", (), {method: lambda self, X, y=None: X})
    with pytest.raises(InputError, match=f"`{method}`.*never call"):
        type("Mine", (mixin, base), {}, kind="mine")


def test_a_seed_without_a_type_is_explained():
    with pytest.raises(InputError, match="random_state: int = 0"):
        type("Mine", (facecore.Extractor,), {"random_state": 0}, kind="mine")


def test_choices_may_be_numbers_in_links_and_in_tuning():
    class Norm(facecore.Extractor, kind="norm"):
        order: int = param(1, "Order", "Of the norm.", choices={1: "Sum", 2: "Length"})

        def _extract(self, images):
            return np.linalg.norm(images, self.order, axis=2)

    experiment = FEW.changed({"extractor": "norm", "extractor.order": 2})
    assert links.from_query(links.to_query(experiment)).extractor.order == 2
    assert run(experiment.tuned("extractor.order", [1, 2])).chosen in ([1], [2])


def test_free_text_and_a_fraction_without_a_step_get_usable_controls():
    def page():
        from dashboard.widgets.controls import control
        from facecore.experiment import Setting
        from facecore.parts import Param

        control(Setting("a.b", Param("Layer", "Its name."), str, "last"), print)
        control(Setting("a.c", Param("Mix", "How much.", 0, 1), float, 0.5), print)

    app = AppTest.from_function(page, default_timeout=60).run()
    assert not app.exception and app.text_input[0].value == "last" and app.slider[0].step == 0.01


def test_an_edited_plugin_gets_its_new_defaults(tmp_path):
    for row in (1, 2):
        (tmp_path / "mine.py").write_text(COLUMNS.format(row=row, count=3))
        load_plugin(tmp_path / "mine.py")
        assert PRESETS["columns"].extractor.row == row


def test_workers_do_not_keep_a_module_that_was_reloaded(tmp_path, monkeypatch, orl):
    monkeypatch.syspath_prepend(tmp_path)
    for count in (3, 12):
        (tmp_path / "edited.py").write_text(COLUMNS.format(row=1, count=count))
        importlib.import_module("edited")
        mine = FEW.changed({"extractor": "columns", "projection": "none", "split": "k-fold"})
        (result,) = run_all([mine], orl, n_jobs=2)
        del sys.modules["edited"]
        assert {trial.features for trial in result.trials} == {count}


def test_a_gallery_fits_a_redefined_method_again(orl):
    gallery, fitted, method = facecore.Gallery(), [], None
    gallery.enrol("a", orl.images[50])
    for version in (1, 2):

        class Mine(facecore.Extractor, kind="mine"):
            number = version

            def _learn(self, images, y):
                fitted.append(self.number)

            def _extract(self, images):
                return images[:, 50]

        method = method or facecore.Recipe().changed({"extractor": "mine"})
        gallery.identify(orl.images[51], method)
    assert fitted == [1, 2]


@pytest.mark.parametrize("name", ["experiment.json", "experiment-2.json", "plugin-1-mine.py"])
def test_the_command_keeps_what_was_edited_or_added_in_a_report(tmp_path, name):
    (tmp_path / "a.json").write_text(FEW.model_dump_json())
    command = ["run", str(tmp_path / "a.json"), "--out", str(tmp_path / "out")]
    launcher.main(command)
    (tmp_path / "out" / name).write_text("my work")
    with pytest.raises(SystemExit, match="would replace"):
        launcher.main(command)
    assert (tmp_path / "out" / name).read_text() == "my work"


def test_an_optimistic_result_says_so_in_print():
    assert "optimistic" in str(run(FEW.changed({"split.keep_copies": True})))
    assert "optimistic" not in str(run(FEW))


def test_tuning_a_kind_tries_the_very_points_of_the_sweep():
    base = FEW.changed({"classifier.k": 3})
    sweep = Sweep(axes(base)["classifier"], ["svm", "knn"], {"": Curve(base)})
    for one in (tuned.experiments(sweep)[""], base.tuned("classifier", ["svm", "knn"])):
        assert list(one.candidates.values()) == list(sweep.experiments.values())


def test_a_second_tuning_does_not_fix_the_first_at_its_first_value():
    base = FEW.tuned("projection.components", [1, 10])
    with pytest.raises(InputError, match="one setting"):
        base.tuned("classifier.k", [1, 3])
    assert not tuned.experiments(Sweep(axes(base)["classifier.k"], [1, 3], {"": Curve(base)}))
    assert base.tuned("projection.components", [2, 3]).tuning.values == ("2", "3")


def test_a_tuned_stage_is_not_shown_as_one_of_its_candidates():
    kinds = FEW.changed({"classifier": "knn-svm"}).tuned("classifier", ["knn-svm", "knn"])
    assert chosen(kinds, "classifier") == "Tuned"
    assert "Decided by" not in run(kinds).predictions()
    assert chosen(FEW.tuned("preprocessing.scale", [0.1, 0.5]), "preprocessing").endswith("tuned")
    other = report._settings(FEW.tuned("classifier", ["mean", "svm"]))
    assert "Classifier: Kernel" in other and not any("Neighbours" in title for title in other)


def test_likenesses_pooled_from_different_choices_are_flagged():
    result = run(FEW.changed({"split": "leave-one-out"}).tuned("classifier.k", [1]))
    assert not any("scales" in note for note in result.notes)
    mixed = (result.trials[0]._replace(chosen="2"), *result.trials[1:])
    result = facecore.Result(result.experiment.tuned("classifier.k", [1, 2]), result.faces, mixed)
    assert any("scales" in note for note in result.notes)
