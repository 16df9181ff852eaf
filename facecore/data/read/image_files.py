"""A face set from image files: which files are faces, whose, and whether they need cropping."""

import re
from contextlib import suppress
from functools import partial

import numpy as np
from PIL import Image

from facecore.data.faceset import FaceSet, Skipped
from facecore.data.limits import MAX_IMAGE_BYTES, WORKING_SIDE, refusing
from facecore.data.read import layouts
from facecore.data.read.files import Files, Reader, suffix
from facecore.data.read.images import DAMAGED, decode, open_image, reduced
from facecore.data.read.lists import LIST_SUFFIXES, read_lists
from facecore.data.read.options import Options, Shape
from facecore.data.read.stacking import Entry, gather, looks_cropped, nothing_in
from facecore.detection import largest_face
from facecore.errors import InputError

PHOTO_SIDE = 1000
SAMPLE = 7
TIGHT = 0.42
"""A face whose box covers this share of an image has been cropped already."""
DOCUMENT = re.compile(r"(^|[/.])(readme|licen[cs]e|copying)[^/]*$|\.txt$", re.I)
NOT_FACES = {
    ".bad": "The set's makers marked it as bad.",
    ".zip": "A zip among other files is not opened. Load it by itself.",
    **dict.fromkeys((".mat", ".npz", ".npy"), "A matrix among images is not read. Load it alone."),
    **dict.fromkeys((".xls", ".xlsx", ".ods"), "A workbook is not read. Save it as CSV."),
}


def load_photos(name: str, files: Files, options: Options) -> FaceSet:
    images, others = _sort_out(files)
    texts = {file: files[file] for file, _ in others if suffix(file) in LIST_SUFFIXES}
    if not images:
        raise (
            InputError(f"{name} holds no images. A list needs its images with it.")
            if texts
            else nothing_in(name, others)
        )
    people, held_out, skipped = _people(name, images, texts, options)
    skipped += [e for e in others if e.file not in texts and not DOCUMENT.search(e.file)]
    sample = _sample([files[file] for file in people], options)
    options = options._replace(crop=_needs_crop(sample) if options.crop is None else options.crop)
    side = PHOTO_SIDE if options.crop else 2 * max(options.shape or [WORKING_SIDE])
    entries = [
        Entry(file, person, is_test, partial(_grey, files[file], side, options))
        for (file, person), is_test in zip(people.items(), held_out)
    ]
    return gather(name, entries, skipped, _usual_shape(sample), options)


def _sort_out(files: Files) -> tuple[list[str], list[Skipped]]:
    """The images, and the other files. A broken image keeps its place in a numbered set."""
    images, others = [], []
    for file in sorted(files):
        try:
            _check_is_image(file, files[file])
            images.append(file)
        except InputError as error:
            others.append(Skipped(file, str(error)))
    return images, others


def _check_is_image(file: str, read: Reader) -> None:
    if file.endswith("_Ambient.pgm"):
        raise InputError("An ambient shot, taken with no flash: not one of the set's faces.")
    if not layouts.IMAGE_SUFFIX.search(file):
        if suffix(file) in NOT_FACES:
            raise InputError(NOT_FACES[suffix(file)])
        with refusing(DAMAGED):
            open_image(read(MAX_IMAGE_BYTES))


def _people(
    name: str, images: list[str], texts: Files, options: Options
) -> tuple[dict[str, str], list[bool], list[Skipped]]:
    """Each file's person, by any lists or else by the layout; the split; and what is left out."""
    people, places, skipped = read_lists(texts, images, options.label_variable)
    reason = "The list gives it no person."
    if not people:
        if name in texts:
            raise InputError(f"No row of {name} holds both an image that is here and a person.")
        people = layouts.people(images, options.images_per_person, options.label_variable)
        reason = "Its name and place do not say who it shows, as the other files' do."
    skipped += [Skipped(file, reason) for file in images if file not in people]
    return people, layouts.held_out(places or list(people)), skipped


def _grey(read: Reader, max_side: int, options: Options) -> Image.Image:
    image = decode(read(MAX_IMAGE_BYTES), max_side, options.max_pixels)
    return image if image.mode == "L" else image.convert("L")


def _sample(readers: list[Reader], options: Options) -> list[Image.Image]:
    """A few readable images from across the set."""
    sample: list[Image.Image] = []
    for part in range(SAMPLE):
        for read in readers[len(readers) * part // SAMPLE : len(readers) * (part + 1) // SAMPLE]:
            with suppress(InputError):
                sample.append(_grey(read, PHOTO_SIDE, options))
                break
    return sample


def _usual_shape(sample: list[Image.Image]) -> Shape:
    shapes = sorted((image.height, image.width) for image in sample) or [(1, 1)]
    return reduced(shapes[len(shapes) // 2], WORKING_SIDE)


def _needs_crop(sample: list[Image.Image]) -> bool:
    loose = 0
    for image in sample:
        if not looks_cropped(image) and (face := largest_face(np.asarray(image))):
            loose += face.box[2] * face.box[3] < TIGHT * image.width * image.height
        if loose > len(sample) / 4:
            return True
    return False
