"""Array helpers that several stages share."""

from collections.abc import Callable, Iterator

import cv2
import numpy as np

from facecore.errors import InputError
from facecore.resources import check_limits

TINY = np.float32(1e-12)


def batches(rows: np.ndarray, size: int = 256) -> Iterator[np.ndarray]:
    for start in range(0, len(rows), size):
        check_limits()
        yield rows[start : start + size]


def in_batches(
    function: Callable[[np.ndarray], np.ndarray], rows: np.ndarray, size: int = 256
) -> np.ndarray:
    """Apply a row-wise function a batch at a time, so that its scratch memory stays small."""
    first = function(rows[:size])
    if len(rows) <= size:
        return first
    check_limits(len(rows) * first[0].nbytes)
    result = np.empty((len(rows), *first.shape[1:]), first.dtype)
    result[:size] = first
    for batch, place in zip(batches(rows[size:], size), batches(result[size:], size)):
        place[:] = function(batch)
    return result


def flat(rows: np.ndarray) -> np.ndarray:
    """(n, d): each face's numbers in one row."""
    return np.reshape(rows, (len(rows), -1))


def read_only(array: np.ndarray) -> np.ndarray:
    """A view that cannot be written to, for an array that others will use too."""
    view = array.view()
    view.flags.writeable = False
    return view


def squares(vectors: np.ndarray) -> np.ndarray:
    """Squared lengths, along the last axis."""
    return np.einsum("...i,...i", vectors, vectors)


def unit(vectors: np.ndarray) -> np.ndarray:
    """Scale the last axis to length 1. A zero vector stays zero."""
    return vectors / np.maximum(np.sqrt(squares(vectors)), TINY)[..., None]


def or_one(scale: np.ndarray) -> np.ndarray:
    """A scale that is safe to divide by: 1 where the data does not vary."""
    return np.where(scale > 1e-6, scale, 1).astype(np.float32)


def resize(image: np.ndarray, width: int, height: int) -> np.ndarray:
    """Average areas when shrinking, and interpolate linearly when growing."""
    shrinking = width * height < image.shape[0] * image.shape[1]
    method = cv2.INTER_AREA if shrinking else cv2.INTER_LINEAR
    return cv2.resize(image, (width, height), interpolation=method)


def to_grey_levels(values: np.ndarray) -> np.ndarray:
    return np.clip(np.rint(values), 0, 255).astype(np.uint8)


def as_images(images: np.ndarray) -> np.ndarray:
    """Check a caller's faces, and return them as (n, h, w) uint8."""
    try:
        images = np.asarray(images)
    except ValueError as error:
        raise InputError("All faces must have the same size.") from error
    if images.ndim != 3 or not images.size or images.dtype.kind not in "uif":
        raise InputError(f"Faces must be grey images of shape (n, h, w), not {images.shape}.")
    if images.dtype == np.uint8:
        return images
    in_range = images.min() >= 0 and images.max() <= 255
    if not in_range or (images.dtype.kind == "f" and 0 < images.max() <= 1):
        raise InputError("Grey levels must run from 0 to 255. Multiply 0-1 images by 255.")
    return to_grey_levels(images)
