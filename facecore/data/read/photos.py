"""A table from image files, their paths and any lists among them."""

import re
from contextlib import suppress
from functools import cache, partial

import numpy as np
from PIL import Image

from facecore.data.faceset import Skipped
from facecore.data.limits import MAX_IMAGE_BYTES
from facecore.data.pixels import Levels, grey_range
from facecore.data.read.files import ARCHIVE_SUFFIX, IMAGE_SUFFIX, Files, Reader, suffix
from facecore.data.read.images import decode, deep_values, open_image
from facecore.data.read.lists import LIST_SUFFIXES, list_columns
from facecore.data.read.names import numbers, path_columns
from facecore.data.read.options import Options
from facecore.data.read.table import Table
from facecore.data.read.yale import yale_columns
from facecore.errors import InputError

DOCUMENT = re.compile(r"(^|[/.])(readme|licen[cs]e|copying)[^/]*$|\.txt$", re.I)
NOT_FACES = {
    ".bad": "The set's makers marked it as bad.",
    **dict.fromkeys((".mat", ".npz", ".npy"), "A matrix among images is not read. Load it alone."),
    **dict.fromkeys((".xls", ".xlsx", ".ods"), "A workbook is not read. Save it as CSV."),
    **dict.fromkeys(
        (".7z", ".rar", ".bz2", ".xz", ".gz"),
        "Only .zip, .tar and .tar.gz archives are read. Pack it again as a zip.",
    ),
}


def photo_table(name: str, files: Files, options: Options) -> Table:
    faults = {file: _fault(file, files[file]) for file in sorted(files)}
    images = [file for file, fault in faults.items() if not fault]
    lists = {file: files[file] for file in faults if faults[file] and suffix(file) in LIST_SUFFIXES}
    others = [Skipped(file, fault) for file, fault in faults.items() if fault and file not in lists]
    if not images:
        cause = f" {others[-1].file}: {others[-1].reason}" if others else ""
        if lists:
            cause = " A list needs its images with it."
        raise InputError(f"No images were found in {name}.{cause}")
    images, listed, skipped = list_columns(lists, images, options)
    if name in lists and not listed:
        raise InputError(f"No row of {name} holds both an image that is here and a person.")
    skipped += [entry for entry in others if not DOCUMENT.search(entry.file)]
    known = yale_columns(images)
    named = path_columns(images, with_fields=not known)

    @cache
    def levels(mode: str) -> Levels:
        return _levels([files[file] for file in images], mode, options.max_pixels)

    def read(row: int, side: int) -> Image.Image:
        image = decode(files[images[row]](MAX_IMAGE_BYTES), side, options.max_pixels, levels)
        return image if image.mode == "L" else image.convert("L")

    return Table(images, read, listed + known + named, partial(numbers, images), skipped=skipped)


def _fault(file: str, read: Reader) -> str:
    """Why a file is no image. A broken image is one, and keeps its place in a numbered set."""
    if file.endswith("_Ambient.pgm"):
        return "An ambient shot, taken with no flash: not one of the set's faces."
    if IMAGE_SUFFIX.search(file):
        return ""
    if ARCHIVE_SUFFIX.search(file):
        return "An archive among other files is not opened. Load it by itself."
    if suffix(file) in NOT_FACES:
        return NOT_FACES[suffix(file)]
    try:
        open_image(read(MAX_IMAGE_BYTES))
    except InputError as error:
        return str(error)
    return ""


def _levels(readers: list[Reader], mode: str, max_pixels: int) -> Levels:
    """Black and white for all a set's images of more than 8 bits, so that dark ones stay dark."""
    extremes = []
    for read in readers:
        with suppress(InputError):
            values = deep_values(read(MAX_IMAGE_BYTES), mode, max_pixels)
            if values.size:
                extremes += [values.min(), values.max()]
    return grey_range(np.array([value for value in extremes if np.isfinite(value)] or [np.nan]))
