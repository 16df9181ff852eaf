"""A matrix of pixels to upright images, whichever way it was stored."""

from math import isqrt

import numpy as np
from scipy.ndimage import gaussian_filter

from facecore.errors import Question

MIN_SIDE = 4


def as_images(pixels: np.ndarray, shape: tuple[int, int] | None, by_column: bool) -> np.ndarray:
    """(n, d), (n, h, w) or with three colours, to a view of shape (n, h, w) or (n, h, w, 3).

    `by_column` says how the file's format usually stores an image.
    """
    if pixels.ndim > 2:
        images = np.moveaxis(pixels, 1, 3) if pixels.shape[1] == 3 and pixels.ndim == 4 else pixels
        return _upright(images)
    if shape is None or shape[0] * shape[1] != pixels.shape[1]:
        shape = _square_or_ask(pixels, shape)
    height, width = shape
    rows = pixels.reshape(-1, height, width)
    columns = pixels.reshape(-1, width, height).swapaxes(1, 2)
    if height == width:
        return _upright(columns if by_column else rows)
    return rows if _roughness(pixels, width) <= _roughness(pixels, height) else columns


def line_lengths(count: int) -> list[int]:
    """The sides that an image of `count` pixels could have, being at most twice as long as wide."""
    sides = range(max(MIN_SIDE, isqrt(count // 2)), isqrt(2 * count) + 1)
    return [side for side in sides if count % side == 0]


def _square_or_ask(pixels: np.ndarray, given: tuple[int, int] | None) -> tuple[int, int]:
    count = pixels.shape[1]
    rough = {length: _roughness(pixels, length) for length in line_lengths(count)}
    side = isqrt(count)
    if not given and side**2 == count and 0.9 * rough[side] <= min(rough.values()):
        return side, side
    lengths = sorted(rough, key=rough.__getitem__)
    shapes = [_upright(_sample(pixels).reshape(-1, count // n, n)).shape[1:] for n in lengths]
    message = f"Each image is a row of {count:,} pixels. What are its height and width?"
    hint = f" Most likely {shapes[0][0]} and {shapes[0][1]}." if shapes else ""
    raise Question(message + hint, "shape", list(dict.fromkeys(shapes)))


def _sample(pixels: np.ndarray) -> np.ndarray:
    return pixels[:: 1 + len(pixels) * pixels[0].size // 2_000_000].astype(np.float32)


def _roughness(pixels: np.ndarray, length: int) -> float:
    """How much pixels differ from those one line on: least at the true length of a line."""
    sample = _sample(pixels)
    return float(np.abs(sample[:, length:] - sample[:, :-length]).mean())


def _upright(images: np.ndarray) -> np.ndarray:
    """Transpose faces that lie on their side: a mean face mirrors left to right, not top to bottom."""
    mean = np.atleast_3d(_sample(images).mean(axis=0)).mean(axis=2)
    mean = mean[:: 1 + len(mean) // 200, :: 1 + len(mean.T) // 200]
    scale = min(mean.shape) / 32
    detail = gaussian_filter(mean, scale) - gaussian_filter(mean, 3 * scale)
    across, down = (np.abs(detail - np.flip(detail, axis)).mean() for axis in (1, 0))
    return images.swapaxes(1, 2) if down < 0.75 * across else images
