"""`load_faces`: from whatever a user has to a FaceSet."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from facecore.data import layouts, lists, matrices
from facecore.data.detection import CROP_SHAPE, crop_face
from facecore.data.faceset import FaceSet, Skipped
from facecore.data.files import (
    Files,
    from_folder,
    from_upload,
    from_zips,
    natural,
    read_file,
    suffix,
    tidy,
)
from facecore.data.images import DAMAGED, grey_range, open_image, reduced, to_uint8
from facecore.data.limits import (
    MAX_IMAGE_BYTES,
    MAX_LIST_BYTES,
    MAX_SET_BYTES,
    WORKING_SIDE,
    refusing,
)
from facecore.data.orl import load_orl
from facecore.data.photos import Progress, Shape, allocate, fit, read_photos
from facecore.errors import InputError

DOCUMENT = re.compile(r"(^|[/.])(readme|licen[cs]e|copying)[^/]*$|\.txt$", re.I)
NOT_FACES = {
    "_ambient.pgm": "An ambient shot, taken with no flash: not one of the set's faces.",
    ".bad": "The set's makers marked it as bad.",
    ".zip": "A zip among other files is not opened. Load it by itself.",
}


@dataclass(frozen=True)
class Options:
    images_per_person: int | None
    variable: str | None
    label_variable: str | None
    shape: Shape | None
    crop: bool | None
    max_bytes: int
    progress: Progress | None


def load_faces(
    source: str | os.PathLike | Mapping[str, bytes],
    *,
    images_per_person: int | None = None,
    variable: str | None = None,
    label_variable: str | None = None,
    shape: Shape | None = None,
    crop: bool | None = None,
    max_bytes: int = MAX_SET_BYTES,
    progress: Progress | None = None,
) -> FaceSet:
    """Read a set of labelled faces. docs/data.md lists the layouts.

    source: "orl"; the path of a folder, .zip, .mat, .npz, .npy or image list; or uploaded files by
        relative name, in which case nothing is read from disk.
    images_per_person: for images that are only numbered, how many in a row show one person.
    variable, label_variable: where the images and the people are, in a matrix file or a list.
    shape: (height, width) of a matrix's flattened images; other images are scaled to it.
    crop: whether to find the faces and cut them out; by default, where the set needs it.
    max_bytes: the most memory that the images may take.
    progress: called with the images done and their total.

    Raises a Question if one of the first four options is needed, and InputError for bad input.
    """
    if shape is not None and not (len(shape) == 2 and min(shape) > 0):
        raise InputError("The shape must be a height and a width, both above zero.")
    shape = None if shape is None else (int(shape[0]), int(shape[1]))
    options = Options(images_per_person, variable, label_variable, shape, crop, max_bytes, progress)
    if isinstance(source, Mapping):
        return _load(_upload_name(source), from_upload(source), options)
    if source == "orl":
        return _load_orl(options)
    with refusing("That is not a path that can be read."):
        path = Path(source).expanduser().resolve()
        files = _files_at(path)
    return _load(tidy(path.name), files, options)


def _upload_name(upload: Mapping[str, bytes]) -> str:
    tops = {tidy(name).partition("/")[0] for name in upload}
    return tops.pop() if len(tops) == 1 else "Uploaded files"


def _files_at(path: Path) -> Files:
    name = tidy(path.name)
    if path.is_dir():
        return from_folder(path)
    if not path.is_file():
        raise InputError(f"There is no file or folder named {name}.")
    if suffix(name) == ".zip":
        return from_zips({name: path})
    files: Files = {name: partial(read_file, path)}
    if suffix(name) == ".npy":
        return files | matrices.other_half(path)
    if suffix(name) in lists.LIST_SUFFIXES:
        beside = lists.files_for(path, read_file(path, MAX_LIST_BYTES))
        return files | {
            f: read for f, read in beside.items() if suffix(f) not in lists.LIST_SUFFIXES
        }
    return files


def _load(name: str, files: Files, options: Options) -> FaceSet:
    images, skipped = _sort_out(files)
    tables = {
        file: read for file, read in files.items() if suffix(file) in matrices.MATRIX_SUFFIXES
    }
    if tables and len(images) <= len(tables):
        return _load_matrices(name, tables, options)
    if not images:
        raise _nothing_in(name, skipped)
    people, is_test, notes = _people(images, files, skipped, options)
    order = _order(list(people.values()), list(people))
    chosen = list(people)
    ordered = {chosen[i]: files[chosen[i]] for i in order}
    faces, unread, cropped = read_photos(
        ordered, options.shape, options.crop, options.max_bytes, options.progress
    )
    if not len(faces):
        raise _nothing_in(name, unread)
    lost = {entry.file for entry in unread}
    kept = [i for i in order if chosen[i] not in lost]
    left_out = tuple(sorted(notes + unread, key=lambda entry: natural(entry.file)))
    labels, split = np.array(list(people.values()))[kept], _split(is_test, kept)
    return FaceSet(name, faces, labels, np.array(chosen)[kept], left_out, split, cropped)


def _sort_out(files: Files) -> tuple[list[str], list[Skipped]]:
    """The images, and the other files. A broken image counts, to keep its place in a numbered set."""
    images, others = [], []
    for file in sorted(files):
        try:
            if file.lower().endswith(tuple(NOT_FACES)):
                raise InputError(next(v for k, v in NOT_FACES.items() if file.lower().endswith(k)))
            if not layouts.IMAGE_SUFFIX.search(file):
                if suffix(file) in matrices.MATRIX_SUFFIXES:
                    raise InputError("A matrix among image files is not read. Load it by itself.")
                with refusing(DAMAGED):
                    open_image(files[file](MAX_IMAGE_BYTES))
            images.append(file)
        except InputError as error:
            others.append(Skipped(file, str(error)))
    return images, others


def _people(
    images: list[str], files: Files, others: list[Skipped], options: Options
) -> tuple[dict[str, str], list[bool] | None, list[Skipped]]:
    """Each file's person, by any lists or else by the layout; the split; and what is left out."""
    texts = [entry.file for entry in others if suffix(entry.file) in lists.LIST_SUFFIXES]
    people, places, skipped = lists.read_lists(
        {file: files[file] for file in texts}, images, options.label_variable
    )
    reason = "The list gives it no person."
    if people:
        others = [entry for entry in others if entry.file not in texts]
    else:
        people = layouts.people(images, options.images_per_person)
        reason = "Its name and place do not say who it shows, as the other files' do."
    skipped += [entry for entry in others if not DOCUMENT.search(entry.file)]
    skipped += [Skipped(file, reason) for file in images if file not in people]
    return people, layouts.held_out(places or people), skipped


