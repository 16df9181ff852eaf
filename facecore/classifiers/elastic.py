"""Elastic matching: each part of a face may move a little to find its best match.

After Wiskott, Fellous, Krüger and von der Malsburg (1997). A face is a (rows, columns, depth) grid
of cells; a patch is a square of cells; a graph is the patches at a lattice of nodes.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Self

import cv2
import numpy as np

from facecore.arrays import batches, resize, unit
from facecore.classifiers.base import Classifier
from facecore.errors import InputError
from facecore.exhibits import Case, Exhibit, Pictures
from facecore.parts import param
from facecore.resources import check_limits

BATCH, GROUP = 16, 512
"""The most test faces and graphs that are matched at a time, which keeps the work in the cache."""
STIFFNESS = 0.003
"""What a node's cosine loses for each squared cell that it moves."""
GOOD_MATCH = 0.55
"""Pictures mark a node as matched above this. Strangers' nodes mostly stay below it."""


class Lattice:
    """Nine rows of five nodes on a grid of cells, each of which may move `reach` cells.

    The columns keep to the middle: nearer the edge they would see the wall, which strangers share.
    """

    def __init__(self, grid: tuple[int, ...], reach: int = 4) -> None:
        self.grid, side = grid, min(grid)
        self.offsets = np.arange(np.clip(side // 4, 1, 4)) * max(side // 16, 1)
        height, width = np.subtract(grid, self.offsets[-1])
        self.rows = np.unique(np.rint(np.linspace(0.065, 0.935, 9) * (height - 1)).astype(int))
        self.columns = np.unique(np.rint(np.linspace(0.24, 0.8, 5) * (width - 1)).astype(int))
        nodes = _pairs(self.rows, self.columns)
        moves = _pairs(np.arange(-reach, reach + 1), np.arange(-reach, reach + 1))
        moves = moves[np.hypot(*moves.T) <= reach + 0.5]
        reached = np.clip(nodes[:, None] + moves, 0, (height - 1, width - 1))
        self.places, index = np.unique(reached.reshape(-1, 2), axis=0, return_inverse=True)
        self.nodes, self.reached = nodes, index.reshape(len(nodes), len(moves))
        self.strain = (STIFFNESS * (moves**2).sum(axis=1)).astype(np.float32)

    def patches(self, cells: np.ndarray, corners: np.ndarray) -> np.ndarray:
        """(..., len(corners), d): the patches that start at those (row, column) pairs."""
        width = self.grid[1]
        square = np.add.outer(self.offsets * width, self.offsets).ravel()
        covered = np.add.outer(corners[:, 0] * width + corners[:, 1], square)
        squares = cells.reshape(*cells.shape[:-3], -1, cells.shape[-1]).take(covered, axis=-2)
        return squares.reshape(*squares.shape[:-2], -1)

    def matches(self, probes: np.ndarray, graphs: np.ndarray) -> Iterator[np.ndarray]:
        """For each node, (faces, versions, moves, n): its cosine, less the strain, where it can go.

        probes: (faces, versions, places, d) unit patches of each face, and perhaps of its mirror.
        graphs: (n, nodes, d) unit patches.
        """
        for node, reached in enumerate(self.reached):
            near = probes.take(reached, axis=2)
            cosines = near.reshape(-1, near.shape[-1]) @ graphs[:, node].T
            cosines = cosines.reshape(*near.shape[:-1], -1)
            cosines -= self.strain[:, None]
            yield cosines

    def similarity(self, probes: np.ndarray, graphs: np.ndarray, keep: float = 0.8) -> np.ndarray:
        """(faces, n): each node takes its best match, and the best `keep` of them are averaged."""
        best = np.stack([node.max(axis=(1, 2)) for node in self.matches(probes, graphs)], axis=-1)
        return np.sort(best)[..., -max(round(keep * len(self.nodes)), 1) :].mean(axis=-1)


def _pairs(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return np.stack(np.meshgrid(rows, columns, indexing="ij"), axis=-1).reshape(-1, 2)


@dataclass(frozen=True)
class Whitening:
    """Principal axes of the patches, scaled so that one person's patches vary alike along each."""

    mean: np.ndarray
    axes: np.ndarray

    @classmethod
    def learn(cls, people: Iterable[np.ndarray], dimensions: int = 128) -> Self:
        """`people` gives each person's (images, nodes, d) patches."""
        scatter, means = np.zeros((), np.float32), []
        for own in people:
            means.append(own.mean(axis=0))
            deviations = (own - means[-1]).reshape(-1, own.shape[-1])
            scatter = scatter + deviations.T @ deviations / len(deviations)
        within, centres = scatter / len(means), np.concatenate(means)
        total = within + np.cov(centres.T, bias=True, dtype=np.float32)
        principal = np.linalg.eigh(total)[1][:, -dimensions:]
        variances, turn = np.linalg.eigh(principal.T @ within @ principal)
        # Axes along which these people happened not to vary must not be trusted without limit.
        ridge = 0.1 * variances.mean() + 1e-9
        return cls(centres.mean(axis=0), principal @ turn / np.sqrt(variances + ridge))

    def __call__(self, patches: np.ndarray) -> np.ndarray:
        """(..., dimensions), of unit length, so that a dot product is a cosine."""
        flat = (patches - self.mean).reshape(-1, len(self.mean)) @ self.axes
        return unit(flat).reshape(*patches.shape[:-1], -1)


class Elastic(Classifier, kind="elastic", label="Elastic matching"):
    """Each part of a training face finds its best match near its place. The worst are left out."""

    likeness_label = "the mean cosine of the best nodes"

    reach: int = param(4, "Reach", "How many cells from its place a node may match.", 0, 6)
    keep: float = param(
        0.8,
        "Nodes that count",
        "The best are averaged. Fewer forgive more of a hidden or changed face.",
        low=0.1,
        high=1.0,
        step=0.05,
        percent=True,
    )
    dimensions: int = param(128, "Patch length", "The principal components of a patch.", 8, 256)

    def _enrol(self, X: np.ndarray) -> None:
        if len(self.layout_) == 1:
            self.notes_.append(
                "These features form no grid, so the whole face is one node, and nothing moves. "
                "Use Gabor jets, or other features without a projection."
            )
        grid = self.layout_[:2] if len(self.layout_) > 1 else (1, 1)
        self.lattice_ = Lattice(grid, self.reach)
        length = self._at_nodes(X[:1]).shape[-1]
        check_limits(24 * length**2 + 8 * length * len(self.lattice_.places))
        people = np.split(X, self.starts_[1:])
        self.whitening_ = Whitening.learn(map(self._at_nodes, people), self.dimensions)
        self.graphs_ = np.concatenate([self.whitening_(self._at_nodes(own)) for own in people])

    def _at_nodes(self, X: np.ndarray) -> np.ndarray:
        check_limits()
        return self.lattice_.patches(
            X.reshape(len(X), *self.lattice_.grid, -1), self.lattice_.nodes
        )

    def _probe(self, face: np.ndarray) -> np.ndarray:
        check_limits()
        cells = face.reshape(1, *self.lattice_.grid, -1)
        return self.whitening_(self.lattice_.patches(cells, self.lattice_.places))

    def _compare(self, X: np.ndarray) -> np.ndarray:
        probes = np.stack([self._probe(face) for face in X])
        groups = batches(self.graphs_, GROUP)
        return np.hstack([self.lattice_.similarity(probes, group, self.keep) for group in groups])

    def _batch_size(self) -> int:
        bytes_a_probe = 4 * len(self.lattice_.places) * self.dimensions
        return int(np.clip(8e6 / bytes_a_probe, 1, BATCH))

    def _rank(self, X: np.ndarray, alike: np.ndarray) -> np.ndarray:
        return self._best_of_each(alike)[0]

    def fit(self, X: np.ndarray, y: Any) -> Self:
        if np.ndim(X) < 3:
            raise InputError(
                "Elastic matching needs each face's grid of cells, which a scikit-learn Pipeline "
                "flattens. Use the whole estimator that `build()` gives."
            )
        return super().fit(X, y)

    def show_score(self, score: float, referred: bool = False) -> str:
        return ""

    def _explain_ranking(self, face: np.ndarray, case: Case) -> Iterator[Exhibit]:
        alike, images, captions = self._compare(face)[0], [], []
        probe = self._probe(face)
        by_likeness = np.argsort(-alike, kind="stable")
        _, firsts = np.unique(self.person_[by_likeness], return_index=True)
        for row in by_likeness[np.sort(firsts)[:2]]:
            known, name = case.images[self.order_[row]], self.classes_[self.person_[row]]
            images += matched_parts(self.lattice_, probe, self.graphs_[row], case.image, known)
            captions += [f"This face, against {name}", f"{name}\n{alike[row]:.3f}"]
        yield Exhibit(
            "Which parts matched",
            "The two likeliest people. Each node of their lattice moves to where this face is most "
            "like it, and pays a little for the distance. Blue discs matched well; orange rings "
            "did not. The patches are first whitened, which shrinks whatever differs between one "
            "person's training faces.",
            r"s = \operatorname*{mean}_{\text{best } n} \, \max_{|d| \le r} "
            r"\big(\cos(W p_{n + d},\, W g_n) - \lambda |d|^2\big)",
            Pictures(images, captions),
        )


def matched_parts(
    lattice: Lattice, probe: np.ndarray, graph: np.ndarray, face: np.ndarray, known: np.ndarray
) -> list[np.ndarray]:
    """Two RGB pictures: the face with the lattice where it matched, and the known face with it.

    `probe` is the face's (versions, places, d) patches, and `graph` the known face's (nodes, d).
    """
    matches = np.stack([m.max(axis=1).ravel() for m in lattice.matches(probe[None], graph[None])])
    moved = lattice.places[lattice.reached[np.arange(len(matches)), matches.argmax(axis=1)]]
    good = matches.max(axis=1) > GOOD_MATCH
    return [_drawn(lattice, face, moved, good), _drawn(lattice, known, lattice.nodes, good)]


def _drawn(lattice: Lattice, face: np.ndarray, corners: np.ndarray, good: np.ndarray) -> np.ndarray:
    shape = np.rint(np.multiply(face.shape, 336 / max(face.shape))).astype(int)
    picture = cv2.cvtColor(resize(face, shape[1], shape[0]), cv2.COLOR_GRAY2RGB)
    centres = (corners + (lattice.offsets[-1] + 1) / 2) * shape / lattice.grid
    points = np.rint(centres[:, ::-1]).astype(np.int32)
    mesh = points.reshape(len(lattice.rows), len(lattice.columns), 2)
    lines = [line.copy() for line in (*mesh, *mesh.swapaxes(0, 1))]
    cv2.polylines(picture, lines, False, (235, 235, 235), 1, cv2.LINE_AA)
    for point in points[good].tolist():
        cv2.circle(picture, point, 6, (40, 150, 255), cv2.FILLED, cv2.LINE_AA)
    for point in points[~good].tolist():
        cv2.circle(picture, point, 5, (255, 140, 0), 2, cv2.LINE_AA)
    return picture
