"""Principal component analysis: on pixels, the eigenfaces of Turk and Pentland (1991)."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from facecore.errors import InputError
from facecore.exhibits import Case, Curves, Dial, Exhibit, Pictures
from facecore.parts import param
from facecore.projections.base import LinearProjection, Projection
from facecore.projections.rebuilding import Space, like_face, principal_space
from facecore.spectrum import Decompose, reaching


def picking(kept: range) -> np.ndarray:
    """The (m, k) matrix that picks the kept components from the first m."""
    return np.eye(kept.stop, dtype=np.float32)[:, kept.start :]


class Principal(Projection):
    """The choice of principal components, which PCA, PCA + FLD and kernel PCA share."""

    keep: str = param(
        "energy",
        "Choose components",
        "By the share of the variance that they explain, or by their number.",
        choices={"energy": "By energy", "count": "By count"},
    )
    energy: float = param(
        0.9,
        "Energy kept",
        "The fewest components are kept whose eigenvalues reach this share of the total.",
        low=0.05,
        high=1.0,
        step=0.01,
        when=("keep", ("energy",)),
        percent=True,
    )
    components: int = param(
        50,
        "Components",
        "How many are kept, after any that are dropped.",
        low=1,
        high=2000,
        when=("keep", ("count",)),
        cap="images",
    )
    drop: int = param(
        0, "Top components dropped", "The first few often describe light, not people.", 0, 20
    )

    def _needs(self) -> tuple[int, float]:
        """How many leading components must be found, and what share of the energy."""
        return (self.drop + self.components, 0) if self.keep == "count" else (0, self.energy)

    def _select(self, values: np.ndarray, rest: float) -> range:
        """Which components are kept, given the leading eigenvalues and the sum of the rest."""
        count, energy = self._needs()
        wanted = count or reaching(values, energy, rest)
        last = min(wanted, len(values))
        if last <= self.drop:
            raise InputError(
                f"Dropping the top {self.drop} components leaves none of the {last} here. "
                "Drop fewer, keep more, or train on more images."
            )
        if last < wanted:
            self.notes_.append(
                f"The training images span only {last} components, so {last - self.drop} are "
                f"used, not {self.components}."
            )
        return range(self.drop, last)


class Eigenfaces(Principal, LinearProjection):
    """A linear projection that starts with PCA. `kept_` are the components that it goes on with."""

    def explain(self, case: Case) -> Iterator[Exhibit]:
        space = case.once(principal_space)
        if case.face.ndim == 2:
            yield _mean_face(space, case.face)
            yield _first_eigenfaces(space, case.face)
        yield _spectrum(space.variances)
        yield from super().explain(case)

    def explain_further(self, case: Case) -> Iterator[Exhibit]:
        if case.face.ndim == 2:
            yield _last_eigenfaces(case.once(principal_space), case.face)
        yield from super().explain_further(case)

    def _basis(self, case: Case) -> tuple[np.ndarray, range]:
        return case.once(principal_space).axes, self.kept_


class PCA(Eigenfaces, kind="pca", label="PCA"):
    """Keeps the directions in which the training faces vary most."""

    whiten: bool = param(
        False,
        "Whiten (Mahalanobis distance)",
        "Gives every component the same variance, so that Euclidean distance becomes Mahalanobis.",
    )
    centre: bool = param(
        True,
        "Centre the projections",
        "Subtracts the mean face before projecting. Euclidean distances are the same either way; "
        "the first paper's listing does not.",
    )

    def _learn(
        self, centred: np.ndarray, y: Any, decompose: Decompose
    ) -> tuple[np.ndarray, np.ndarray]:
        spectrum = decompose(centred, *self._needs())
        self.kept_ = self._select(spectrum.values, spectrum.rest)
        mixing = picking(self.kept_)
        if self.whiten:
            mixing /= np.sqrt(spectrum.values[: len(mixing), None] / max(len(centred) - 1, 1))
        axes = spectrum.directions(centred, mixing)
        coordinates = spectrum.coordinates[:, : len(mixing)] @ mixing
        if not self.centre:
            coordinates += axes @ self.mean_
            self.mean_ = np.zeros_like(self.mean_)
        return axes, coordinates


def _spectrum(variances: np.ndarray) -> Exhibit:
    numbers = np.arange(1, len(variances) + 1)
    return Exhibit(
        "The eigenvalue spectrum",
        "An eigenvalue is the variance along its component. They fall quickly: the first "
        f"{reaching(variances, 0.9)} hold 90% of the total.",
        r"\text{energy}(k) = \sum_{i \le k} \lambda_i \Big/ \sum_i \lambda_i",
        Curves(numbers, {"Eigenvalue": variances}, "Component", "Variance", log_y=True),
    )


def _mean_face(space: Space, face: np.ndarray) -> Exhibit:
    mean = space.mean.reshape(face.shape)
    return Exhibit(
        "The mean face",
        "The average of the training faces. PCA describes every face by how it differs from this.",
        r"\mu = \frac1n \sum_i x_i",
        Pictures([like_face(mean, face), face, face - mean], ["Mean", "This face", "Difference"]),
    )


def _first_eigenfaces(space: Space, face: np.ndarray) -> Exhibit:
    def first(count: int) -> Pictures:
        return _numbered(space, face, range(count))

    rank = len(space.axes)
    return Exhibit(
        "The first eigenfaces",
        "The directions in which the training faces vary most. The first describe light and hair; "
        "later ones, finer detail. Mid-grey is about zero.",
        r"X X^\top v_i = \lambda_i v_i \qquad u_i = X^\top v_i \big/ \sqrt{\lambda_i}",
        Dial("Eigenfaces shown", min(rank, 100), min(rank, 25), first),
    )


def _last_eigenfaces(space: Space, face: np.ndarray) -> Exhibit:
    rank = len(space.axes)
    return Exhibit(
        "The last eigenfaces",
        "The directions of least variance are mostly noise, so little is lost by leaving them out.",
        "",
        _numbered(space, face, range(max(rank - 8, 0), rank)),
    )


def _numbered(space: Space, face: np.ndarray, which: range) -> Pictures:
    return Pictures(space.axes[which].reshape(-1, *face.shape), [f"No. {i + 1}" for i in which])
