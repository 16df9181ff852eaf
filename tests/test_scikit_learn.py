"""Our estimators and their stages, in scikit-learn's own tools."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_info, threadpool_limits

from facecore import PRESETS, Experiment, InputError, run


@pytest.mark.parametrize("name", PRESETS)
def test_a_pipeline_of_the_stages_is_the_preset_or_says_why_not(name, orl):
    train, probes = np.flatnonzero(orl.number <= 5)[:30], orl.images[:100]
    model = PRESETS[name].build().fit(orl.images[train], orl.labels[train])
    pipeline = make_pipeline(*PRESETS[name].build().stages)
    try:
        pipeline.fit(orl.images[train], orl.labels[train])
    except InputError as error:
        reason = "mirror images" if model.preprocessing.mirror else "grid of cells"
        assert reason in str(error) and "build()" in str(error)
    else:
        ours, theirs = model.outputs(probes), pipeline[-1].outputs(pipeline[:-1].transform(probes))
        np.testing.assert_allclose(theirs.scores, ours.scores, atol=1e-4)
        np.testing.assert_allclose(theirs.likeness, ours.likeness, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("stages", [1, 2, 3])
def test_a_fitted_pipeline_that_learned_nothing_is_fitted(stages, orl):
    pipeline = make_pipeline(*PRESETS["dct-nn"].build().stages[:stages])
    assert len(pipeline.fit(orl.images[:4], orl.labels[:4]).transform(orl.images[:2])) == 2


@pytest.mark.parametrize("name", ["eigenfaces", "dct-svm", "pca-bp"])
def test_two_people_give_one_column_for_the_second(name, orl):
    images, labels, model = orl.images[:20], orl.labels[:20], PRESETS[name].build()
    decision = model.fit(images[::2], labels[::2]).decision_function(images)
    assert np.array_equal(decision > 0, model.predict(images) == model.classes_[1])
    assert roc_auc_score(labels, decision) > 0.9
    assert cross_val_score(model, images, labels, cv=2, scoring="roc_auc").mean() > 0.9


def test_the_number_of_blas_threads_changes_nothing_and_is_left_as_it_was():
    experiment = Experiment().using(PRESETS["pca-bp"])
    alone = run(experiment).records
    with threadpool_limits(2):
        before = threadpool_info()
        assert np.array_equal(run(experiment).records, alone) and threadpool_info() == before
