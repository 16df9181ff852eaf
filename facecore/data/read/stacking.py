"""Faces of any size and origin, gathered into a FaceSet."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from facecore.data.faceset import FaceSet, Skipped
from facecore.data.limits import WORKING_SIDE, check_bytes, check_names
from facecore.data.read.files import natural
from facecore.data.read.options import Options, Shape
from facecore.detection import CROP_SHAPE, crop_face, largest_face
from facecore.errors import InputError


class Entry(NamedTuple):
    """One face to be. `read` gives its image in mode L."""

    file: str
    person: str
    is_test: bool
    read: Callable[[], Image.Image]


def gather(
    name: str, entries: list[Entry], skipped: list[Skipped], shape: Shape, options: Options
) -> FaceSet:
    """Read the entries in natural order. `shape` is their own, unless the options say otherwise."""
    shape = options.shape or (CROP_SHAPE if options.crop else shape)
    images = _allocate(len(entries), shape, options.max_bytes)
    kept: list[Entry] = []
    skipped = list(skipped)
    for done, entry in enumerate(_in_order(entries), 1):
        try:
            images[len(kept)] = _fit(_face(entry.read()) if options.crop else entry.read(), shape)
            kept.append(entry)
        except InputError as error:
            skipped.append(Skipped(entry.file, str(error)))
        options.progress(done, len(entries))
    return _faceset(name, images[: len(kept)], kept, skipped, bool(options.crop))


def looks_cropped(image: Image.Image) -> bool:
    """Small upright images are taken for faces that fill their frame."""
    return image.width <= image.height <= WORKING_SIDE


def nothing_in(name: str, skipped: list[Skipped]) -> InputError:
    example = f" {skipped[-1].file}: {skipped[-1].reason}" if skipped else ""
    return InputError(f"No faces could be read from {name}.{example}")


def _in_order(entries: list[Entry]) -> Iterable[Entry]:
    keys = {person: natural(person) for person in {entry.person for entry in entries}}
    check_names(keys)
    return sorted(entries, key=lambda entry: (keys[entry.person], natural(entry.file)))


def _allocate(count: int, shape: Shape, max_bytes: int) -> np.ndarray:
    height, width = shape
    check_bytes(f"{count:,} faces of {width} x {height} pixels", count * height * width, max_bytes)
    return np.empty((count, height, width), np.uint8)


def _face(image: Image.Image) -> Image.Image:
    if looks_cropped(image):
        return Image.fromarray(crop_face(np.asarray(image)))
    if face := largest_face(np.asarray(image)):
        return Image.fromarray(face.crop)
    raise InputError("No face was found in it.")


def _fit(image: Image.Image, shape: Shape) -> np.ndarray:
    """Scale to `shape`, trimming the edges if the proportions differ."""
    size = shape[1], shape[0]
    image = image if image.size == size else ImageOps.fit(image, size, Image.Resampling.BILINEAR)
    return np.frombuffer(image.tobytes(), np.uint8).reshape(shape)


def _faceset(
    name: str, images: np.ndarray, entries: list[Entry], skipped: list[Skipped], cropped: bool
) -> FaceSet:
    if not entries:
        raise nothing_in(name, skipped)
    files, labels, is_test = map(np.array, list(zip(*entries))[:3])
    left_out = tuple(sorted(skipped, key=lambda entry: natural(entry.file)))
    split = is_test if is_test.any() and not is_test.all() else None
    return FaceSet(name, images, labels, files, left_out, split, cropped)
