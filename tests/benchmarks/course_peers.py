"""The recipes of `subspaces`, `kernel-pca`, `kernel-lda` and `random-lda` in scikit-learn.

Each is at its quickest: float32, and one Gram matrix wherever that serves.
"""

import numpy as np
from sklearn.decomposition import PCA, KernelPCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics.pairwise import cosine_similarity, euclidean_distances
from sklearn.neighbors import KNeighborsClassifier


def subspaces(train, labels, test):
    people, errors = np.unique(labels), []
    fits = [PCA(np.sum(labels == p) - 1, svd_solver="full").fit(train[labels == p]) for p in people]
    to_means = euclidean_distances(test, [pca.mean_ for pca in fits], squared=True)
    for pca, distances in zip(fits, to_means.T):
        errors.append(distances - (pca.transform(test) ** 2).sum(axis=1))
    return people[np.argmin(errors, axis=0)]


def _kernel_components(train, test, count):
    distances = euclidean_distances(train, squared=True)
    gamma = 1 / (4 * np.median(distances[np.triu_indices(len(train), 1)]))
    pca = KernelPCA(count, kernel="precomputed", eigen_solver="dense")
    known = pca.fit_transform(np.exp(-gamma * distances))
    return known, pca.transform(np.exp(-gamma * euclidean_distances(test, train, squared=True)))


def kernel_pca(train, labels, test):
    known, asked = _kernel_components(train, test, 71)
    return KNeighborsClassifier(1).fit(known, labels).predict(asked)


def kernel_lda(train, labels, test):
    known, asked = _kernel_components(train, test, len(train) - 1)
    lda = LinearDiscriminantAnalysis(solver="eigen", shrinkage=0.5).fit(known, labels)
    mean = lda.transform(known).mean(axis=0)
    alike = cosine_similarity(lda.transform(asked) - mean, lda.transform(known) - mean)
    return labels[alike.argmax(axis=1)]


def random_lda(train, labels, test):
    pca = KernelPCA(len(train) - 1, kernel="linear", eigen_solver="dense")  # quicker than PCA's SVD
    known, asked = pca.fit_transform(train), pca.transform(test)
    random, alike = np.random.default_rng(0), 0
    for _ in range(20):
        seen = np.r_[:25, 25 + random.choice(known.shape[1] - 25, 50, replace=False)]
        lda = LinearDiscriminantAnalysis().fit(known[:, seen], labels)
        alike += cosine_similarity(lda.transform(asked[:, seen]), lda.transform(known[:, seen]))
    return labels[alike.argmax(axis=1)]


class Peer:
    """One of those functions as an estimator of images."""

    def __init__(self, recipe):
        self.recipe = recipe

    def fit(self, images, labels):
        self.train, self.labels = _rows(images), labels
        return self

    def predict(self, images):
        return self.recipe(self.train, self.labels, _rows(images))


def _rows(images):
    return images.reshape(len(images), -1).astype(np.float32)


SAME_RECIPE = {
    "scikit-learn PCA for each person": Peer(subspaces),
    "scikit-learn KernelPCA + 1-NN": Peer(kernel_pca),
    "scikit-learn KernelPCA + LDA + 1-NN": Peer(kernel_lda),
    "scikit-learn PCA + 20 LDAs": Peer(random_lda),
}
