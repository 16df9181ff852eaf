"""Many image files to one stack of grey faces, cropped where they need it."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
from PIL import Image, ImageOps

from facecore.data.detection import CROP_SHAPE, crop_face, find_faces
from facecore.data.faceset import Skipped
from facecore.data.files import Files, Reader
from facecore.data.images import decode, reduced
from facecore.data.limits import MAX_IMAGE_BYTES, WORKING_SIDE, check_bytes
from facecore.errors import InputError

Shape = tuple[int, int]
Progress = Callable[[int, int], object]
PHOTO_SIDE = 1000
SAMPLE = 7
TIGHT = 0.42
"""A face whose box covers this share of an image has been cropped already."""


def read_photos(
    files: Files, shape: Shape | None, crop: bool | None, max_bytes: int, progress: Progress | None
) -> tuple[np.ndarray, list[Skipped], bool]:
    """The (n, h, w) faces in the files' order, the files that gave none, and whether cropped."""
    sample = _sample(list(files.values()))
    crop = _needs_crop(sample) if crop is None else crop
    shape = shape or (CROP_SHAPE if crop else _usual_shape(sample))
    images = allocate(len(files), shape, max_bytes)
    side = PHOTO_SIDE if crop else 2 * max(*shape, WORKING_SIDE)
    skipped: list[Skipped] = []
    for done, (name, read) in enumerate(files.items()):
        try:
            image = _grey(read, side)
            images[done - len(skipped)] = fit(_face(image) if crop else image, shape)
        except InputError as error:
            skipped.append(Skipped(name, str(error)))
        if progress:
            progress(done + 1, len(files))
    return images[: len(files) - len(skipped)], skipped, crop


def allocate(count: int, shape: Shape, max_bytes: int) -> np.ndarray:
    height, width = shape
    check_bytes(f"{count:,} faces of {width} x {height} pixels", count * height * width, max_bytes)
    return np.empty((count, height, width), np.uint8)


def fit(image: Image.Image, shape: Shape) -> np.ndarray:
    """Scale to `shape`, trimming the edges if the proportions differ."""
    size = shape[1], shape[0]
    image = image if image.size == size else ImageOps.fit(image, size)
    return np.frombuffer(image.tobytes(), np.uint8).reshape(shape)


def _grey(read: Reader, max_side: int) -> Image.Image:
    image = decode(read(MAX_IMAGE_BYTES), max_side)
    return image if image.mode == "L" else image.convert("L")


def _sample(readers: list[Reader]) -> list[Image.Image]:
    """A few readable images from across the set."""
    sample: list[Image.Image] = []
    for part in range(SAMPLE):
        for read in readers[len(readers) * part // SAMPLE : len(readers) * (part + 1) // SAMPLE]:
            with suppress(InputError):
                sample.append(_grey(read, PHOTO_SIDE))
                break
    return sample


def _usual_shape(sample: list[Image.Image]) -> Shape:
    shapes = sorted((image.height, image.width) for image in sample) or [(1, 1)]
    return reduced(shapes[len(shapes) // 2], WORKING_SIDE)


def _looks_cropped(image: Image.Image) -> bool:
    return image.width <= image.height <= WORKING_SIDE


def _needs_crop(sample: list[Image.Image]) -> bool:
    loose = 0
    for image in sample:
        if not _looks_cropped(image) and (faces := find_faces(np.asarray(image))):
            loose += faces[0].box[2] * faces[0].box[3] < TIGHT * image.width * image.height
        if loose > len(sample) / 4:
            return True
    return False


def _face(image: Image.Image) -> Image.Image:
    if _looks_cropped(image):
        return Image.fromarray(crop_face(np.asarray(image)))
    if faces := find_faces(np.asarray(image)):
        return Image.fromarray(faces[0].crop)
    raise InputError("No face was found in it.")
