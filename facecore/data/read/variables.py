"""The named arrays in .mat, .npz and .npy files. Nothing is ever unpickled."""

from contextlib import suppress
from functools import partial
from io import BytesIO
from pathlib import Path

import numpy as np

from facecore.data.limits import MAX_MATRIX_BYTES, MB, refusing
from facecore.data.read.files import Files, from_zips, read_file, suffix, tidy
from facecore.data.read.matlab import read_mat
from facecore.errors import InputError

MATRIX_SUFFIXES = (".mat", ".npz", ".npy")
Variables = dict[str, np.ndarray]


def read_variables(files: Files, max_bytes: int) -> Variables:
    """Every array of numbers or text, named "file: variable" if there are several files."""
    left = min(MAX_MATRIX_BYTES, 2 * max_bytes + MB)
    variables: Variables = {}
    for file, read in files.items():
        with refusing(f"{file} is damaged or cut short, or is not a {suffix(file)} file."):
            found = _read(file, read(left), left)
        left -= sum(array.nbytes for array in found.values())
        prefix = f"{file}: " if len(files) > 1 and suffix(file) != ".npy" else ""
        variables |= {prefix + name: array.squeeze() for name, array in found.items()}
    return {
        name: _from_one_hot(array)
        for name, array in variables.items()
        if array.size > 1 and array.nbytes and array.dtype.kind in "buifUS"
    }


def other_half(path: Path) -> Files:
    """The .npy files beside this one that could make a pair of images and labels with it."""

    def is_vector(file: Path) -> bool:
        with suppress(Exception):
            return _from_one_hot(np.load(file, mmap_mode="r").squeeze()).ndim == 1
        return True  # Reading it in earnest will say what is wrong.

    wanted = not is_vector(path)
    beside = [file for file in path.parent.glob("[!.]*.npy") if is_vector(file) == wanted]
    return {tidy(file.name): partial(read_file, file) for file in sorted(beside)}


def _read(file: str, data: bytes, limit: int) -> Variables:
    if suffix(file) == ".mat":
        return read_mat(file, data, limit)
    if suffix(file) == ".npy":
        return {file[:-4]: _read_npy(file, data)}
    variables: Variables = {}
    for name, read in from_zips({file: data}).items():
        if suffix(name) == ".npy":
            variables[name[:-4]] = array = _read_npy(name, read(limit))
            limit -= array.nbytes
    return variables


def _read_npy(file: str, data: bytes) -> np.ndarray:
    if b"'|O'" in data[:128]:
        raise InputError(
            f"{file} holds pickled Python objects, which are not safe to read. "
            "Save it as numbers or text, for example with array.astype(str)."
        )
    return np.lib.format.read_array(BytesIO(data), allow_pickle=False)


def _from_one_hot(array: np.ndarray) -> np.ndarray:
    """Labels stored as a neural network's targets, as people 1, 2..."""
    if array.ndim != 2 or array.dtype.kind in "US" or np.count_nonzero(array) != max(array.shape):
        return array
    return array.argmax(axis=int(np.argmin(array.shape))) + 1
