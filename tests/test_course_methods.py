"""Reconstruction, kernels, subspaces and ensembles, against plain versions of their formulas."""

import numpy as np
import pytest
from sklearn import decomposition
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics.pairwise import cosine_similarity, euclidean_distances

from facecore import Experiment, FaceSet, InputError, Runner
from facecore.classifiers import Ensemble, NearestMean, Subspaces
from facecore.evaluation.explanation import Explanations
from facecore.projections import KernelLDA, KernelPCA, RegularisedLDA
from facecore.published.rows import variant

SMALL = {"preprocessing.scale": 0.25}


@pytest.fixture(scope="module")
def runner(orl):
    return Runner(orl)


def shown(runner, changes, face=5):
    result = runner.run(Experiment().changed(changes))
    of = Explanations(runner, result, 0).of
    exhibits = of("projection", face) + of("projection", face, further=True)
    return {exhibit.title: exhibit.body for exhibit in exhibits}


def people(seed, each=6, features=30):
    """Training rows, their labels and test rows, for five people who overlap."""
    random = np.random.default_rng(seed)
    labels = random.permutation(np.repeat(np.arange(5), each))
    centres = random.normal(3, 0.6, (5, features))
    rows = centres[np.tile(labels, 2)] + random.normal(size=(2 * len(labels), features))
    train, test = np.split(rows.astype(np.float32), 2)
    return train, labels, test


def halves(orl):
    rows = orl.images.reshape(400, -1).astype(float)
    return rows[orl.number <= 5], rows[orl.number > 5]


def test_reconstruction_errors_are_scikit_learns(runner, orl):
    exhibits, (train, test) = shown(runner, {}), halves(orl)
    lines = exhibits["The reconstruction error"].lines
    pca = decomposition.PCA(30, svd_solver="full").fit(train)
    for name, rows in (("Training faces", train), ("Test faces", test), ("This face", test[:1])):
        error = ((pca.inverse_transform(pca.transform(rows)) - rows) ** 2).sum(axis=1).mean()
        assert lines[name][30] == pytest.approx(error, rel=1e-4)
    caption = exhibits["Rebuilding the face"].draw(30).captions[0]
    assert caption.endswith(f"RMS {np.sqrt(error / 10304):.2f}")


@pytest.mark.parametrize(
    "changes",
    [
        {},
        SMALL | {"projection.whiten": True, "projection.centre": False, "projection.drop": 3},
        SMALL | {"projection": "fld", "preprocessing.mirror": True},
        SMALL | {"extractor": "lbp"},
        {"preprocessing.scale": 0.1},  # more faces than pixels
    ],
)
def test_training_error_is_the_sum_of_the_discarded_eigenvalues(runner, changes):
    lines = shown(runner, changes)["The reconstruction error"].lines
    training, discarded = lines["Training faces"], lines["Sum of the discarded eigenvalues"]
    np.testing.assert_allclose(training, discarded, rtol=1e-3, atol=1e-6 * training[0])
    assert (lines["Test faces"][5:-1] > training[5:-1]).all()


def test_discriminant_axes_rebuild_worse_than_principal_ones(runner):
    lines = shown(runner, SMALL | {"projection": "lda"})["The reconstruction error"].lines
    assert (lines["Training faces"][1:] > lines["Sum of the discarded eigenvalues"][1:]).all()


def test_the_test_curve_leaves_out_training_faces_and_has_the_damage(runner):
    def curve(changes):
        return shown(runner, SMALL | changes)["The reconstruction error"].lines["Test faces"]

    np.testing.assert_allclose(curve({"split": "all"}), curve({}), rtol=1e-5)
    assert (curve({"corruption": "lower"}) > curve({})).all()


