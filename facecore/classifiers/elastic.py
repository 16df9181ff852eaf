"""Elastic matching: each part of a face may move a little to find its best match.

After Wiskott, Fellous, Krüger and von der Malsburg (1997). A face is a (rows, columns, depth) grid
of cells; a patch is a square of cells; a graph is the patches at a lattice of nodes.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from facecore.arrays import unit

STIFFNESS = 0.003
"""What a node's cosine loses for each squared cell that it moves."""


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
        covered = corners[:, None] + _pairs(self.offsets, self.offsets)
        squares = cells[..., covered[..., 0], covered[..., 1], :]
        return squares.reshape(*squares.shape[:-2], -1)

    def matches(self, probe: np.ndarray, graphs: np.ndarray) -> np.ndarray:
        """(nodes, versions, moves, n): the cosine, less the strain, wherever a node can go.

        probe: (versions, places, d) unit patches of a face and, if wanted, of its mirror image.
        graphs: (n, nodes, d) unit patches.
        """
        near = probe[np.arange(len(probe))[:, None], self.reached[:, None]]
        cosines = near.reshape(len(near), -1, near.shape[-1]) @ graphs.transpose(1, 2, 0)
        cosines = cosines.reshape(*near.shape[:-1], -1)
        cosines -= self.strain[:, None]
        return cosines

    def similarity(self, probe: np.ndarray, graphs: np.ndarray, keep: float = 0.8) -> np.ndarray:
        """(n,) each node takes its best match, and the best `keep` of the nodes are averaged."""
        best = np.sort(self.matches(probe, graphs).max(axis=(1, 2)), axis=0)
        return best[-max(round(keep * len(best)), 1) :].mean(axis=0)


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
