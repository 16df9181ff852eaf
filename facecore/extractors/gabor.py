"""Gabor wavelets: waves under Gaussian windows, at several scales and orientations.

`kernel` is the formula, and `responses` is the image filtered by it. A wave under a Gaussian is
the product of one that runs down and one that runs across, so the filtering takes two matrix
products. `filters` and `respond` arrange those, and a first reading can skip them.
"""

from collections.abc import Iterator
from functools import reduce
from math import ceil
from threading import Lock
from typing import NamedTuple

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


def sampled(size: int, stride: int) -> np.ndarray:
    """Every `stride`-th pixel of an axis, with equal margins."""
    return np.arange((size - 1) % stride // 2, size, stride)


def sliding(k: float, frequency: float, size: int, stride: int) -> np.ndarray:
    """The matrix that slides `taps` along an axis, every `stride` pixels, repeating the border."""
    weights = taps(k, frequency)
    centres = sampled(size, stride)
    pixels = np.clip(centres[:, None] + np.arange(len(weights)) - len(weights) // 2, 0, size - 1)
    matrix = np.zeros((len(centres), size), np.complex64)
    np.add.at(matrix, (np.arange(len(centres))[:, None], pixels), weights.astype(np.complex64))
    return matrix


class Filters(NamedTuple):
    """One scale's filters from 0 to 90 degrees, each as `down @ image @ across`.

    Pixels are real, so the waves are kept as real cosines and sines, which halves the work.
    """

    down: np.ndarray  # (., height): the envelope alone, then each further angle's cosine and sine
    across: np.ndarray  # (angles, width, 2 * columns): cosine and sine in turn
    blur: np.ndarray  # (width, columns): the envelope alone
    flat: np.ndarray  # (angles, 1, 1): each wave's response to an image of ones

    def nbytes(self) -> int:
        return sum(matrix.nbytes + 200 for matrix in self)  # 200 for an array's own header


@cached(LRUCache(16 * 2**20, Filters.nbytes), lock=Lock())
def filters(k: float, orientations: int, height: int, width: int, stride: int) -> Filters:
    upto_90 = angles(orientations)[: orientations // 2 + 1]
    down = np.stack([sliding(k, k * np.sin(angle), height, stride) for angle in upto_90])
    across = np.stack([sliding(k, k * np.cos(angle), width, stride) for angle in upto_90])
    lines = [down[0].real]  # the sine of 0 degrees is zero
    for wave in down[1:]:
        lines += [wave.real, wave.imag]
    return Filters(
        down=np.vstack(lines),
        across=across.swapaxes(1, 2).copy().view(np.float32),
        blur=sliding(k, 0, width, stride).real.T.copy(),
        flat=(down[:, 0].sum(axis=1) * across[:, 0].sum(axis=1)).real[:, None, None],
    )


def respond(centred: np.ndarray, bank: Filters, maps: np.ndarray) -> None:
    """Fill (n, orientations, rows, columns) maps with one scale's responses to (n, h, w) images.

    Each is (cos + i sin) @ image @ across, less an offset: the formula's c times the blurred image.
    `view` reads each pair of a cosine's and a sine's columns as one complex column.
    """
    n, orientations, rows, _ = maps.shape
    count = len(bank.across)  # of the angles from 0 to 90 degrees
    lines = bank.down @ centred
    level = lines[:, :rows]  # at 0 degrees, no wave runs down
    slanted = lines[:, rows:].reshape(n, count - 1, 2 * rows, centred.shape[2])
    offsets = bank.flat * (level @ bank.blur)[:, None].astype(np.complex64)
    np.subtract((level @ bank.across[0]).view(np.complex64), offsets[:, 0], out=maps[:, 0])

    both = (slanted @ bank.across[1:]).view(np.complex64)
    cosine, sine = both[:, :, :rows] - offsets[:, 1:], both[:, :, rows:] * 1j
    np.add(cosine, sine, out=maps[:, 1:count])
    # The wave at 180 - θ degrees is that at θ, with the conjugate wave across.
    pairs = orientations - count
    mirrored = maps[:, count:][:, ::-1]
    np.conj(cosine[:, :pairs] - sine[:, :pairs], out=mirrored)


def responses(images: np.ndarray, scales: int, orientations: int, stride: int = 1) -> np.ndarray:
    """Complex responses, (n, scales * orientations, rows, columns), at every `stride`-th pixel.

    Each face has matrix products of its own, since one over a whole batch rounds by its size.
    """
    n, height, width = images.shape
    # The filters ignore the mean grey, so removing it only removes rounding noise.
    centred = images.astype(np.float32, order="C")
    centred -= centred.mean(axis=(1, 2), keepdims=True)
    grid = len(sampled(height, stride)), len(sampled(width, stride))
    maps = np.empty((n, scales, orientations, *grid), np.complex64)
    for scale, k in enumerate(wave_numbers(scales)):
        respond(centred, filters(k, orientations, height, width, stride), maps[:, scale])
    return maps.reshape(n, -1, *grid)


def pooled(maps: np.ndarray, side: int) -> np.ndarray:
    """Average (..., rows, columns) maps over square cells. Leftover edges are dropped."""
    if side == 1:
        return maps
    rows, columns = (length // side * side for length in maps.shape[-2:])
    maps = reduce(np.add, (maps[..., i:rows:side, :] for i in range(side)))
    return reduce(np.add, (maps[..., i:columns:side] for i in range(side))) / np.float32(side**2)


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
        return int(np.clip(400_000 / samples, 1, 64))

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
            lengths = np.sqrt(amplitude.sum(axis=1, keepdims=True))
            # Adding the face's mean length keeps the noise in flat cells from being blown up.
            features /= lengths + lengths.mean(axis=(2, 3), keepdims=True) + np.float32(1e-6)
        return features.transpose(0, 2, 3, 1)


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
