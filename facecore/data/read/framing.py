"""A table's images as faces of one size, cut out of their photos where the set needs that."""

from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
from PIL import Image, ImageOps

from facecore.data.limits import WORKING_SIDE, check_bytes
from facecore.data.read.images import reduced
from facecore.data.read.options import Options, Shape
from facecore.data.read.table import Table
from facecore.detection import CROP_SHAPE, Face, crop_face, largest_face
from facecore.errors import InputError

PHOTO_SIDE = 1000
SAMPLE = 7
TIGHT = 0.42
"""A face whose box covers this share of an image has been cropped already."""
NO_FACE = "No face was found in it."


class Framing:
    """How some of a table's rows become faces. Nothing is decoded or searched twice for it."""

    def __init__(self, table: Table, options: Options) -> None:
        self.table, self.options = table, options
        self._photos: dict[int, Image.Image] = {}
        self._found: dict[int, Face | None] = {}
        self._faces: dict[int, np.ndarray | str] = {}
        self._side = 2 * max(options.answers["shape"] or [WORKING_SIDE])
        self.crop, self.shape, self.total, self.done = False, (0, 0), 0, 0

    def plan(self, rows: list[int], crop: bool | None) -> None:
        """Settle the size, and unless `crop` says, whether to crop: both from seven images."""
        sample = [] if self.table.shape else self._sample(rows)
        crop = self._needs_crop(sample) if crop is None else crop
        sizes = sorted(self._photos[row].size[::-1] for row in sample) or [
            self.table.shape or (1, 1)
        ]
        shape = CROP_SHAPE if crop else reduced(sizes[len(sizes) // 2], WORKING_SIDE)
        height, width = shape = self.options.answers["shape"] or shape
        what = f"{len(rows):,} faces of {width} x {height} pixels"
        check_bytes(what, len(rows) * height * width, self.options.max_bytes)
        if (crop, shape) != (self.crop, self.shape):
            self._faces, self.done = {}, 0
        self.crop, self.shape, self.total = crop, shape, len(rows)

    @property
    def has_small_frames(self) -> bool:
        return all(max(photo.size) <= WORKING_SIDE for photo in self._photos.values())

    def faces(self, rows: list[int]) -> Generator[np.ndarray | str, None, None]:
        """Each row's face, or why it has none. Searching photos takes all the workers."""
        with ThreadPoolExecutor(self.options.workers) as pool:
            work = pool.map if self.crop and len(rows) > SAMPLE else map
            try:
                for row, face in zip(rows, work(self._face, rows)):
                    if row not in self._faces:
                        self.done += 1
                        self.options.progress(min(self.done, self.total), self.total)
                    yield face
            finally:
                pool.shutdown(cancel_futures=True)

    def some(self, rows: list[int]) -> dict[int, np.ndarray]:
        """The faces of those of a few rows that have one, kept for when the whole set is read."""
        self._faces |= dict(zip(rows, list(self.faces(rows))))
        return {row: face for row in rows if not isinstance(face := self._faces[row], str)}

    def _face(self, row: int) -> np.ndarray | str:
        if row in self._faces:
            return self._faces[row]
        try:
            return _fit(self._cut_out(row) if self.crop else self._frame(row), self.shape)
        except InputError as error:
            return str(error)

    def _frame(self, row: int) -> Image.Image:
        photo = self._photos.get(row)
        if photo is not None and max(photo.size) < min(self._side, PHOTO_SIDE):
            return photo
        return self.table.read(row, self._side)

    def _cut_out(self, row: int) -> Image.Image:
        photo = self._photos.get(row) or self.table.read(row, PHOTO_SIDE)
        if _looks_cropped(photo):
            return Image.fromarray(crop_face(np.asarray(photo)))
        face = self._found[row] if row in self._found else largest_face(np.asarray(photo))
        if face is None:
            raise InputError(NO_FACE)
        return Image.fromarray(face.crop)

    def _sample(self, rows: list[int]) -> list[int]:
        """A few readable rows from across the set."""
        sample = []
        for part in range(SAMPLE):
            for row in rows[len(rows) * part // SAMPLE : len(rows) * (part + 1) // SAMPLE]:
                with suppress(InputError):
                    self._photos[row] = self._photos.get(row) or self.table.read(row, PHOTO_SIDE)
                    sample.append(row)
                    break
        return sample

    def _needs_crop(self, sample: list[int]) -> bool:
        loose = 0
        for row in sample:
            photo = self._photos[row]
            if row not in self._found and not _looks_cropped(photo):
                self._found[row] = largest_face(np.asarray(photo))
            if face := self._found.get(row):
                loose += face.box[2] * face.box[3] < TIGHT * photo.width * photo.height
            if loose > len(sample) / 4:
                return True
        return False


def _looks_cropped(image: Image.Image) -> bool:
    """Small upright images are taken for faces that fill their frame."""
    return image.width <= image.height <= WORKING_SIDE


def _fit(image: Image.Image, shape: Shape) -> np.ndarray:
    """Scale to `shape`, trimming the edges if the proportions differ."""
    size = shape[1], shape[0]
    image = image if image.size == size else ImageOps.fit(image, size, Image.Resampling.BILINEAR)
    return np.frombuffer(image.tobytes(), np.uint8).reshape(shape)
