"""Each method against an independent calculation, or its defining property."""

import cv2
import numpy as np
import pytest
import pywt
from scipy.fft import dctn, idctn
from scipy.linalg import subspace_angles
from scipy.spatial.distance import cdist
from scipy.special import kl_div, softmax
from sklearn import decomposition
from sklearn.svm import SVC

from facecore.arrays import batches
from facecore.classifiers import KNN, KNNSVM, SVM, Network, NetworkKNN, PatchVote
from facecore.classifiers.network import cross_entropy, squared_error
from facecore.classifiers.scg import minimise
from facecore.extractors import LBP, NMF, BlockDCT, TwoDPCA, Wavelet, gabor, lbp
from facecore.parts import SECTIONS
from facecore.preprocessing import Preprocessing
from facecore.projections import FLD, PCA, RegularisedLDA

close = np.testing.assert_allclose


@pytest.fixture(scope="module")
def small(orl):
    return Preprocessing(size="fixed", width=24, height=32).transform(orl.images)


@pytest.fixture(scope="module")
def points(orl, small):
    """Training points and labels, and test points, in few enough dimensions to be hard."""
    X, train = (
        PCA(keep="count", components=10).fit_transform(small.reshape(400, -1)),
        orl.number <= 5,
    )
    return X[train], orl.labels[train], X[~train]


def scatters(points, labels):
    means = np.array([points[labels == label].mean(axis=0) for label in labels], float)
    within, between = points - means, means - points.mean(axis=0)
    return within.T @ within, between.T @ between


@pytest.mark.parametrize("count", [60, 400])
def test_pca_matches_scikit_learn(small, count):
    X = small[:count, ::2, ::2].reshape(count, -1)  # fewer images than pixels, and more
    ours, theirs = (
        PCA(keep="count", components=8, drop=2, whiten=True),
        decomposition.PCA(10, whiten=True, svd_solver="full"),
    )
    expected = np.abs(theirs.fit_transform(X.astype(float))[:, 2:])
    close(np.abs(ours.fit_transform(X)), expected, atol=2e-3)
    close(np.abs(ours.transform(X)), expected, atol=2e-3)


def test_fld_whitens_within_and_orders_between(points):
    X, y, _ = points
    within, between = scatters(FLD(energy=1.0).fit(X, y).transform(X), y)
    close(within / len(X), np.eye(10), atol=1e-3)
    close(between, np.diag(np.diag(between)), atol=0.1)
    assert (np.diff(np.diag(between)) < 0).all()
    close(np.linalg.norm(FLD(scaling="unit").fit(X, y).components_, axis=1), 1, atol=1e-3)


def test_regularised_lda_solves_the_regularised_problem(orl, small):
    X, y = small[:50, ::3, ::3].reshape(50, -1).astype(float), orl.labels[:50]
    within, between = scatters(X, y)
    ridge = 0.02 * X.var(axis=0).sum() * np.eye(X.shape[1])
    metric = within + 0.02 * between + ridge
    values, vectors = np.linalg.eig(np.linalg.solve(metric, between))
    axes = RegularisedLDA().fit(X, y).components_.T
    assert subspace_angles(axes, vectors[:, np.argsort(-values.real)[:4]].real).max() < 1e-2
    close(axes.T @ metric @ axes, np.eye(4), atol=1e-2)


def test_2dpca_axes_are_the_top_eigenvectors_each_way(small):
    model = TwoDPCA().fit(small)
    centred = small - small.mean(axis=0)
    for axes, scatter in (
        (model.right_, sum(a.T @ a for a in centred)),
        (model.left_, sum(a @ a.T for a in centred)),
    ):
        values, k = np.linalg.eigvalsh(scatter)[::-1], axes.shape[1]
        close(axes.T @ scatter @ axes, np.diag(values[:k]), atol=1e-4 * values[0])
        assert values[: k - 1].sum() < 0.95 * values.sum() <= values[:k].sum()


