"""`load_faces`: from whatever a user has to a FaceSet."""

import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PIL import Image

from facecore.data.faceset import FaceSet
from facecore.data.limits import MAX_PIXELS, MAX_SET_BYTES, refusing
from facecore.data.orl import load_orl
from facecore.data.read.files import (
    LITTER,
    Files,
    from_folder,
    from_upload,
    from_zips,
    read_file,
    suffix,
    tidy,
)
from facecore.data.read.image_files import load_photos
from facecore.data.read.layouts import IMAGE_SUFFIX
from facecore.data.read.lists import LIST_SUFFIXES, listed_files
from facecore.data.read.matrices import load_matrices
from facecore.data.read.options import Options, Progress, Shape
from facecore.data.read.stacking import Entry, gather
from facecore.data.read.variables import MATRIX_SUFFIXES, other_half
from facecore.errors import InputError


def load_faces(
    source: str | os.PathLike | Mapping[str, bytes],
    *,
    images_per_person: int | None = None,
    variable: str | None = None,
    label_variable: str | None = None,
    shape: Shape | None = None,
    crop: bool | None = None,
    max_bytes: int = MAX_SET_BYTES,
    max_pixels: int = MAX_PIXELS,
    progress: Progress | None = None,
) -> FaceSet:
    """Read a set of labelled faces. docs/data.md lists the layouts.

    source: "orl"; the path of a folder, .zip, .mat, .npz, .npy or image list; or uploaded files by
        relative name, in which case nothing is read from disk.
    images_per_person: for images that are only numbered, how many in a row show one person.
    variable, label_variable: where the images and the people are, in a matrix file, a list or
        file names.
    shape: (height, width) of a matrix's flattened images; other images are scaled to it.
    crop: whether to find the faces and cut them out; by default, where the set needs it.
    max_bytes: the most memory that the images may take.
    max_pixels: the most that are decoded at once; see `read_image`.
    progress: called with the images done and their total.

    Raises a Question if one of the first four options is needed, and InputError for bad input.
    """
    if shape is not None and not (len(shape) == 2 and min(shape) >= 1):
        raise InputError("The shape must be a height and a width, both above zero.")
    shape = None if shape is None else (int(shape[0]), int(shape[1]))
    report = progress or (lambda done, total: None)
    options = Options(
        images_per_person, variable, label_variable, shape, crop, max_bytes, max_pixels, report
    )
    if isinstance(source, Mapping):
        return _load(_upload_name(source), from_upload(source), options)
    if source == "orl":
        return _load_orl(options)
    with refusing("That is not a path that can be read."):
        path = Path(os.path.abspath(Path(source).expanduser()))  # noqa: PTH100 (keeps a link's name)
        files = _files_at(path)
    return _load(tidy(path.name), files, options)


def _load(name: str, files: Files, options: Options) -> FaceSet:
    matrices = {file: read for file, read in files.items() if suffix(file) in MATRIX_SUFFIXES}
    if matrices and sum(bool(IMAGE_SUFFIX.search(file)) for file in files) <= len(matrices):
        return load_matrices(name, matrices, options)
    return load_photos(name, files, options)


def _upload_name(upload: Mapping[str, bytes]) -> str:
    tops = {name.partition("/")[0] for name in map(tidy, upload) if not LITTER.search(name)}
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
    if suffix(name) in LIST_SUFFIXES:
        return files | listed_files(path)
    return files | other_half(path) if suffix(name) == ".npy" else files


def _load_orl(options: Options) -> FaceSet:
    orl = load_orl()
    if not options.crop and options.shape is None:
        return orl
    rows = zip(orl.files.tolist(), orl.labels.tolist(), orl.images)
    entries = [Entry(file, who, False, partial(Image.fromarray, face)) for file, who, face in rows]
    return gather(orl.name, entries, [], orl.images[0].shape, options)
