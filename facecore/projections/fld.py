"""PCA, then Fisher's linear discriminant: the Fisherfaces of Belhumeur and others (1997)."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.linalg import eigh

from facecore.errors import InputError
from facecore.exhibits import Case, Exhibit, Pictures
from facecore.parts import param
from facecore.projections.pca import Eigenfaces, picking
from facecore.projections.scatter import person_means
from facecore.spectrum import Decompose


def fisher_axes(points: np.ndarray, person: np.ndarray) -> np.ndarray:
    """(d, at most people - 1) axes for centred points, best first. They whiten S_W."""
    points = points.astype(np.float64)
    means = person_means(points, person)[person]
    spread = points - means
    within, between = spread.T @ spread, means.T @ means
    # Duplicate images make the within-person scatter singular.
    within += np.eye(len(within)) * max(1e-7 * np.trace(within + between) / len(within), 1e-9)
    _, vectors = eigh(between, within / len(points), check_finite=False)
    return vectors[:, ::-1][:, : person.max()]


def spare_images(person: np.ndarray) -> int:
    """Images minus people: in more dimensions than this, S_W is singular."""
    room = len(person) - person.max() - 1
    if room < 1 or person.max() < 1:
        raise InputError(
            "FLD learns how one person's images differ, so it needs two or more people and at "
            "least two training images of a person. Train on more, or choose PCA or "
            "regularised LDA."
        )
    return int(room)


class FLD(Eigenfaces, kind="fld", label="PCA + FLD (LDA)"):
    """After PCA, keeps the directions that part people most, and one person's images least."""

    axes: int | None = param(
        None, "Discriminant axes", "There are at most people minus 1.", 1, 2000, cap="people"
    )
    scaling: str = param(
        "whiten",
        "Axis lengths",
        "Whitening makes one person's images spread equally along every axis.",
        choices={"whiten": "Whiten the within-person scatter", "unit": "Unit length"},
    )

    def _learn(
        self, centred: np.ndarray, y: Any, decompose: Decompose
    ) -> tuple[np.ndarray, np.ndarray]:
        _, person = np.unique(y, return_inverse=True)
        room, spectrum = spare_images(person), decompose(centred, *self._needs())
        kept = self._select(spectrum.values, spectrum.rest)
        if len(kept) > room:
            self.notes_.append(
                f"FLD can take at most {room} components here (training images minus people), so "
                "PCA keeps that many."
            )
        self.kept_ = kept[:room]
        picked = picking(kept)[:, :room]
        points = spectrum.coordinates[:, : len(picked)]
        fisher = fisher_axes(points @ picked, person)[:, : self.axes]
        if self.axes and self.axes > fisher.shape[1]:
            self.notes_.append(f"There are only {fisher.shape[1]} discriminant axes here.")
        if self.scaling == "unit":
            fisher = fisher / np.linalg.norm(fisher, axis=0)
        mixing = (picked @ fisher).astype(np.float32)
        return spectrum.directions(centred, mixing), points @ mixing

    def explain(self, case: Case) -> Iterator[Exhibit]:
        *principal, cloud = super().explain(case)
        yield from principal
        if case.face.ndim == 2:
            first = self.components_[:16].reshape(-1, *case.face.shape)
            yield Exhibit(
                "The Fisherfaces",
                "The directions along which people lie far apart while each person's own images "
                "lie close. They look less like faces than eigenfaces do, since they ignore "
                "whatever changes within one person.",
                r"w = \arg\max_w \frac{w^\top S_B\, w}{w^\top S_W\, w}"
                r"\quad\Leftrightarrow\quad S_B\, w = \lambda\, S_W\, w",
                Pictures(first, [f"No. {i + 1}" for i in range(len(first))]),
            )
        yield cloud