def test_dct_matches_a_loop_over_blocks(small):
    expected = []
    for top in range(0, 32, 8):
        for left in range(0, 24, 8):
            F = dctn(small[0, top : top + 8, left : left + 8].astype(float), norm="ortho")
            low = np.clip(np.rint(idctn(F[:4, :4], norm="ortho") / 2), 0, 255)
            p = np.unique(low, return_counts=True)[1] / 16
            rest = np.r_[F[4:].ravel(), F[:4, 4:].ravel()]
            expected += [F[0, 0], F[0, 1], F[1, 0], low.mean(), -(p * np.log2(p)).sum(), rest.var()]
    close(BlockDCT().transform(small[:1])[0], expected, rtol=1e-4, atol=1e-4)
    six = BlockDCT(coefficients=6, statistics=False).transform(small[:1])[0, -6:]
    close(six, F[[0, 0, 1, 2, 1, 0], [0, 1, 0, 0, 1, 2]], rtol=1e-4)


def test_wavelet_matches_the_steps_done_one_by_one(orl):
    band = pywt.wavedec2(orl.images[0].astype(float), "coif1", "symmetric", 2)[0]
    expected = cv2.resize(band, (32, 32)).reshape(16, 2, 16, 2).mean(axis=(1, 3))
    close(Wavelet().transform(orl.images[:1])[0], expected.ravel(), rtol=1e-4)


def test_gabor_matches_filter2d(small):
    image, ours = small[0].astype(float), gabor.responses(small[:1], 5, 8)[0]
    for index, (scale, turn) in enumerate(np.ndindex(5, 8)):
        k, angle = np.pi / 2 / 2 ** (scale / 2), np.pi * turn / 8
        radius = round(3 * np.pi / k)
        y, x = np.mgrid[-radius : radius + 1, -radius : radius + 1]
        envelope = np.exp(-(x**2 + y**2) / (2 * (np.pi / k) ** 2))
        wave = np.exp(1j * k * (x * np.cos(angle) + y * np.sin(angle)))
        kernel = envelope / envelope.sum() * (wave - np.average(wave, weights=envelope))
        close(gabor.kernel(k, angle), kernel, atol=1e-9)
        for part in (np.real, np.imag):
            theirs = cv2.filter2D(image, -1, part(kernel).copy(), borderType=cv2.BORDER_REPLICATE)
            close(part(ours[index]), theirs, atol=2e-3)
    close(gabor.responses(small[:1], 5, 8, 4)[0], ours[:, 1::4, 1::4], atol=2e-3)


def test_lbp_depends_only_on_the_order_of_grey_levels(small):
    dim = small[:3] // 2
    close(LBP().transform(dim), LBP().transform(2 * dim + 1))
    assert len(set(lbp.uniform_bins())) == 59
    bright_right = np.tile(np.arange(9, dtype=np.uint8), (1, 9, 1))
    assert lbp.codes(bright_right, 1)[0, 4, 4] == 0b11000111


@pytest.mark.parametrize("start", ["nndsvd", "random"])
@pytest.mark.parametrize("accelerate", [False, True])
def test_nmf_lowers_the_divergence(small, start, accelerate):
    images = small[:60]
    settings = {"rank": 12, "start": start, "accelerate": accelerate}
    models = [NMF(iterations=rounds, **settings).fit(images) for rounds in (5, 30, 200)]
    divergences = [kl_div(images, model.rebuild(images)).sum() for model in models]
    assert divergences[0] > divergences[1] > divergences[2]
    assert (models[-1].parts_ > 0).all() and (models[-1].transform(images) > 0).all()
    close(models[-1].parts_.sum(axis=1), 1, rtol=1e-4)


def test_25_accelerated_rounds_fit_as_well_as_60_plain_ones(small):
    plain, accelerated = (
        kl_div(small[:100], model.fit(small[:100]).rebuild(small[:100])).sum()
        for model in (NMF(rank=30), NMF(rank=30, iterations=25, accelerate=True))
    )
    assert accelerated < plain


@pytest.mark.parametrize("accelerate", [False, True])
def test_nmf_sparsity_makes_codes_sparser(small, accelerate):
    def top_share(sparsity):
        codes = NMF(rank=12, sparsity=sparsity, accelerate=accelerate).fit_transform(small[:60])
        return (codes.max(axis=1) / codes.sum(axis=1)).mean()

    assert top_share(0.05) > 1.2 * top_share(0)


