"""Non-negative matrix factorisation by Kullback-Leibler updates (Lee and Seung, 1999).

In V ≈ H W, V is the (n, pixels) data, H the (n, rank) codes and W the (rank, pixels) parts.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from facecore.arrays import TINY, flat
from facecore.exhibits import Case, Exhibit, Pictures
from facecore.extractors.base import Extractor
from facecore.parts import param
from facecore.resources import check_limits
from facecore.spectrum import decompose

FLOOR = np.float32(1e-9)  # a factor at 0 could never grow, and near 0 the processor crawls
MOMENTUM = 0.9


def nndsvd(data: np.ndarray, rank: int) -> tuple[np.ndarray, np.ndarray]:
    """The larger half, by sign, of each singular pair (Boutsidis and Gallopoulos, 2008)."""
    spectrum = decompose(data)
    rank = min(rank, len(spectrum.values))
    codes, parts = spectrum.coordinates[:, :rank], spectrum.directions(data, np.eye(rank))

    def mass(sign: int) -> np.ndarray:
        halves = np.maximum(sign * codes.T, 0), np.maximum(sign * parts, 0)
        return np.linalg.norm(halves[0], axis=1) * np.linalg.norm(halves[1], axis=1)

    signs = np.where(mass(1) >= mass(-1), 1, -1).astype(np.float32)
    codes, parts = np.maximum(codes * signs, 0), np.maximum(parts * signs[:, None], 0)
    return codes + 0.1 * codes.mean() + FLOOR, parts + 0.1 * parts.mean() + FLOOR


def ratio(data: np.ndarray, codes: np.ndarray, parts: np.ndarray) -> np.ndarray:
    """The data over its reconstruction: what both multiplicative updates are made of."""
    rebuilt = codes @ parts
    return np.divide(data, rebuilt, out=rebuilt)


def normalised(codes: np.ndarray, parts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The same product, with each part summing to 1."""
    sums = parts.sum(axis=1)
    return codes * sums, parts / sums[:, None]


def ahead(now: np.ndarray, before: np.ndarray) -> np.ndarray:
    """A factor carried on along its last step (Nesterov's momentum), but at most halved."""
    step = now - before
    step *= MOMENTUM
    step += now
    return np.maximum(step, now / 2, out=step)


class NMF(Extractor, kind="nmf", label="NMF"):
    """Writes each face as a sum of learned parts, none of them negative."""

    rank: int = param(80, "NMF parts", "How many parts are learned.", 2, 200)
    iterations: int = param(60, "NMF iterations", "Rounds of multiplicative updates.", 5, 500, 5)
    start: str = param(
        "nndsvd",
        "NMF start",
        "The paper starts at random; a start from the singular vectors needs fewer rounds.",
        choices={"nndsvd": "Singular vectors (NNDSVD)", "random": "Uniform random"},
    )
    sparsity: float = param(
        0.0, "NMF sparsity", "Above 0, each face leans on fewer parts.", 0.0, 0.1, 0.005
    )
    accelerate: bool = param(
        False,
        "Accelerate NMF",
        "Each round carries on the last one's step, so 25 fit about as well as 60 plain ones.",
    )
    random_state: int = 0

    @property
    def is_random(self) -> bool:
        return self.start == "random"

    def _learn(self, images: np.ndarray, y: Any) -> None:
        data = flat(images).astype(np.float32)
        check_limits(3 * data.nbytes + 12 * self.rank * data[0].nbytes)
        learn = self._accelerated_rounds if self.accelerate else self._plain_rounds
        self.parts_ = parts = learn(data, *normalised(*self._start(data)))
        self.inverse_ = np.linalg.pinv(parts.astype(np.float64) @ parts.T, 1e-7) @ parts
        if len(parts) < self.rank:
            self.notes_.append(f"The training images allow only {len(parts)} NMF parts.")

    def _start(self, data: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if self.start == "nndsvd":
            return nndsvd(data, self.rank)
        rng = np.random.default_rng(self.random_state)
        shapes = (len(data), self.rank), (self.rank, data.shape[1])
        codes, parts = (rng.random(shape, np.float32) + FLOOR for shape in shapes)
        return codes, parts

    def _plain_rounds(self, data: np.ndarray, codes: np.ndarray, parts: np.ndarray) -> np.ndarray:
        """The parts, after updating the codes and the parts in turn."""
        for _ in range(self.iterations):
            check_limits()
            codes = self._sparser(codes * (ratio(data, codes, parts) @ parts.T))
            parts *= codes.T @ ratio(data, codes, parts) / codes.sum(axis=0)[:, None]
            codes, parts = normalised(codes, np.maximum(parts, FLOOR, out=parts))
        return parts

    def _accelerated_rounds(
        self, data: np.ndarray, codes: np.ndarray, parts: np.ndarray
    ) -> np.ndarray:
        """The parts, after updating both factors from one ratio, taken a step ahead."""
        last_codes, last_parts = codes, parts
        for _ in range(self.iterations):
            check_limits()
            H, W = ahead(codes, last_codes), ahead(parts, last_parts)
            last_codes, last_parts = codes, parts
            misfit = ratio(data, H, W)
            codes = self._sparser(H * (misfit @ W.T))
            parts = np.multiply(W, H.T @ misfit, out=W)
            parts /= parts.sum(axis=1, keepdims=True) + TINY
            np.maximum(parts, FLOOR, out=parts)
        return parts

    def _sparser(self, codes: np.ndarray) -> np.ndarray:
        if self.sparsity:
            # As parts sum to 1, an L1 penalty would only rescale; a power favours large codes.
            sharper = codes ** (1 + self.sparsity)
            codes = sharper * (codes.sum(axis=1) / (sharper.sum(axis=1) + TINY))[:, None]
        return np.maximum(codes, FLOOR)

    def _extract(self, images: np.ndarray) -> np.ndarray:
        """Encode on the fixed parts. Starting from least squares saves most of the rounds."""
        data = flat(images).astype(np.float32)
        codes = (data @ self.inverse_.T).astype(np.float32)
        codes = np.maximum(codes, 0.05 * np.abs(codes).mean(axis=1, keepdims=True) + FLOOR)
        last = codes
        for _ in range(max(self.iterations // 6, 3)):
            H = ahead(codes, last) if self.accelerate else codes
            last = codes
            codes = self._sparser(H * (ratio(data, H, self.parts_) @ self.parts_.T))
        return codes

    def _batch_size(self, pixels: int) -> int:
        return 100

    def rebuild(self, images: np.ndarray) -> np.ndarray:
        """Each (h, w) matrix as its parts add it up."""
        return (self.transform(images) @ self.parts_).reshape(images.shape)

    def explain(self, case: Case) -> Iterator[Exhibit]:
        codes = self.transform(case.face[None])[0]
        used = np.argsort(-codes)[:16]
        yield Exhibit(
            "The parts",
            "Parts can only be added, never subtracted, so they tend to become patches rather than "
            "whole faces. These are the ones that this face uses most, with their shares.",
            r"V \approx HW \qquad H \leftarrow H \odot \frac{V}{HW} W^\top \qquad "
            r"W \leftarrow W \odot H^\top \frac{V}{HW}",
            Pictures(
                self.parts_[used].reshape(-1, *case.face.shape),
                [f"{share:.1%}" for share in codes[used] / codes.sum()],
            ),
        )
        yield Exhibit(
            "Rebuilt from the parts",
            f"The sum of all {len(codes)} parts, each times its weight.",
            r"\hat v = h\,W",
            Pictures([case.face, self.rebuild(case.face[None])[0]], ["Before", "Rebuilt"]),
        )
