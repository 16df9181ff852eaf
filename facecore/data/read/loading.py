"""`load_faces`: from whatever a user has, by way of one table, to a FaceSet."""

import os
from collections.abc import Mapping
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from facecore.data.faceset import Choice, FaceSet, Skipped
from facecore.data.limits import MAX_PIXELS, MAX_SET_BYTES, check_names, refusing
from facecore.data.orl import load_orl
from facecore.data.read.archives import from_archives, from_upload
from facecore.data.read.files import (
    ARCHIVE_SUFFIX,
    IMAGE_SUFFIX,
    LITTER,
    Files,
    from_folder,
    natural,
    read_file,
    suffix,
    tidy,
)
from facecore.data.read.framing import NO_FACE, PHOTO_SIDE, Framing
from facecore.data.read.lists import LIST_SUFFIXES, listed_files
from facecore.data.read.matrices import matrix_table
from facecore.data.read.options import Options, Progress, Shape
from facecore.data.read.people import (
    IN_ORDER,
    attributes,
    choose_people,
    choose_split,
    usual_column,
)
from facecore.data.read.photos import photo_table
from facecore.data.read.table import USUAL, Column, Table
from facecore.data.read.variables import MATRIX_SUFFIXES, holds_pixel_rows, other_half
from facecore.detection import find_faces
from facecore.errors import Example, InputError, Question


def load_faces(
    source: str | os.PathLike | Mapping[str, bytes],
    *,
    images_per_person: int | None = None,
    variable: str | None = None,
    label_variable: str | None = None,
    split_variable: str | None = None,
    shape: Shape | None = None,
    crop: bool | None = None,
    name_encoding: str | None = None,
    list_encoding: str | None = None,
    max_bytes: int = MAX_SET_BYTES,
    max_pixels: int = MAX_PIXELS,
    progress: Progress | None = None,
    workers: int | None = None,
) -> FaceSet:
    """Read a set of labelled faces. docs/data.md lists the layouts and explains each option.

    source: "orl"; the path of a folder, archive, matrix file or list; or uploaded files by relative
        name, in which case nothing is read from disk.

    Raises a Question if one of the first eight options is needed, and InputError for bad input.
    """
    if shape is not None and not (len(shape) == 2 and min(shape) >= 1):
        raise InputError("The shape must be a height and a width, both above zero.")
    answers = {
        "images_per_person": images_per_person,
        "variable": variable,
        "label_variable": label_variable,
        "split_variable": split_variable,
        "shape": None if shape is None else (int(shape[0]), int(shape[1])),
        "crop": crop,
        "name_encoding": name_encoding,
        "list_encoding": list_encoding,
    }
    report = progress or (lambda done, total: None)
    options = Options(answers, max_bytes, max_pixels, report, workers or os.cpu_count() or 1)
    if source == "orl":
        return _read("ORL", _orl_table(), options) if crop or shape else load_orl()
    if isinstance(source, Mapping):
        name, files = _upload_name(source), from_upload(source, options)
    else:
        with refusing("That is not a path that can be read."):
            path = Path(os.path.abspath(Path(source).expanduser()))  # noqa: PTH100 (keeps a link's name)
            name, files = tidy(path.name), _files_at(path, options)
    return _read(name, _table(name, files, options), options)


def _upload_name(upload: Mapping[str, bytes]) -> str:
    tops = {name.partition("/")[0] for name in map(tidy, upload) if not LITTER.search(name)}
    return tops.pop() if len(tops) == 1 else "Uploaded files"


def _files_at(path: Path, options: Options) -> Files:
    name = tidy(path.name)
    if path.is_dir():
        return from_folder(path)
    if not path.is_file():
        raise InputError(f"There is no file or folder named {name}.")
    if ARCHIVE_SUFFIX.search(name):
        return from_archives({name: path}, options)
    files: Files = {name: partial(read_file, path)}
    if suffix(name) in LIST_SUFFIXES and not holds_pixel_rows(name, files[name], options):
        return files | listed_files(path, options)
    return files | other_half(path) if suffix(name) == ".npy" else files


def _table(name: str, files: Files, options: Options) -> Table:
    images = sum(bool(IMAGE_SUFFIX.search(file)) for file in files)
    matrices = {
        file: read
        for file, read in files.items()
        if suffix(file) in MATRIX_SUFFIXES or (images < 2 and holds_pixel_rows(file, read, options))
    }
    if matrices and images <= len(matrices):
        return matrix_table(matrices, options)
    return photo_table(name, files, options)


