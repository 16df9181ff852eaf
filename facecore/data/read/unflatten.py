"""A matrix of pixels to upright images, whichever way it was stored."""

from math import isqrt

import numpy as np
from scipy.ndimage import gaussian_filter

from facecore.data.limits import check_count
from facecore.data.read.options import Shape
from facecore.errors import InputError, Question

MIN_SIDE = 8


def holds_images(array: np.ndarray) -> bool:
    return array.dtype.kind not in "US" and bool(_image_axes(array))


def images_first(array: np.ndarray, count: int | None, shape: Shape | None) -> np.ndarray:
    """Move the axis that runs over the images to the front: along it, neighbours differ most."""
    axes = [axis for axis in _image_axes(array) if count in (None, array.shape[axis])]
    if not axes:
        raise InputError(f"An array of shape {array.shape} does not hold {count} images.")
    if shape:
        axes = [a for a in axes if array.size == array.shape[a] * shape[0] * shape[1]] or axes
    corner = array[(slice(200),) * array.ndim].astype(np.float32)
    axis = max(axes, key=lambda axis: np.abs(np.diff(corner, axis=axis)).mean())
    check_count(array.shape[axis])
    return np.moveaxis(array, axis, 0)


def as_images(pixels: np.ndarray, shape: Shape | None, by_column: bool) -> np.ndarray:
    """(n, d), (n, h, w) or with three colours, as a view of shape (n, h, w) or (n, h, w, 3).

    `by_column` says how the file's format usually stores an image.
    """
    if pixels.ndim > 2:
        return _upright(np.moveaxis(pixels, 1, 3) if pixels.shape[1] == 3 else pixels)
    if shape is None or shape[0] * shape[1] != pixels.shape[1]:
        shape = _square_or_ask(pixels, shape)
    height, width = shape
    rows = pixels.reshape(-1, height, width)
    columns = pixels.reshape(-1, width, height).swapaxes(1, 2)
    if height == width:
        return _upright(columns if by_column else rows)
    return rows if _roughness(pixels, width) <= _roughness(pixels, height) else columns


def _image_axes(array: np.ndarray) -> list[int]:
    """The first axis and the last, if what is left without it could be an image."""

    def is_image(shape: tuple[int, ...]) -> bool:
        if len(shape) == 3:
            shape = shape[1:] if shape[0] == 3 else shape[:2] if shape[2] == 3 else ()
        return (
            bool(_sides(shape[0]))
            if len(shape) == 1
            else len(shape) == 2 and min(shape) >= MIN_SIDE
        )

    return [axis for axis, rest in ((0, array.shape[1:]), (-1, array.shape[:-1])) if is_image(rest)]


def _sides(count: int) -> list[int]:
    """The sides that an image of `count` pixels could have, being at most twice as long as wide."""
    sides = range(max(MIN_SIDE, isqrt(count // 2)), isqrt(2 * count) + 1)
    return [side for side in sides if count % side == 0 and count // side >= MIN_SIDE]


def _square_or_ask(pixels: np.ndarray, given: Shape | None) -> Shape:
    count, side = pixels.shape[1], isqrt(pixels.shape[1])
    rough = {length: _roughness(pixels, length) for length in _sides(count)}
    if not given and side**2 == count and 0.9 * rough[side] <= min(rough.values()):
        return side, side
    lengths = sorted(rough, key=rough.__getitem__)[:8]
    shapes = [_upright(_sample(pixels).reshape(-1, count // n, n)).shape[1:] for n in lengths]
    cause = f", not {given[0]} x {given[1]}" if given else ""
    message = f"Each image is a row of {count:,} pixels{cause}. What are its height and width?"
    likeliest = f" Most likely {shapes[0][0]} and {shapes[0][1]}."
    raise Question(message + likeliest, "shape", list(dict.fromkeys(shapes)))


def _sample(pixels: np.ndarray) -> np.ndarray:
    return pixels[:: 1 + pixels.size // 2_000_000].astype(np.float32)


def _roughness(pixels: np.ndarray, length: int) -> float:
    """How much pixels differ from those one line on: least at the true length of a line."""
    sample = _sample(pixels)
    return float(np.abs(sample[:, length:] - sample[:, :-length]).mean())


def _upright(images: np.ndarray) -> np.ndarray:
    """Transpose faces that lie on their side: a mean face mirrors only from left to right."""
    mean = np.atleast_3d(_sample(images).mean(axis=0)).mean(axis=2)
    mean = mean[:: 1 + len(mean) // 200, :: 1 + len(mean.T) // 200]
    scale = min(mean.shape) / 32
    detail = gaussian_filter(mean, scale) - gaussian_filter(mean, 3 * scale)
    across, down = (np.abs(detail - np.flip(detail, axis)).mean() for axis in (1, 0))
    return images.swapaxes(1, 2) if down < 0.75 * across else images
