"""Faces and labels among the variables of .mat, .npz and .npy files."""

from contextlib import suppress
from functools import partial
from io import BytesIO
from pathlib import Path

import numpy as np

from facecore.data import layouts
from facecore.data.files import Files, from_zips, read_file, suffix, tidy
from facecore.data.limits import MAX_MATRIX_BYTES, MB, check_count, refusing
from facecore.data.matlab import read_mat
from facecore.data.unflatten import MIN_SIDE, as_images, line_lengths
from facecore.errors import InputError, Question

MATRIX_SUFFIXES = (".mat", ".npz", ".npy")
Variables = dict[str, np.ndarray]


def other_half(path: Path) -> Files:
    """The .npy files in the same folder that could be the other half of a pair with `path`."""

    def is_vector(file: Path) -> bool:
        with suppress(Exception):
            return np.load(file, mmap_mode="r").squeeze().ndim == 1
        return True  # Reading it in earnest will say what is wrong.

    wanted = [file for file in path.parent.glob("[!.]*.npy") if is_vector(file) != is_vector(path)]
    return {tidy(file.name): partial(read_file, file) for file in sorted(wanted)}


def read_variables(files: Files, max_bytes: int) -> Variables:
    """Every array of numbers or text. A pixel may be stored in up to eight bytes."""
    left = min(MAX_MATRIX_BYTES, 8 * max_bytes + MB)
    variables: Variables = {}
    for file, read in files.items():
        with refusing(f"{file} is damaged or cut short, or is not a {suffix(file)} file."):
            found = _read(file, read(left), left)
        left -= sum(array.nbytes for array in found.values())
        prefix = f"{file}: " if len(files) > 1 and suffix(file) != ".npy" else ""
        variables |= {prefix + name: array.squeeze() for name, array in found.items()}
    return {name: a for name, a in variables.items() if a.size > 1 and a.dtype.kind in "buifUS"}


def _read(file: str, data: bytes, limit: int) -> Variables:
    if suffix(file) == ".mat":
        return read_mat(file, data, limit)
    if suffix(file) == ".npy":
        if b"'|O'" in data[:128]:
            raise InputError(
                f"{file} holds pickled Python objects, which are not safe to read. "
                "Save it as numbers or text, for example with array.astype(str)."
            )
        return {file.removesuffix(".npy"): np.lib.format.read_array(BytesIO(data), False)}
    variables: Variables = {}
    for name, read in from_zips({file: data}).items():
        if suffix(name) == ".npy":
            limit -= len(member := read(limit))
            variables |= _read(name, member, limit)
    return variables


def choose_pixels(variables: Variables, variable: str | None) -> list[str]:
    """The variable that holds the faces, or a training one and a test one."""
    names = [name for name, array in variables.items() if holds_images(array)]
    if not names:
        raise InputError("No variable holds a matrix of images.")
    if variable is None:
        names = [name for name in names if _label_options(variables, name)] or names
        if sorted(map(_side, names)) == ["test", "train"]:
            return sorted(names, key=_side, reverse=True)
    return [_choose(names, variable, "Which variable holds the images", "variable")]


def holds_images(array: np.ndarray) -> bool:
    if array.dtype.kind in "US" or array.ndim not in (2, 3, 4):
        return False
    if array.ndim == 2:
        return max(array.shape) >= 64 and any(line_lengths(n) for n in array.shape)
    return sorted(array.shape)[-2] >= MIN_SIDE and (array.ndim == 3 or 3 in array.shape)


def labelled_images(
    variables: Variables,
    name: str,
    label_variable: str | None,
    images_per_person: int | None,
    shape: tuple[int, int] | None,
    by_column: bool,
) -> tuple[np.ndarray, list[str]]:
    """A view of one variable as upright images, and their people."""
    pixels, options = variables[name], _label_options(variables, name)
    if label_variable is not None or (options and images_per_person is None):
        question = "Which variable names the people"
        values = variables[_choose(options, label_variable, question, "label_variable")]
        pixels = _images_first(pixels, len(values), by_column)
        labels = [_text(value) for value in values.tolist()]
    else:
        pixels = _images_first(pixels, _count(pixels, shape), by_column)
        _check_no_stray_labels(variables, name, len(pixels), images_per_person)
        labels = layouts.runs(list(range(len(pixels))), images_per_person)
    return as_images(pixels, shape, by_column), labels


def _check_no_stray_labels(variables: Variables, name: str, count: int, each: int | None) -> None:
    for other, array in variables.items():
        if each is None and array.ndim == 1 and len(array) > count / 2:
            raise InputError(f"{name} holds {count:,} images, but {other} {len(array):,} labels.")


def _choose(options: list[str], answer: str | None, question: str, parameter: str) -> str:
    if answer in options or (answer is None and len(options) == 1):
        return answer or options[0]
    cause = "" if answer is None else f"There is no variable {answer} of the right shape. "
    if not options:
        raise InputError(cause.strip())
    raise Question(f"{cause}{question}: {', '.join(options)}?", parameter, options)


def _side(name: str) -> str:
    return next((side for side in ("train", "test") if side in name.lower()), "")


def _label_options(variables: Variables, name: str) -> list[str]:
    """Vectors with an entry for each image; of several, those that go with it and look like labels."""
    shape = variables[name].shape
    options = [key for key, array in variables.items() if array.ndim == 1 and len(array) in shape]
    for likely in (
        lambda key: key.rpartition(": ")[0] == name.rpartition(": ")[0],
        lambda key: _side(key) == _side(name),
        lambda key: len(np.unique(variables[key])) < len(variables[key]),
    ):
        options = list(filter(likely, options)) or options
    return [key for key in options if variables[key].dtype.kind != "f" or _whole(variables[key])]


def _whole(values: np.ndarray) -> bool:
    return bool((values == values.round()).all())


def _count(pixels: np.ndarray, shape: tuple[int, int] | None) -> int:
    """Without labels: the length of the axis that is least like an image's."""
    if pixels.ndim == 2:
        size = (
            shape[0] * shape[1]
            if shape
            else max(pixels.shape, key=lambda n: (bool(line_lengths(n)), n))
        )
        return pixels.shape[1] if pixels.shape[0] == size else len(pixels)
    sample = pixels[tuple(slice(200) for _ in pixels.shape)].astype(np.float32)
    first, last = (np.abs(np.diff(sample, axis=axis)).mean() for axis in (0, -1))
    return len(pixels) if first >= last or pixels.shape[-1] == 3 else pixels.shape[-1]


def _images_first(pixels: np.ndarray, count: int, by_column: bool) -> np.ndarray:
    check_count(count)
    axes = [axis for axis, length in enumerate(pixels.shape) if length == count]
    pixels = np.moveaxis(pixels, axes[-1 if by_column and pixels.ndim > 2 else 0], 0)
    flat = pixels.ndim == 2 and pixels.shape[1] >= MIN_SIDE**2
    if not flat and not (pixels.ndim > 2 and sorted(pixels.shape[1:])[:-2] in ([], [3])):
        raise InputError(f"An array of shape {pixels.shape} does not hold {count:,} images.")
    return pixels


def _text(value: str | bytes | float) -> str:
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    return (
        value.strip()
        if isinstance(value, str)
        else f"{value:.0f}"
        if isinstance(value, float)
        else str(value)
    )