def _orl_table() -> Table:
    orl = load_orl()
    people = Column("the folder", orl.labels.tolist(), USUAL)
    numbers = {row: row for row in range(len(orl))}
    return Table(
        orl.files.tolist(), lambda row, _: Image.fromarray(orl.images[row]), [people], numbers.copy
    )


def _read(name: str, table: Table, options: Options) -> FaceSet:
    framing, usual = Framing(table, options), usual_column(table)
    rows = usual.rows if usual and usual.rows else list(table.numbers)
    _refuse_montage(table)
    framing.plan(rows, options.answers["crop"])
    person = choose_people(table, rows, framing.some, options)
    split = choose_split(table, options)
    rows = list(table.numbers) if person.name == IN_ORDER else person.rows
    framing.plan(rows, options.answers["crop"])
    keys = {label: natural(label) for label in set(person.values)}
    check_names(keys)
    ordered = sorted(rows, key=lambda row: (keys[person.values[row]], natural(table.files[row])))
    images, kept, skipped = _gather(framing, ordered, rows)
    skipped += table.skipped + _strays(table, person)
    if not kept:
        raise InputError(f"No faces could be read from {name}. {': '.join(skipped[0])}")
    return FaceSet(
        name,
        images,
        np.array(person.at(kept)),
        np.array([table.files[row] for row in kept]),
        tuple(sorted(skipped, key=lambda entry: natural(entry.file))),
        _is_test(split, kept),
        framing.crop,
        pd.DataFrame({c.name: c.at(kept) for c in attributes(table, person, split)}),
        options.choices | {"crop": Choice(framing.crop, (True, False))},
    )


def _is_test(split: Column | None, kept: list[int]) -> np.ndarray | None:
    """None unless the split has faces left on both sides."""
    if split is None or split.is_test is None:
        return None
    is_test = split.is_test[kept]
    return is_test if is_test.any() and not is_test.all() else None


def _gather(
    framing: Framing, ordered: list[int], rows: list[int]
) -> tuple[np.ndarray, list[int], list[Skipped]]:
    """The faces, their rows, and what was left out. Cropping may not lose more than a few."""
    images = np.empty((len(ordered), *framing.shape), np.uint8)
    kept: list[int] = []
    skipped: list[Skipped] = []
    faceless: list[int] = []
    few = max(2, len(rows) // 20) if framing.options.answers["crop"] is None else len(rows)
    with closing(framing.faces(ordered)) as faces:
        for row, face in zip(ordered, faces):
            if isinstance(face, str):
                skipped.append(Skipped(framing.table.files[row], face))
                if face == NO_FACE:
                    faceless.append(row)
            else:
                images[len(kept)] = face
                kept.append(row)
            if len(faceless) > few:
                break
        else:
            return images[: len(kept)], kept, skipped
    if not framing.has_small_frames:
        raise _crop_question(framing, list(images[: min(len(kept), 4)].copy()), faceless)
    framing.plan(rows, crop=False)
    return _gather(framing, ordered, rows)


def _crop_question(framing: Framing, found: list[np.ndarray], faceless: list[int]) -> Question:
    lost = [np.asarray(framing.table.read(row, 192)) for row in faceless[:4]]
    message = (
        f"No face was found in at least {len(faceless)} of the {framing.total:,} photos. Crop the "
        "others and leave those out, or use every photo whole?"
    )
    examples = {True: Example({"Kept": found, "Left out": lost}), False: Example({"Kept": lost})}
    return Question(message, "crop", (True, False), examples)


def _strays(table: Table, person: Column) -> list[Skipped]:
    reason = "Its name and place do not say who it shows, as the other files' do."
    if person.listed:
        reason = "The list gives it no person."
    return [Skipped(file, reason) for file, label in zip(table.files, person.values) if not label]


def _refuse_montage(table: Table) -> None:
    if len(table.files) == 1 and len(find_faces(np.asarray(table.read(0, PHOTO_SIDE)))) > 1:
        raise InputError(
            "This is one picture of many faces. Cut it into an image for each face, and give each "
            "person a folder."
        )