@pytest.mark.parametrize("loss", [squared_error, cross_entropy])
def test_the_gradient_matches_finite_differences(loss):
    rng = np.random.default_rng(0)
    X, weights = rng.normal(size=(7, 4)), rng.normal(size=5 * 5 + 6 * 3)
    targets = rng.random((7, 3)) if loss is squared_error else rng.integers(3, size=7)

    def error(w):
        return loss(w, X, targets, 5)[0]

    numeric = [
        (error(weights + h) - error(weights - h)) / 2e-6 for h in 1e-6 * np.eye(len(weights))
    ]
    close(loss(weights, X, targets, 5)[1], numeric, atol=1e-8)


def test_scg_solves_a_quadratic_within_two_restarts():
    scales = np.geomspace(1, 50, 8)
    _, errors = minimise(lambda w: (w @ (scales * w) / 2, scales * w), np.ones(8), 1e-6, 100)
    assert errors[-1] < 1e-6 and len(errors) <= 17 and (np.diff(errors) <= 0).all()


def test_the_network_stops_at_its_goal(points):
    errors = Network(goal=0.005).fit(*points[:2]).errors_
    assert errors[-1] < 0.005 <= errors[-2]


def crowd(people):
    """Five training points and one test point a person, scattered about their own centre."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(people, 30)) + rng.normal(0, 0.5, (6, people, 30))
    return X[1:].reshape(-1, 30), np.tile(np.arange(people), 5), X[0]


@pytest.mark.parametrize("people, loss", [(100, "squared"), (101, "entropy")])
def test_the_loss_can_follow_the_number_of_people(people, loss):
    X, y, probes = crowd(people)
    chosen, named = (Network(loss=name, epochs=10).fit(X, y) for name in ("by-people", loss))
    assert np.array_equal(chosen.respond(probes), named.respond(probes))
    assert any("cross-entropy" in note for note in chosen.notes_) == (loss == "entropy")
    assert not Network(epochs=10).fit(X, y).softmax_  # as in files saved without the setting


def test_cross_entropy_learns_many_people_in_few_epochs():
    X, y, probes = crowd(300)
    model = Network(loss="entropy").fit(X, y)
    assert len(model.errors_) < 30 and model.score(probes, np.arange(300)) > 0.97


def test_descent_copes_with_raw_pixels_and_gives_up_on_the_impossible(orl, small):
    X, train = small.reshape(400, -1), orl.number <= 5
    model = Network(loss="entropy").fit(X[train], orl.labels[train])
    assert model.score(X[~train], orl.labels[~train]) > 0.8
    stuck = Network(loss="entropy").fit(np.ones((20, 3)), np.arange(20) % 4)
    assert len(stuck.errors_) < 100 and "before it reached" in stuck.notes_[0]


def test_beta_runs_from_the_network_to_knn(points):
    X, y, probes = points
    for beta, member in ((0, Network(epochs=50)), (1, KNN(k=3))):
        fused = NetworkKNN(epochs=50, beta=beta).fit(X, y).predict(probes)
        assert np.array_equal(fused, member.fit(X, y).predict(probes))


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "minkowski", "cosine"])
def test_knn_votes_and_gives_a_tie_to_the_nearest(points, metric):
    X, y, probes = points
    options = {"manhattan": {"metric": "cityblock"}, "minkowski": {"metric": metric, "p": 3}}
    nearest = y[np.argsort(cdist(probes, X, **options.get(metric, {"metric": metric})))[:, :4]]
    expected = [max(row, key=row.count) for row in nearest.tolist()]
    assert KNN(k=4, metric=metric).fit(X, y).predict(probes).tolist() == expected


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "sigmoid"])
@pytest.mark.parametrize("people", [2, 12])
def test_svm_margins_match_libsvm(points, kernel, people):
    X, y, probes = points[0][: 5 * people], points[1][: 5 * people], points[2]
    centre, scale = X.mean(axis=0), np.sqrt(X.var(axis=0).mean())
    theirs = SVC(kernel=kernel, gamma="auto", coef0=1, decision_function_shape="ovo")
    expected = theirs.fit((X - centre) / scale, y).decision_function((probes - centre) / scale)
    model = SVM(kernel=kernel).fit(X, y)
    margins = model._duels(model._kernel(probes), np.arange(people))[:, *np.triu_indices(people, 1)]
    close(margins, -expected[:, None] if people == 2 else expected, atol=0.02, rtol=0.02)


def test_knn_svm_matches_an_svm_trained_on_the_shortlist_alone(points):
    X, y, probes = points
    scale, asked = np.sqrt(X.var(axis=0).mean()), 0
    outputs = (model := KNNSVM().fit(X, y)).outputs(probes)
    for probe, scores, distances in zip(probes, outputs.scores, cdist(probes, X)):
        shortlist, answer = np.unique(y[np.argsort(distances)[:5]]), model.classes_[scores.argmax()]
        if len(shortlist) == 1:
            assert answer == shortlist[0]
        elif np.ptp(np.floor(np.sort(scores)[-2:])):  # LIBSVM breaks a tie by label instead
            some, asked = np.isin(y, shortlist), asked + 1
            assert answer == SVC(kernel="linear").fit(X[some] / scale, y[some]).predict(
                [probe / scale]
            )
    assert asked > 100


@pytest.mark.parametrize("size, reach", [(1, 0), (2, 1), (3, 2), (4, 3)])
@pytest.mark.parametrize("grid", [(6, 5), (3, 1), (2, 4)])
def test_patch_vote_matches_a_loop_over_patches(grid, size, reach, monkeypatch):
    monkeypatch.setattr("facecore.classifiers.patch_vote.GROUP", 4)
    rng, y = np.random.default_rng(0), np.array([2, 0, 1, 2, 0, 2, 3, 3, 4, 4])
    train, probes = rng.random((10, *grid, 5)), rng.random((3, *grid, 5))
    centre, (height, width) = train.mean(axis=(0, 1, 2)), np.minimum(size, grid)
    places = list(np.ndindex(grid[0] - height + 1, grid[1] - width + 1))

    def patch(faces, r, c):
        return (faces - centre)[:, r : r + height, c : c + width].reshape(len(faces), -1)

    def match(r, c):
        near = [(i, j) for i, j in places if max(abs(i - r), abs(j - c)) <= reach]
        return 1 - np.min([cdist(patch(probes, r, c), patch(train, *p), "cosine") for p in near], 0)

    def best_of_each(alike):
        return np.stack([alike[..., y == person].max(axis=-1) for person in range(5)], axis=-1)

    matches = np.array([match(*place) for place in places])
    outputs = PatchVote(size=size, reach=reach).fit(train, y).outputs(probes)
    close(outputs.likeness, best_of_each(matches.mean(axis=0)), atol=1e-5)
    close(outputs.scores, softmax(best_of_each(matches) / 0.07, axis=2).mean(axis=0), atol=1e-5)


UNLEARNED = {part.kind: part() for part in SECTIONS["extractor"] if not part().learns}
UNLEARNED["gabor, pooled"] = gabor.Gabor(scales=3, orientations=5, stride=1, cell=3)
UNLEARNED["dct, large blocks"] = BlockDCT(block=14, coefficients=16, low=7)
UNLEARNED["wavelet, stretched"] = Wavelet(levels=1, resized=False, stretch=True)


@pytest.mark.parametrize("extractor", UNLEARNED.values(), ids=UNLEARNED)
@pytest.mark.parametrize("width, height", [(48, 48), (37, 45), (17, 16)])
def test_features_are_the_same_to_the_bit_in_any_batch(orl, extractor, width, height):
    """The runner computes a face once, in whichever batch comes first."""
    images = Preprocessing(size="fixed", width=width, height=height).transform(orl.images[:23])
    images[::2, :16] = 77  # on flat parts, features are nothing but rounding
    together = extractor.transform(images)
    for size in (1, 2, 7):
        apart = [extractor.transform(batch) for batch in batches(images, size)]
        assert np.array_equal(np.concatenate(apart), together)
    assert np.array_equal(extractor.transform(images[::-1])[::-1], together)
