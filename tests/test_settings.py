"""A setting acts or is refused, by whichever door it came."""

import json

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV

from dashboard.runtime import links
from facecore import PRESETS, Experiment, InputError, run
from facecore.classifiers import KNN
from facecore.parts import SECTIONS
from facecore.projections import PCA

DEPENDENT = [
    (part, name)
    for parts in SECTIONS.values()
    for part in parts
    for name, param in part.params.items()
    if param.when
]


@pytest.mark.parametrize(("part", "name"), DEPENDENT)
def test_a_setting_switches_on_what_it_depends_on(part, name):
    path, value = f"{part.section}.{name}", part.defaults()[name]
    for experiment in (
        Experiment().changed({part.section: part.kind, path: value}),
        links.from_query({part.section: part.kind, path: str(value)}),
        Experiment.model_validate_json(
            json.dumps({part.section: {"kind": part.kind, name: value}})
        ),
    ):
        assert experiment.flat()[path] == value
    switch, on = part.params[name].when
    for built in (part(**{name: value}), part().set_params(**{name: value})):
        assert getattr(clone(built), switch) in on


def test_five_components_are_five(orl):
    assert run(Experiment().changed({"projection.components": 5})).features == 5
    grid = {"projection__components": [1, 5, 50]}
    search = GridSearchCV(PRESETS["eigenfaces"].build(), grid, cv=2)
    scores = search.fit(orl.images[:200], orl.labels[:200]).cv_results_["mean_test_score"]
    assert scores[0] < scores[1] < scores[2]


@pytest.mark.parametrize(
    "changes",
    [
        {"projection.components": 5, "projection.energy": 0.5},
        {"projection.components": 5, "projection.keep": "energy"},
        {"preprocessing.width": 20, "preprocessing.scale": 0.5},
        {"classifier.p": 4, "classifier.metric": "cosine"},
    ],
)
def test_contradictions_are_refused(changes):
    for door in (
        Experiment().changed,
        links.from_query,
        lambda c: Experiment().build().set_params(**{k.replace(".", "__"): c[k] for k in c}),
    ):
        with pytest.raises(InputError, match="contradict"):
            door(changes)


def test_a_spec_refuses_a_contradiction():
    with pytest.raises(InputError, match="contradict"):
        PCA.spec(keep="energy", components=5)


def test_a_saved_idle_value_stays_idle_and_comes_back():
    counted = Experiment().changed({"projection.components": 5})
    saved = counted.changed({"projection.keep": "energy"}).model_dump_json()
    opened = Experiment.model_validate_json(saved)
    assert run(opened).features == 71 and opened.changed({"projection.keep": "count"}) == counted


def test_an_estimator_can_be_switched_back_and_given_its_own_parameters(orl):
    model = PRESETS["eigenfaces"].build().set_params(projection__components=5)
    model.set_params(projection__keep="energy").set_params(**model.get_params())
    assert len(model.fit(orl.images[:50], orl.labels[:50]).projection_.components_) > 5


@pytest.mark.parametrize(
    ("preset", "setting"),
    [
        ("dct-svm", {"classifier__kernel": "RBF"}),
        ("eigenfaces", {"classifier__k": -1}),
        ("eigenfaces", {"classifier__k": 2.5}),
        ("eigenfaces", {"projection__whiten": "false"}),
        ("eigenfaces", {"projection__energy": float("nan")}),
        ("eigenfaces", {"preprocessing__gamma": 0}),
        ("lbph", {"extractor__radius": 0}),
    ],
)
def test_values_are_validated_at_fit(orl, preset, setting):
    model = PRESETS[preset].build().set_params(**setting)
    with pytest.raises(InputError, match=next(iter(setting)).replace("__", ".")):
        model.fit(orl.images[:20], orl.labels[:20])


def test_a_stage_on_its_own_is_validated_too():
    X, y = np.eye(4), list("aabb")
    for stage in (KNN(k=0), PCA(keep="energy", components=2)):
        with pytest.raises(InputError):
            stage.fit(X, y)
    assert KNN(k=np.int64(1)).fit(X, y).predict(X).tolist() == y


def test_an_unknown_setting_or_stage_says_what_there_is(orl):
    with pytest.raises(InputError, match=r"split is “first”. That has: .*train"):
        Experiment().changed({"split.repeats": 3})
    with pytest.raises(InputError, match="wrap it"):
        Experiment().build().set_params(classifier="svm").fit(orl.images[:20], orl.labels[:20])
