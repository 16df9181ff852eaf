"""What every registered method promises."""

import copy
import pickle

import numpy as np
import pytest
from sklearn.base import clone

from facecore import PRESETS, Experiment, InputError, Recipe, Runner, check_method, run
from facecore.data import FaceSet
from facecore.evaluation.explanation import Explanations
from facecore.experiment import SECTIONS, STAGES
from facecore.preprocessing import Preprocessing

SMALL = Recipe(preprocessing=Preprocessing.spec(size="fixed", width=32, height=40))
PARTS = [(stage, part) for stage in STAGES for part in SECTIONS[stage]]
RECIPES = {f"{stage}={part.kind}": SMALL.changed({stage: part.kind}) for stage, part in PARTS}
RECIPES |= PRESETS
each_recipe = pytest.mark.parametrize("recipe", RECIPES.values(), ids=RECIPES)


def settings(model):
    """Every stage's own attributes, so that a fit which writes to them is noticed."""
    return [vars(stage) for stage in model.stages]


def kinds(parts):
    return [part.kind for part in parts]


@pytest.fixture(scope="module")
def few(orl):
    return FaceSet("few", orl.images[:60], orl.labels[:60], orl.files[:60])


@each_recipe
def test_contract(recipe, few):
    train = few.number <= 5
    images, labels, probes = few.images[train], few.labels[train], few.images[~train]
    model = recipe.build()
    before = copy.deepcopy(settings(model)), images.copy(), probes.copy()
    outputs = model.fit(images, labels).outputs(probes)

    assert settings(model) == before[0]
    assert np.array_equal(images, before[1]) and np.array_equal(probes, before[2])
    assert outputs.scores.shape == outputs.likeness.shape == (30, 6)
    assert np.isfinite(outputs.scores).all() and np.isfinite(outputs.likeness).all()
    assert np.array_equal(model.predict(probes), model.classes_[outputs.scores.argmax(axis=1)])
    assert (labels[outputs.nearest] == model.classes_).all()
    assert model.score(probes, few.labels[~train]) > 0.7

    for again in (clone(model).fit(images, labels), pickle.loads(pickle.dumps(model))):
        assert np.array_equal(again.decision_function(probes), outputs.scores)


@each_recipe
def test_the_promises_that_plugins_are_held_to(recipe):
    check_method(recipe.classifier.part, recipe)


@each_recipe
def test_the_runner_agrees_with_the_estimator_and_explains_itself(recipe, few):
    experiment, train = Experiment().using(recipe), few.number <= 5
    model = recipe.build().fit(few.images[train], few.labels[train])
    runner = Runner(few)
    result, outputs = runner.run(experiment), model.outputs(few.images[~train])
    predicted = few.people[result.records["predicted"]]
    assert predicted.tolist() == model.predict(few.images[~train]).tolist()
    np.testing.assert_allclose(result.trials[0].likeness, outputs.likeness, rtol=1e-5, atol=1e-5)

    each = [Explanations(runner, result, 0).of(stage, 7) for stage in STAGES]
    shown = [exhibit for exhibits in each for exhibit in exhibits]
    for stage in STAGES:
        further = Explanations(runner, result, 0).of(stage, 7, further=True)
        assert bool(further) == bool(getattr(experiment, stage).part.further)
        shown += further
    assert all(each) and all(exhibit.title and exhibit.text for exhibit in shown)


@pytest.mark.parametrize("extractor", kinds(SECTIONS["extractor"]))
@pytest.mark.parametrize("projection", kinds(SECTIONS["projection"]))
def test_every_extractor_runs_with_every_classifier(extractor, projection, few):
    runner = Runner(few)
    for classifier in kinds(SECTIONS["classifier"]):
        stages = {"extractor": extractor, "projection": projection, "classifier": classifier}
        assert runner.run(Experiment().using(SMALL).changed(stages)).accuracy > 0.5


@pytest.mark.parametrize("part", [part for parts in SECTIONS.values() for part in parts])
def test_every_parameter_is_declared_for_people(part):
    assert part.label and part.summary()
    for name, param in part.params.items():
        default = getattr(part, name)
        assert param.label and param.help.endswith(".")
        if not param.choices and not isinstance(default, bool | str | tuple):
            assert param.low <= (param.low if default is None else default) <= param.high


@pytest.mark.parametrize(
    "corruption", SECTIONS["corruption"][1:], ids=kinds(SECTIONS["corruption"][1:])
)
def test_corruptions(corruption, orl):
    images, ids = orl.images[:4], np.arange(4)
    damaged = corruption().apply(images, ids)
    assert damaged.shape == images.shape and (damaged != images).mean() > 0.1
    assert np.array_equal(corruption().apply(images[2:], ids[2:]), damaged[2:])
    weakest = corruption(strength=corruption.params["strength"].low)
    assert np.array_equal(weakest.apply(images, ids), images)


def test_only_test_faces_are_corrupted(few):
    clean = Experiment().changed({"split": "all"})
    hidden = run(clean.changed({"corruption": "lower"}), few).records
    trained = few.number[hidden["face"]] <= 5
    assert (hidden["own_likeness"][trained] < -100).all()  # no face meets its own copy


@pytest.mark.parametrize(
    "images",
    [np.zeros((4, 9)), np.full((4, 9, 9), 0.5), np.full((4, 9, 9), np.nan), [[[1]], [[1, 2]]]],
)
def test_bad_images_are_refused(images):
    with pytest.raises(InputError):
        PRESETS["eigenfaces"].build().fit(images, list("aabb"))


def test_faces_of_another_size_are_refused(few):
    model = PRESETS["eigenfaces"].build().fit(few.images, few.labels)
    with pytest.raises(InputError, match="92 × 112"):
        model.predict(few.images[:, :50])