@pytest.mark.parametrize(
    ("changes", "ranks"),
    [
        (SMALL, [199, 160, 39]),
        (SMALL | {"split.train": 1}, [39, 0, 39]),
        ({"preprocessing.width": 5, "preprocessing.height": 6}, [30, 30, 30]),
    ],
)
def test_ranks(runner, changes, ranks):
    assert [row[1] for row in shown(runner, changes)["Eigenvalues and ranks"].rows] == ranks


def test_ranks_are_measured_and_not_assumed(orl):
    images = orl.images[:30] // 4 * 2
    images[2] = images[0] // 2 + images[1] // 2
    runner = Runner(FaceSet.from_arrays(images, orl.labels[:30]))
    assert [row[1] for row in shown(runner, {})["Eigenvalues and ranks"].rows] == [13, 11, 2]


def test_distance_from_face_space_keeps_nothing_of_a_picture(runner, orl):
    probe, (train, test) = shown(runner, {})["Distance from face space"], halves(orl)
    noise = np.random.default_rng(0).integers(0, 256, (112, 92), np.uint8)
    before = runner.work.bytes
    _, bars = probe.draw({"Noise": noise, "A face": orl.images[6]})
    found = dict(zip(bars.names, bars.values))
    pca = decomposition.PCA(71, svd_solver="full").fit(train)
    distances = np.linalg.norm(pca.inverse_transform(pca.transform(test)) - test, axis=1)
    assert found["A face"] == pytest.approx(distances[1], rel=1e-4)
    assert found["Noise"] > found["Farthest test"] == pytest.approx(distances.max(), 1e-4)
    assert runner.work.bytes == before and "Noise" not in probe.draw({})[1].names


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kernel", ["rbf", "polynomial"])
def test_kernel_pca_is_scikit_learns(seed, kernel):
    train, _, test = people(seed)
    ours = KernelPCA(kernel=kernel, components=8).fit(train).transform(test)
    train, test = train - train.mean(axis=0), test - train.mean(axis=0)
    apart = euclidean_distances(train, squared=True)[np.triu_indices(len(train), 1)]
    theirs = {
        "rbf": {"kernel": "rbf", "gamma": 1 / (4 * np.median(apart))},
        "polynomial": {"kernel": "poly", "degree": 2, "gamma": len(train) / (train**2).sum()},
    }[kernel]
    expected = decomposition.KernelPCA(8, **theirs).fit(train).transform(test)
    np.testing.assert_allclose(np.abs(ours), np.abs(expected), atol=2e-4)


def test_kernel_pca_of_degree_one_is_pca(runner):
    (linear,) = variant("eigenfaces", 3)
    kernel = linear.changed({"projection": "kernel-pca", "projection.degree": 1})
    ours, theirs = runner.run(kernel), runner.run(linear)
    assert ours.features == theirs.features
    assert np.array_equal(ours.records["predicted"], theirs.records["predicted"])


@pytest.mark.parametrize("seed", range(3))
def test_kernel_lda_is_lda_on_all_kernel_components(seed):
    train, labels, test = people(seed)
    pca = KernelPCA(energy=1.0).fit(train)
    expected = RegularisedLDA().fit(pca.transform(train), labels).transform(pca.transform(test))
    ours = KernelLDA().fit(train, labels).transform(test)
    np.testing.assert_allclose(np.abs(ours), np.abs(expected), atol=1e-3)


@pytest.mark.parametrize("components", [None, 2])
def test_subspace_scores_are_reconstruction_errors(components):
    train, labels, test = people(0)
    scores = Subspaces(components=components).fit(train, labels).decision_function(test)
    for person in range(5):
        pca = decomposition.PCA(components or 5).fit(train[labels == person])
        distances = np.linalg.norm(pca.inverse_transform(pca.transform(test)) - test, axis=1)
        np.testing.assert_allclose(-scores[:, person], distances, rtol=1e-4)


def test_subspaces_verify_by_the_distance_to_the_subspace():
    train, labels, test = people(0)
    model = Subspaces().fit(train, labels)
    assert np.array_equal(model.outputs(test).likeness, model.decision_function(test))


