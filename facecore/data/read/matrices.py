"""A face set from a matrix file: which variables hold the faces, and which the people."""

from functools import partial

import numpy as np

from facecore.data.faceset import FaceSet
from facecore.data.limits import WORKING_SIDE
from facecore.data.pixels import grey_range, to_grey
from facecore.data.read.files import Files, suffix
from facecore.data.read.images import reduced
from facecore.data.read.layouts import runs
from facecore.data.read.options import Options
from facecore.data.read.stacking import Entry, gather
from facecore.data.read.unflatten import as_images, holds_images, images_first
from facecore.data.read.variables import Variables, read_variables
from facecore.errors import InputError, Question


def load_matrices(name: str, files: Files, options: Options) -> FaceSet:
    variables = read_variables(files, options.max_bytes)
    chosen = _pixel_variables(variables, options.variable)
    levels = max(grey_range(variables[variable]) for variable in chosen)
    by_column = any(suffix(file) == ".mat" for file in files)
    entries = []
    for part, variable in enumerate(chosen):
        pixels, people = _labelled(variables, variable, options)
        images = as_images(pixels, options.shape, by_column)
        entries += [
            Entry(f"{variable}, image {i + 1}", person, part == 1, partial(to_grey, image, levels))
            for i, (image, person) in enumerate(zip(images, people))
        ]
    return gather(name, entries, [], reduced(images.shape[1:3], WORKING_SIDE), options)


def _pixel_variables(variables: Variables, answer: str | None) -> list[str]:
    """The variable that holds the faces, or a training one and a test one."""
    names = [name for name, array in variables.items() if holds_images(array)]
    if not names:
        raise InputError("No variable holds a matrix of images.")
    if answer is None:
        names = [name for name in names if _label_variables(variables, name)] or names
        if sorted(map(_side, names)) == ["test", "train"]:
            return sorted(names, key=_side, reverse=True)
    return [_choose(names, answer, "Which variable holds the images", "variable")]


def _labelled(variables: Variables, name: str, options: Options) -> tuple[np.ndarray, list[str]]:
    """One variable with an image on each row, and their people."""
    names, answer = _label_variables(variables, name), options.label_variable
    if answer is not None or (names and options.images_per_person is None):
        question = "Which variable names the people"
        labels = variables[_choose(names, answer, question, "label_variable")]
        pixels = images_first(variables[name], len(labels), options.shape)
        return pixels, [_text(label) for label in labels.tolist()]
    pixels = images_first(variables[name], None, options.shape)
    for other, array in variables.items():
        if (
            options.images_per_person is None
            and array.ndim == 1
            and len(array) != len(pixels) < 2 * len(array)
        ):
            raise InputError(
                f"{name} has {len(pixels):,} images, but {other} {len(array):,} labels."
            )
    return pixels, runs(list(range(len(pixels))), options.images_per_person)


def _label_variables(variables: Variables, name: str) -> list[str]:
    """Vectors with an entry for each image; of several, those that go with it and repeat."""
    shape = variables[name].shape
    names = [key for key, array in variables.items() if _are_labels(array, (shape[0], shape[-1]))]
    for likely in (
        lambda key: key.rpartition(": ")[0] == name.rpartition(": ")[0],
        lambda key: _side(key) == _side(name),
        lambda key: len(np.unique(variables[key])) < len(variables[key]),
    ):
        names = list(filter(likely, names)) or names
    return names


def _are_labels(array: np.ndarray, counts: tuple[int, int]) -> bool:
    fits = array.ndim == 1 and len(array) in counts
    return fits and (array.dtype.kind != "f" or bool((array == array.round()).all()))


def _choose(names: list[str], answer: str | None, question: str, parameter: str) -> str:
    if answer in names or (answer is None and len(names) == 1):
        return answer or names[0]
    cause = "" if answer is None else f"There is no variable {answer} of the right shape. "
    if not names:
        raise InputError(cause.strip())
    raise Question(f"{cause}{question}: {', '.join(names)}?", parameter, names)


def _side(name: str) -> str:
    return next((side for side in ("train", "test") if side in name.lower()), "")


def _text(label: str | bytes | float) -> str:
    if isinstance(label, bytes):
        label = label.decode(errors="replace")
    return f"{label:.0f}" if isinstance(label, float) else str(label).strip()
