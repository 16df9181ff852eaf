"""Principal component analysis: on pixels, the eigenfaces of Turk and Pentland (1991)."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from facecore.arrays import flat, to_grey_levels
from facecore.errors import InputError
from facecore.exhibits import Case, Curves, Dial, Exhibit, Pictures
from facecore.parts import param
from facecore.projections.base import LinearProjection
from facecore.spectrum import Decompose, decompose, reaching


class Principal(LinearProjection):
    """The choice of principal components, which PCA and PCA + FLD share."""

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

    def _select(self, values: np.ndarray) -> np.ndarray:
        """The (m, k) matrix that picks the kept components from the first m."""
        by_count = self.keep == "count"
        wanted = self.drop + self.components if by_count else reaching(values, self.energy)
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
        return np.eye(last, dtype=np.float32)[:, self.drop :]

    def explain(self, case: Case) -> Iterator[Exhibit]:
        yield from _spectrum(case)
        yield from super().explain(case)


class PCA(Principal, kind="pca", label="PCA"):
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
        spectrum = decompose(centred)
        mixing = self._select(spectrum.values)
        if self.whiten:
            mixing /= np.sqrt(spectrum.values[: len(mixing), None] / max(len(centred) - 1, 1))
        axes = spectrum.directions(centred, mixing)
        coordinates = spectrum.coordinates[:, : len(mixing)] @ mixing
        if not self.centre:
            coordinates += axes @ self.mean_
            self.mean_ = np.zeros_like(self.mean_)
        return axes, coordinates


def _spectrum(case: Case) -> Iterator[Exhibit]:
    mean = flat(case.train).mean(axis=0, dtype=np.float32)
    centred = flat(case.train) - mean
    spectrum = decompose(centred)
    rank = len(spectrum.values)
    if case.face.ndim == 2:
        axes = spectrum.directions(centred, np.eye(rank)).reshape(rank, *case.face.shape)
        yield from _eigenfaces(mean.reshape(case.face.shape), axes, case)
    yield Exhibit(
        "The eigenvalue spectrum",
        "An eigenvalue is the variance along its component. They fall quickly: the first "
        f"{reaching(spectrum.values, 0.9)} of {rank} hold 90% of the total.",
        r"\text{energy}(k) = \sum_{i \le k} \lambda_i \Big/ \sum_i \lambda_i",
        Curves(
            np.arange(1, rank + 1),
            {"Eigenvalue": spectrum.values / len(centred)},
            "Component",
            "Variance",
            log_y=True,
        ),
    )


def _eigenfaces(mean: np.ndarray, axes: np.ndarray, case: Case) -> Iterator[Exhibit]:
    rank, face = len(axes), case.face
    weights = np.tensordot(axes, face - mean)

    def shown(array: np.ndarray) -> np.ndarray:
        return to_grey_levels(array) if face.dtype == np.uint8 else array

    def numbered(which: range) -> Pictures:
        return Pictures(axes[which], [f"No. {i + 1}" for i in which])

    def rebuilt(counts: list[int]) -> Pictures:
        images = [shown(mean + np.tensordot(weights[:k], axes[:k], 1)) for k in counts]
        return Pictures([*images, face], [*(f"From {k}" for k in counts), "Original"])

    yield Exhibit(
        "The mean face",
        "The average of the training faces. PCA describes every face by how it differs from this.",
        r"\mu = \frac1n \sum_i x_i",
        Pictures([shown(mean), face, face - mean], ["Mean", "This face", "Difference"]),
    )
    yield Exhibit(
        "The first eigenfaces",
        "The directions in which the training faces vary most. The first describe light and hair; "
        "later ones, finer detail. Mid-grey is about zero.",
        r"X X^\top v_i = \lambda_i v_i \qquad u_i = X^\top v_i \big/ \sqrt{\lambda_i}",
        Dial("Eigenfaces shown", min(rank, 100), min(rank, 25), lambda k: numbered(range(k))),
    )
    yield Exhibit(
        "The last eigenfaces",
        "The directions of least variance are mostly noise, so little is lost by leaving them out.",
        "",
        numbered(range(max(rank - 8, 0), rank)),
    )
    yield Exhibit(
        "Rebuilding the face",
        "The mean, plus a weighted sum of eigenfaces. A training face comes back exactly from all "
        "of them; a test face never quite does.",
        r"\hat x = \mu + \sum_{i \le k} \big(u_i^\top (x - \mu)\big)\, u_i",
        Dial("Components used", rank, min(rank, 30), lambda k: rebuilt([k])),
    )
    sizes = np.unique(np.ceil(rank * np.linspace(0.07, 1, 9) ** 2)).astype(int).tolist()
    yield Exhibit(
        "The same, as a strip",
        "The outline comes first, and what makes the person recognisable comes later.",
        "",
        Dial("Numbers of components", rank, sizes, rebuilt),
    )