def _load_matrices(name: str, files: Files, options: Options) -> FaceSet:
    variables = matrices.read_variables(files, options.max_bytes)
    by_column = any(suffix(file) == ".mat" for file in files)
    images: list[np.ndarray] = []
    labels: list[str] = []
    places: list[str] = []
    is_test: list[bool] = []
    ranges = []
    for part, variable in enumerate(matrices.choose_pixels(variables, options.variable)):
        pixels, people = matrices.labelled_images(
            variables,
            variable,
            options.label_variable,
            options.images_per_person,
            options.shape,
            by_column,
        )
        ranges.append(grey_range(pixels))
        images += list(pixels)
        labels += people
        places += [f"{variable}, image {i + 1}" for i in range(len(pixels))]
        is_test += [part == 1] * len(pixels)
    order = _order(labels, places)
    faces = _stack([images[i] for i in order], max(ranges), options)
    split = _split(is_test, order)
    return FaceSet(
        name, faces, np.array(labels)[order], np.array(places)[order], (), split, bool(options.crop)
    )


def _load_orl(options: Options) -> FaceSet:
    orl = load_orl()
    if not options.crop and options.shape is None:
        return orl
    faces = _stack(list(orl.images), (0, 255), options)
    return FaceSet(orl.name, faces, orl.labels, orl.files, cropped=bool(options.crop))


def _stack(images: list[np.ndarray], levels: tuple[float, float], options: Options) -> np.ndarray:
    """Arrays of any type, grey or RGB, as uint8 faces of the working size."""
    shape = (
        CROP_SHAPE if options.crop else options.shape or reduced(images[0].shape[:2], WORKING_SIDE)
    )
    faces = allocate(len(images), shape, options.max_bytes)
    for done, values in enumerate(images):
        image = to_uint8(values, *levels)
        faces[done] = fit(
            Image.fromarray(crop_face(image) if options.crop else image).convert("L"), shape
        )
        if options.progress:
            options.progress(done + 1, len(images))
    return faces


def _order(labels: list[str], files: list[str]) -> list[int]:
    keys = {label: natural(label) for label in set(labels)}
    return sorted(range(len(files)), key=lambda i: (keys[labels[i]], natural(files[i])))


def _split(is_test: list[bool] | None, kept: list[int]) -> np.ndarray | None:
    split = np.array(is_test)[kept] if is_test else None
    return split if split is not None and split.any() and not split.all() else None


def _nothing_in(name: str, skipped: list[Skipped]) -> InputError:
    if any(suffix(entry.file) in lists.LIST_SUFFIXES for entry in skipped):
        return InputError(f"No images were found in {name}. A list needs its images with it.")
    example = f" {skipped[0].file}: {skipped[0].reason}" if skipped else ""
    return InputError(f"No faces could be read from {name}.{example}")
