"""An array of pixels to upright images, whichever way it was stored."""

from itertools import combinations
from math import isqrt, prod

import numpy as np
from scipy.ndimage import gaussian_filter

from facecore.arrays import unit
from facecore.data.pixels import grey_range, to_grey
from facecore.data.read.options import Options, Shape
from facecore.errors import Example

MIN_SIDE = 8
Axes = tuple[int, ...]


def image_axes(shape: tuple[int, ...]) -> list[Axes]:
    """Each set of axes that could hold one image: a flattened one, or two."""
    flat: list[Axes] = [(axis,) for axis, size in enumerate(shape) if _sides(size)]
    pairs = combinations(range(len(shape)), 2)
    sizes = {(a, b): sorted((shape[a], shape[b])) for a, b in pairs}
    return flat + [axes for axes, (low, high) in sizes.items() if low >= max(MIN_SIDE, high / 4)]


def likeliest_axes(
    array: np.ndarray, options: list[Axes], counts: set[int], shape: Shape | None
) -> Axes:
    """The axes of one image, colour last. `counts` are the lengths of any vectors of labels."""
    corner = array[(slice(200 if array.ndim < 4 else 50),) * array.ndim].astype(np.float32)
    smooth = [_smoothness(corner, axis) for axis in range(array.ndim)]
    threes = [axis for axis, size in enumerate(array.shape) if size == 3]
    colours = {axis: _is_colour(corner, axis) for axis in threes}
    options = options + [(*axes, axis) for axes in options if len(axes) == 2 for axis in threes]

    def merit(axes: Axes) -> tuple[bool, bool, float]:
        sizes = [array.shape[axis] for axis in axes]
        fits = shape is not None and prod(shape) == prod(sizes[:2])
        colour = sum(1 if colours[axis] else -1 for axis in axes[2:])
        return array.size // prod(sizes) in counts, fits, sum(smooth[a] for a in axes[:2]) + colour

    return max(options, key=merit)


def as_images(pixels: np.ndarray, by_column: bool, options: Options) -> np.ndarray:
    """(n, d), (n, h, w) or (n, h, w, 3), as a view of shape (n, h, w) or (n, h, w, 3).

    `by_column` says how the file's format usually stores an image.
    """
    if pixels.ndim > 2:
        height, width = pixels.shape[1:3]
        is_as_told = height != width and options.answers["shape"] == (height, width)
        return pixels if is_as_told else _upright(pixels)
    count, side, rough = pixels.shape[1], isqrt(pixels.shape[1]), line_roughness(pixels)
    lengths = sorted(rough, key=rough.__getitem__)[:8]
    shapes = [_upright(_sample(pixels).reshape(-1, count // n, n)).shape[1:] for n in lengths]
    shapes += [shape[::-1] for shape in shapes]
    if (given := options.answers["shape"]) and prod(given) == count:
        shapes.append(given)
    is_square = side**2 == count and 0.9 * rough[side] <= min(rough.values())

    def example(shape: Shape) -> Example:
        images = _unflattened(_sample(pixels), shape, by_column)
        return Example({"": [np.asarray(to_grey(i, grey_range(images))) for i in images[:4]]})

    question = (
        f"Each image is a row of {count:,} pixels. What are its height and width? Most likely "
        f"{shapes[0][0]} and {shapes[0][1]}."
    )
    clear = (side, side) if is_square else None
    shape = options.choose("shape", list(dict.fromkeys(shapes)), clear, question, example)
    return _unflattened(pixels, shape, by_column)


def line_roughness(pixels: np.ndarray) -> dict[int, float]:
    """For each length that a line could have, how much pixels differ from those one line on."""
    sample = _sample(pixels)
    return {
        n: float(np.abs(sample[:, n:] - sample[:, :-n]).mean()) for n in _sides(sample.shape[1])
    }


def _unflattened(pixels: np.ndarray, shape: Shape, by_column: bool) -> np.ndarray:
    height, width = shape
    rows = pixels.reshape(-1, height, width)
    columns = pixels.reshape(-1, width, height).swapaxes(1, 2)
    if height == width:
        return _upright(columns if by_column else rows)
    down = np.abs(np.diff(_sample(rows), axis=1)).mean()
    return rows if down <= np.abs(np.diff(_sample(columns), axis=2)).mean() else columns


def _smoothness(array: np.ndarray, axis: int) -> float:
    """Above 0 along an image, where neighbours are closer than next neighbours; below 0 across."""
    lines = np.moveaxis(array, axis, 0)
    if len(lines) < 3:
        return -1
    near, far = (np.abs(lines[step:] - lines[:-step]).mean() for step in (1, 2))
    return float(0.85 - near / far) if far else 0


def _is_colour(array: np.ndarray, axis: int) -> bool:
    """A photo's channels have their edges in the same places, as three photos do not."""
    channels = np.moveaxis(array, axis, 0)
    edges = unit(np.diff(channels, axis=1 + int(np.argmax(channels.shape[1:]))).reshape(3, -1))
    return bool((edges @ edges.T).min() > 0.8)


def _sides(count: int) -> list[int]:
    """The sides that an image of `count` pixels could have, being at most twice as long as wide."""
    sides = range(max(MIN_SIDE, isqrt(count // 2)), isqrt(2 * count) + 1)
    return [side for side in sides if count % side == 0 and count // side >= MIN_SIDE]


def _sample(pixels: np.ndarray) -> np.ndarray:
    return pixels[:: 1 + pixels.size // 2_000_000].astype(np.float32)


def _upright(images: np.ndarray) -> np.ndarray:
    """Transpose faces that lie on their side: a mean face mirrors only from left to right."""
    mean = np.atleast_3d(_sample(images).mean(axis=0)).mean(axis=2)
    mean = mean[:: 1 + len(mean) // 200, :: 1 + len(mean.T) // 200]
    scale = min(mean.shape) / 32
    detail = gaussian_filter(mean, scale) - gaussian_filter(mean, 3 * scale)
    across, down = (np.abs(detail - np.flip(detail, axis)).mean() for axis in (1, 0))
    return images.swapaxes(1, 2) if down < 0.75 * across else images