def test_copies_that_differ_by_rounding_span_no_subspace():
    train, labels, test = people(0, each=1)
    copies, names = np.concatenate([train, np.nextafter(train, 0)]), np.tile(labels, 2)
    ours = Subspaces().fit(copies, names).decision_function(test)
    np.testing.assert_allclose(ours, NearestMean().fit(train, labels).decision_function(test), 1e-4)


def test_each_persons_picture_lies_at_their_distance(runner):
    result = runner.run(Experiment().changed({"projection": "none", "classifier": "subspaces"}))
    (exhibit,) = Explanations(runner, result, 0).of("classifier", 5)
    face, *rebuilt = np.array(exhibit.body.images, float)
    distances = [np.linalg.norm(face - picture) for picture in rebuilt]
    np.testing.assert_allclose(distances, np.sort(-result.trials[0].likeness[0])[:7], rtol=2e-3)


@pytest.mark.parametrize(("each", "components"), [(1, None), (6, 0)])
def test_a_subspace_without_components_is_the_mean(each, components):
    train, labels, test = people(0, each)
    ours = Subspaces(components=components).fit(train, labels).decision_function(test)
    np.testing.assert_allclose(ours, NearestMean().fit(train, labels).decision_function(test), 1e-4)


@pytest.mark.parametrize("rule", ["sum", "product", "majority"])
def test_an_ensemble_fuses_scikit_learns_ldas(rule):
    train, labels, test = people(1, each=10)
    model = Ensemble(members=7, leading=3, others=6, rule=rule).fit(train, labels)
    cosines = []
    for member in model.members_:
        assert member.features[:3].tolist() == [0, 1, 2] and len(set(member.features)) == 9
        seen, asked = train[:, member.features], test[:, member.features]
        lda = LinearDiscriminantAnalysis().fit(seen, labels)
        cosines.append(cosine_similarity(lda.transform(asked), lda.transform(seen)))
    cosines, predicted = np.array(cosines), model.predict(test)
    if rule == "majority":
        votes = (labels[cosines.argmax(axis=2)][..., None] == np.arange(5)).sum(axis=0)
        assert np.array_equal(model.decision_function(test).astype(int), votes)
    else:
        fused = cosines.sum(axis=0) if rule == "sum" else (1 + cosines).prod(axis=0)
        assert np.array_equal(predicted, labels[fused.argmax(axis=1)])


@pytest.mark.parametrize("sampling", ["features", "images", "both"])
def test_members_differ_only_as_asked_and_more_members_keep_the_first(sampling):
    train, labels, _ = people(2, each=10)
    few, many = (
        Ensemble(members=count, leading=3, others=6, sampling=sampling).fit(train, labels).members_
        for count in (2, 5)
    )
    assert np.array_equal(few[1].train, many[1].train)
    assert not np.allclose(few[0].train, few[1].train)
    assert np.array_equal(few[0].features, few[1].features) == (sampling == "images")


def test_an_ensemble_refuses_one_image_a_person():
    with pytest.raises(InputError, match="two training images"):
        Ensemble().fit(*people(0, each=1)[:2])


def test_a_committee_errs_less_than_its_members(runner):
    (experiment,) = variant("random-lda", 3)
    many, one = runner.run(experiment), runner.run(experiment.changed({"classifier.members": 1}))
    assert np.array_equal(one.records["members_correct"], one.records["correct"])
    assert many.accuracy > many.member_accuracies.mean() + 0.005


@pytest.mark.parametrize(
    ("name", "reference"),
    [("subspaces", 95.3), ("kernel-pca", 93.3), ("kernel-lda", 96.9), ("random-lda", 96.9)],
)
def test_presets_are_within_about_half_a_point_of_their_references(runner, name, reference):
    """Over the 50 splits of docs/results.md: a mean of 20 moves too much with the seed."""
    assert 100 * runner.run(*variant(name, 50)).accuracy == pytest.approx(reference, abs=0.55)
