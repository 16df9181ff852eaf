"""A runner's memory never changes an answer."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facecore import Experiment, FaceSet, Runner
from facecore.evaluation.cache import Cache
from facecore.evaluation.fitting import Fitting
from facecore.preprocessing.corruptions import Clean
from facecore.projections import PCA

# Each is one thing that a cache key could leave out.
CHANGES = [
    {"seed": 1},
    {"people.count": 4},
    {"people.strangers": 1},
    {"split": "random"},
    {"split": "all"},
    {"split": "first", "split.train": 3},
    {"corruption": "noise"},
    {"corruption": "noise", "corruption.strength": 90},
    {"corruption": "blur"},
    {"preprocessing.equalise": True},
    {"preprocessing.mirror": True},
    {"extractor": "lbp"},
    {"extractor": "lbp", "extractor.radius": 1},
    {"extractor": "2dpca"},
    {"extractor": "nmf", "extractor.start": "random", "extractor.iterations": 5},
    {"projection": "none"},
    {"projection": "fld"},
    {"projection": "pca", "projection.components": 3},
    {"classifier": "knn", "classifier.k": 3},
    {"classifier": "bp-knn", "classifier.epochs": 10},
    {"classifier": "bp-knn", "classifier.epochs": 10, "classifier.beta": 0.0},
]


@pytest.fixture(scope="module")
def sets(orl):
    images, labels, files = orl.images[:, ::6, ::6], orl.labels[:50], orl.files[:50]
    return [
        FaceSet("", images[:50], labels, files),
        FaceSet("", images[50:100], labels, files),
        FaceSet("", images[:50], np.roll(labels, 1), files),
    ]


def assert_as_fresh(steps, sets):
    work, verdicts, experiment = Cache(10**8), Cache(10**8), Experiment()
    for changes, which in steps:
        experiment = experiment.changed(changes)
        warm = Runner(sets[which], work, verdicts).run(experiment)
        fresh = Runner(sets[which], Cache(0), Cache(0)).run(experiment)
        assert (warm.notes, warm.features) == (fresh.notes, fresh.features)
        for field in ("face", "person", "predicted", "match", "referred"):
            assert np.array_equal(warm.records[field], fresh.records[field]), field
        np.testing.assert_allclose(warm.trials[0].likeness, fresh.trials[0].likeness, 1e-5, 1e-5)


@given(st.lists(st.tuples(st.sampled_from(CHANGES), st.sampled_from([0, 0, 0, 1, 2])), max_size=8))
def test_after_any_experiments_a_warm_runner_gives_what_a_fresh_one_does(sets, steps):
    assert_as_fresh(steps, sets)


@pytest.mark.parametrize("first", CHANGES, ids=str)
def test_one_change_after_another(sets, first):
    """Neighbours in the list differ in one value; the seed and the set meet every part."""
    then = CHANGES[(CHANGES.index(first) + 1) % len(CHANGES)]
    assert_as_fresh([({}, 0), (first, 0), (then, 0)], sets)
    assert_as_fresh([(first, 0), ({"seed": 2}, 0), ({}, 1), ({}, 2)], sets)


@pytest.mark.parametrize("first", [{"corruption": "noise"}, {"preprocessing.mirror": True}])
def test_a_face_that_trained_is_tested_as_itself(sets, first):
    then = [({"split": "odd-even"}, 0), ({"split": "all"}, 0)]
    assert_as_fresh([({"extractor": "lbp"} | first, 0), *then], sets)


def test_a_projection_that_decomposes_another_matrix_spoils_no_other(sets):
    class Cubed(PCA):
        def _learn(self, centred, y, decompose):
            decompose(centred).values[:] = 1
            return super()._learn(centred**3, y, decompose)

    for order in (slice(None), slice(None, None, -1)):
        runner = Runner(sets[0])
        (fold,) = runner.folds(Experiment())
        for projection in (Cubed(), PCA())[order]:
            model = Experiment().build().set_params(projection=projection)
            warm, fresh = (Fitting(model, Clean(), sets[0], c) for c in (runner.work, Cache(0)))
            assert np.array_equal(warm.fit(fold).outputs.likeness, fresh.fit(fold).outputs.likeness)


def test_only_the_faces_in_use_get_features(orl):
    experiment = Experiment().changed({"extractor": "gabor", "people.count": 2})
    (runner := Runner(orl)).run(experiment)
    one_face = experiment.extractor.build().transform(orl.images[:1]).nbytes
    assert runner.work.bytes < 25 * one_face
