"""A large eigenproblem is solved only as far as is needed, and must give what the whole does."""

import numpy as np
import pytest

from facecore import spectrum
from facecore.projections import PCA
from facecore.spectrum import eigenpairs, reaching

SIZE = 1536


def matrix_with(values):
    """A dense symmetric matrix that has those eigenvalues, and zeros for the others."""
    waves = np.pi * np.outer(np.arange(SIZE) + 0.5, np.arange(len(values)) + 0.5) / SIZE
    axes = (np.cos(waves) * np.sqrt(2 / SIZE)).astype(np.float32)
    return axes * np.float32(values) @ axes.T


@pytest.mark.parametrize(
    ("values", "found"),
    [
        (1 / np.arange(1, 601) ** 1.3, 128),
        (np.repeat(1 / np.arange(1, 301) ** 1.5, 2), 128),  # each comes twice
        (np.array([5.0, 3, 2]), 3),
        (np.linspace(2, 1, 300), 300),  # the first few hold too little
    ],
)
def test_the_energy_rule_counts_the_eigenvalues_that_were_not_found(values, found):
    product = matrix_with(values)
    leading, vectors, rest = eigenpairs(product, energy=0.9)
    assert len(leading) == found and leading == pytest.approx(values[:found], rel=1e-3)
    assert reaching(leading, 0.9, rest) == reaching(values, 0.9)
    assert np.allclose(product @ vectors, vectors * leading, atol=1e-5)


def test_pca_of_a_large_set_keeps_the_components_of_the_whole_spectrum(monkeypatch):
    rng = np.random.default_rng(0)
    X = (rng.normal(size=(SIZE, SIZE)) / np.arange(1, SIZE + 1) ** 0.7).astype(np.float32)
    asked, solve = [], spectrum.solve
    monkeypatch.setattr(spectrum, "solve", lambda *args: asked.append(args[1:]) or solve(*args))
    few, whole = PCA().fit_transform(X), PCA(energy=1.0).fit_transform(X)
    assert asked == [(32,), (128,), ()]
    assert few.shape[1] == reaching(whole.var(axis=0), 0.9)
    assert np.allclose(np.abs(few), np.abs(whole[:, : few.shape[1]]), atol=5e-3)


def test_a_large_set_of_identical_images_has_one_empty_axis():
    assert not PCA().fit_transform(np.ones((SIZE, SIZE), np.float32)).any()


def test_many_equal_eigenvalues_are_all_found():
    points = PCA(keep="count", components=50).fit_transform(255 * np.eye(1600, dtype=np.float32))
    assert np.allclose(np.linalg.norm(points, axis=0), np.full(50, 255), rtol=1e-3)


def test_copies_of_a_few_faces_give_the_same_axes_each_time(orl):
    X = np.tile(orl.images[[0, 10], ::2, ::2], (800, 1, 1))
    first, *others = (PCA(keep="count", components=50).fit_transform(X) for _ in range(3))
    assert first.shape[1] == 1 and all(np.array_equal(first, other) for other in others)
