"""The accuracy that each preset is known for. Splits come from the default seed."""

import numpy as np
import pytest
from PIL import Image

from facecore import PRESETS, Runner, load_faces
from facecore.published import bp_knn
from facecore.published.rows import variant


@pytest.fixture(scope="module")
def runner(orl):
    return Runner(orl)


def mean(runner, experiments):
    return 100 * np.mean([runner.run(experiment).accuracy for experiment in experiments])


def test_the_embedded_orl_is_the_real_one(orl, data):
    real = np.array([np.asarray(Image.open(data / "orl" / file)) for file in orl.files])
    assert np.count_nonzero(real != orl.images) < 500


def test_the_first_papers_split(runner):
    result = runner.run(*variant("pca-knn"))
    assert (result.features, result.errors, result.accuracy) == (71, 24, 0.88)
    assert runner.run(*variant("eigenfaces")).accuracy == 0.885


@pytest.mark.parametrize(("preset", "least"), [("pca-bp", 87.5), ("pca-bp-knn", 88.5)])
def test_networks(runner, preset, least):
    assert mean(runner, bp_knn.seeds(preset)) >= least


@pytest.mark.parametrize(
    ("preset", "splits", "least"),
    [
        ("pca-fld", 20, 93),
        ("wavelet-knn-svm", 20, 96.8),
        ("dct-svm", 20, 96.2),
        ("dct-nn", 20, 93.5),
        ("gabor-nmf-svm", 20, 96.7),
        ("lbph", 50, 97),
        ("gabor-lda", 50, 99.4),
    ],
)
def test_orl(runner, preset, splits, least):
    assert mean(runner, variant(preset, splits)) >= least


def test_gabor_lda_on_yale(data):
    yale = load_faces(data / "yale_cropped", images_per_person=11)
    assert mean(Runner(yale), variant("gabor-lda", 10)) >= 98.5
    assert (
        mean(Runner(load_faces(data / "mat" / "YaleB_32x32.mat")), variant("gabor-lda", 10)) >= 97
    )


def test_gabor_lda_with_strangers(runner):
    result = runner.run(*variant("gabor-lda", 10, people__strangers=10))
    assert result.counts(0.01).identification_rate >= 0.95


def test_gabor_lda_leads_with_one_image(runner):
    able = [name for name, preset in PRESETS.items() if preset.projection.kind != "fld"]
    able.remove("random-lda")  # its members are FLDs
    scores = {name: mean(runner, variant(name, 3, split__train=1)) for name in able}
    assert max(scores, key=scores.get) == "gabor-lda"


@pytest.mark.parametrize("fill", ["black", "texture"])
@pytest.mark.parametrize(("area", "least"), [(0.2, 97.5), (0.4, 95)])
def test_patch_vote_under_occlusion(runner, fill, area, least):
    hidden = {"corruption": "square", "corruption__fill": fill, "corruption__strength": area}
    assert mean(runner, variant("patch-vote", 10, **hidden)) >= least
