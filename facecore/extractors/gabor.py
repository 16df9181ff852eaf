"""Gabor wavelets: waves under Gaussian windows, at several scales and orientations."""

from collections.abc import Iterator
from math import ceil
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from facecore.arrays import or_one, to_grey_levels
from facecore.errors import InputError
from facecore.exhibits import Case, Exhibit, Pictures, tile
from facecore.extractors.base import Extractor
from facecore.parts import param


def wave_numbers(scales: int) -> np.ndarray:
    return np.pi / 2 / np.sqrt(2) ** np.arange(scales)


def angles(orientations: int) -> np.ndarray:
    return np.pi * np.arange(orientations) / orientations


def taps(k: float, frequency: float) -> np.ndarray:
    """A 1-D wave under a Gaussian that has σ = π / k, is cut at 3σ, and sums to 1."""
    sigma = np.pi / k
    t = np.arange(-round(3 * sigma), round(3 * sigma) + 1)
    envelope = np.exp(-0.5 * (t / sigma) ** 2)
    return envelope / envelope.sum() * np.exp(1j * frequency * t)


def kernel(k: float, angle: float) -> np.ndarray:
    """The 2-D complex filter, less as much of its envelope as makes it blind to a flat image."""
    wave = np.outer(taps(k, k * np.sin(angle)), taps(k, k * np.cos(angle)))
    return wave - wave.sum().real * np.outer(taps(k, 0), taps(k, 0))


@cached(LRUCache(8 * 2**20, lambda matrix: matrix.nbytes + 500), lock=Lock())
def sliding(k: float, frequency: float, size: int, stride: int) -> np.ndarray:
    """The matrix that slides `taps` along an axis, every `stride` pixels, repeating the border."""
    weights = taps(k, frequency).astype(np.complex64)
    centres = np.arange((size - 1) % stride // 2, size, stride)
    pixels = np.clip(centres[:, None] + np.arange(len(weights)) - len(weights) // 2, 0, size - 1)
    matrix = np.zeros((len(centres), size), np.complex64)
    np.add.at(matrix, (np.arange(len(centres))[:, None], pixels), weights)
    return matrix


def responses(images: np.ndarray, scales: int, orientations: int, stride: int = 1) -> np.ndarray:
    """Complex responses, (scales * orientations, rows, n, columns), at every `stride`-th pixel.

    Each filter is separable, so it is two matrix products over the whole batch.
    """
    n, height, width = images.shape
    # The filters ignore the mean grey, so removing it only removes rounding noise.
    centred = images - images.mean(axis=(1, 2), keepdims=True, dtype=np.float32)
    lines = np.ascontiguousarray(centred.swapaxes(0, 1), np.float32).reshape(-1, width)

    def filtered(k: float, kx: float, ky: float) -> tuple[np.ndarray, float]:
        down, across = sliding(k, ky, height, stride), sliding(k, kx, width, stride)
        # The pixels are real, so treating the filter as pairs of reals halves the work.
        rows = (lines @ across.T.copy().view(np.float32)).view(np.complex64)
        gain = float((down[0].sum() * across[0].sum()).real)
        return (down @ rows.reshape(height, -1)).reshape(len(down), n, -1), gain

    maps = []
    for k in wave_numbers(scales):
        brightness, _ = filtered(k, 0, 0)
        for angle in angles(orientations):
            response, gain = filtered(k, k * np.cos(angle), k * np.sin(angle))
            response -= gain * brightness
            maps.append(response)
    return np.stack(maps)


def pooled(maps: np.ndarray, side: int) -> np.ndarray:
    """Average (filters, rows, n, columns) maps over square cells. Leftover edges are dropped."""
    rows, columns = maps.shape[1] // side * side, maps.shape[3] // side * side
    maps = sum(maps[:, i:rows:side] for i in range(side))  # type: ignore[assignment]
    return sum(maps[..., i:columns:side] for i in range(side)) / np.float32(side**2)  # type: ignore[return-value]


class Bank(Extractor):
    """The filter bank that the Gabor extractors share."""

    scales: int = param(7, "Scales", "Each is √2 coarser. Coarse ones help with pose.", 1, 8)
    orientations: int = param(6, "Orientations", "Directions, spread over half a turn.", 1, 12)
    stride: int = param(4, "Sampling step", "Responses are taken this many pixels apart.", 1, 8)
    cell: int = param(1, "Cell size", "Samples are averaged over squares of this side.", 1, 8)

    def _responses(self, images: np.ndarray) -> np.ndarray:
        if ceil(min(images.shape[1:]) / self.stride) < self.cell:
            raise InputError("The images are smaller than one Gabor cell. Enlarge them.")
        return responses(images, self.scales, self.orientations, self.stride)

    def _batch_size(self, pixels: int) -> int:
        samples = pixels * self.scales * self.orientations / self.stride**2
        return int(np.clip(300_000 / samples, 1, 64))

    def explain(self, case: Case) -> Iterator[Exhibit]:
        return _bank_exhibits(case.face, self.scales, self.orientations)


class Gabor(Bank, kind="gabor", label="Gabor"):
    """The strength of stripes and edges, by width and direction, all over the face."""

    even: bool = param(
        True, "Even out contrast", "Scales each cell down by its own strength, against shadows."
    )

    def _extract(self, images: np.ndarray) -> np.ndarray:
        amplitude = pooled(np.abs(self._responses(images)), self.cell)
        features = np.sqrt(amplitude)
        if self.even:
            lengths = np.sqrt(amplitude.sum(axis=0))
            # Adding the face's mean length keeps the noise in flat cells from being blown up.
            features /= lengths + lengths.mean(axis=(0, 2), keepdims=True) + np.float32(1e-6)
        return features.transpose(2, 1, 3, 0)


def _bank_exhibits(face: np.ndarray, scales: int, orientations: int) -> Iterator[Exhibit]:
    waves = wave_numbers(scales)
    side = len(taps(waves[-1], 0))
    kernels = np.array(
        [[_framed(kernel(k, a).real, side) for a in angles(orientations)] for k in waves]
    )
    yield Exhibit(
        "The Gabor kernels",
        "Each filter is a wave under a bell-shaped window, and answers to stripes and edges of "
        "its own width (down) and direction (across). These are the real parts.",
        r"\psi(z) = e^{-|z|^2 / 2\sigma^2}\,\big(e^{\,i\,k \cdot z} - c\big)"
        r"\qquad \sigma = \pi / |k|",
        Pictures([tile(kernels)], ["Scales by orientations"], large=True),
    )
    maps = np.abs(responses(face[None], scales, orientations))
    maps = maps.reshape(scales, orientations, *face.shape)
    # Fine filters answer weakly, and a few edges strongly: each scale gets its own white.
    white = or_one(np.quantile(maps, 0.98, axis=(1, 2, 3), keepdims=True))
    sheet = to_grey_levels(255 * np.sqrt(tile(maps / white)))
    yield Exhibit(
        "The responses",
        "How strongly each filter answers at each place. The amplitude changes slowly when the "
        "face shifts, and not at all when it is evenly brighter. "
        "Each row is brightened on its own.",
        r"A = |I * \psi|",
        Pictures([sheet], ["Amplitudes, scales by orientations"], large=True),
    )


def _framed(kernel: np.ndarray, side: int) -> np.ndarray:
    return np.pad(kernel / np.abs(kernel).max(), (side - len(kernel)) // 2)
