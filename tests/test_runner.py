import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facecore import PRESETS, Experiment, FaceSet, InputError, Runner, run, spectrum
from facecore.classifiers import Classifier
from facecore.evaluation.cache import Cache
from facecore.evaluation.sweep import READY, axes, with_value
from facecore.experiment import SECTIONS
from facecore.presets import describe, preset_of
from tests.conftest import ROOT


def counting(monkeypatch, owner, name):
    calls, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *args: calls.append(1) or real(*args))
    return calls


def test_thresholds_refit_nothing_and_timings_stay_real(orl, monkeypatch):
    fits, runner = counting(monkeypatch, Classifier, "train"), Runner(orl)
    experiment = Experiment().using(PRESETS["pca-bp-knn"])
    first = runner.run(experiment)
    count = len(fits)
    moved = experiment.changed({"classifier.beta": 0, "rejection.enabled": True})
    assert runner.estimate(moved).seconds == 0
    second = runner.run(moved)
    assert len(fits) == count and second.timings == first.timings
    assert first.records["referred"].any() and not second.records["referred"].any()


def test_a_sweep_over_components_decomposes_once_a_split(orl, monkeypatch):
    calls, runner = counting(monkeypatch, spectrum, "solve"), Runner(orl)
    base = Experiment().changed({"split": "random", "split.repeats": 2})
    results = [runner.run(with_value(base, "projection.components", k)) for k in (1, 10, 100)]
    assert len(calls) == 2 and [result.features for result in results] == [1, 10, 100]
    assert results[1].accuracy == run(results[1].experiment, orl).accuracy


def test_stopped_work_resumes(orl, monkeypatch):
    runner, experiment = Runner(orl), Experiment().changed({"split": "k-fold"})
    whole = runner.estimate(experiment).seconds
    fits = counting(monkeypatch, Classifier, "train")
    next(runner.trials(experiment))
    assert 0 < runner.estimate(experiment).seconds < whole
    assert len(runner.run(experiment).trials) == len(fits) == 5


@pytest.mark.parametrize("preset", ["gabor-nmf-svm", "dct-svm", "gabor-lda"])
def test_nothing_learns_from_test_images(orl, preset):
    images = orl.images[:50].copy()
    images[5:9] = 255 - images[5:9]
    before, after = (
        run(Experiment().using(PRESETS[preset]), FaceSet("", i, orl.labels[:50], orl.files[:50]))
        for i in (orl.images[:50], images)
    )
    np.testing.assert_allclose(before.records["likeness"][4:], after.records["likeness"][4:], 1e-4)


def test_the_cache_is_bounded():
    cache = Cache(100_000)
    for key in range(20):
        cache.get(key, lambda: np.zeros(20_000, np.uint8))
    assert cache.bytes <= 100_000 and 19 in cache and 0 not in cache
    assert len(cache.get("huge", lambda: np.zeros(10**6))) and "huge" not in cache


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"projection": "fld", "split.train": 1}, "two training images"),
        ({"split.train": 10}, "fewer images per person"),
        ({"people.strangers": 39}, "fewer strangers"),
        ({"projection.energy": 0.05, "projection.drop": 3}, "Drop fewer"),
        ({"split": "folders"}, "another split"),
        ({"classifier.k": 0}, "classifier.k"),
        ({"classifier": "oracle"}, "knn, svm"),
        ({"colour": 1}, "no setting"),
    ],
)
def test_impossible_settings_say_what_to_change(changes, message):
    with pytest.raises(InputError, match=message):
        run(Experiment().changed(changes))


def test_settings_with_an_obvious_meaning_say_it():
    changes = {"people.count": 4, "classifier.k": 50, "projection.keep": "count"}
    result = run(Experiment().changed(changes))
    assert result.features == 19
    assert "only 19 components" in result.notes[0] and "all of them vote" in result.notes[1]


@st.composite
def extreme_experiments(draw):
    kinds = {name: draw(st.sampled_from(parts)).kind for name, parts in SECTIONS.items()}
    experiment = Experiment().changed(kinds | {"split": draw(st.sampled_from(["first", "all"]))})
    for path, setting in axes(experiment).items():
        param = setting.param
        if "." in path and not path.startswith(("people", "split")) and draw(st.booleans()):
            ends = param.choices or (
                [False, True] if setting.type is bool else [param.low, param.high]
            )
            experiment = experiment.changed({path: draw(st.sampled_from(list(ends)))})
    return experiment


@given(extreme_experiments())
def test_any_settings_give_a_result_or_a_message(orl, experiment):
    assert Experiment.model_validate_json(experiment.model_dump_json()) == experiment
    runner = Runner(FaceSet("", orl.images[:30, ::4, ::4], orl.labels[:30], orl.files[:30]))
    try:
        if runner.estimate(experiment).seconds > 1:
            return
        result = runner.run(experiment)
    except InputError:
        return
    assert np.isfinite(result.records["likeness"]).all() and 0 <= result.accuracy <= 1


@pytest.mark.parametrize(
    "text", ["", "[1]", "{}", '{"crop": true}', '{"version": 2}', '{"seed": "x"}', '{"split": {}}']
)
def test_a_bad_experiment_file_is_refused(text):
    with pytest.raises(InputError):
        Experiment.model_validate_json(text)


@pytest.mark.parametrize("ready", READY.values(), ids=READY)
@pytest.mark.parametrize("preset", ["eigenfaces", "wavelet-knn-svm", "dct-svm"])
def test_ready_made_sweeps_suit_any_starting_point(ready, preset):
    base = ready.prepare(Experiment().using(PRESETS[preset]).changed({"split": "k-fold"}))
    swept = [with_value(base, ready.path, value).flat()[ready.path] for value in ready.values]
    assert swept == ready.values


def test_a_version_1_file_opens_whole():
    text = (ROOT / "tests" / "fixtures" / "experiment-v1.json").read_text()
    opened = Experiment.model_validate_json(text).model_dump()
    for name, stored in json.loads(text).items():
        assert (
            stored.items() <= opened[name].items()
            if isinstance(stored, dict)
            else stored == opened[name]
        )


def test_methods_get_readable_names():
    assert [preset_of(preset) for preset in PRESETS.values()] == list(PRESETS)
    changed = Experiment().changed({"projection.energy": 0.8, "preprocessing.size": "scaled"})
    assert describe(changed) == "Eigenfaces, resolution 50%, energy kept 80%"


def test_notes_name_people_whose_labels_are_numbers(orl):
    keep = np.r_[0:22]
    faces = FaceSet("", orl.images[keep], orl.person[keep] + 100, orl.files[keep])
    assert run(Experiment(), faces).notes == [
        "Too few images for this split, so never tested: 102."
    ]


def test_a_ready_made_sweep_tells_apart_parameters_that_share_a_name():
    for ready, preset, stays in [
        ("k", "pca-bp-knn", True),
        ("k", "wavelet-knn-svm", False),
        ("block", "dct-svm", False),
    ]:
        experiment = Experiment().using(PRESETS[preset])
        assert (READY[ready].prepare(experiment) == experiment) == stays
    eyes = Experiment().changed({"corruption": "eyes"})
    assert READY["lower"].prepare(eyes).corruption.kind == "lower"
