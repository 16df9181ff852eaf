"""A table from matrix files: a column for each axis of an array or cell, and each variable."""

import re
from collections.abc import Iterator
from math import prod

import numpy as np

from facecore.data.faceset import as_text
from facecore.data.limits import check_count
from facecore.data.pixels import grey_range, to_grey
from facecore.data.read.files import IMAGE_SUFFIX, Files, shared_depth, suffix, tidy
from facecore.data.read.names import path_columns
from facecore.data.read.options import Options
from facecore.data.read.table import USUAL, Column, Table, heading_claim, side
from facecore.data.read.unflatten import as_images, image_axes, likeliest_axes
from facecore.data.read.variables import Variables, read_variables
from facecore.errors import Example, InputError, Question

Place = tuple[int, ...]
ALL = "all of them"
SIDE_WORD = re.compile("train|trn|test|tst|val|gallery|probe")


def matrix_table(files: Files, options: Options) -> Table:
    variables = read_variables(files, options)
    by_column = any(suffix(file) == ".mat" for file in files)
    chosen = _pixel_variables(variables, by_column, options)
    levels = max(grey_range(_extremes(variables[name])) for name in chosen)
    names: list[str] = []
    images: list[np.ndarray] = []
    columns: list[Column] = []
    for name in chosen:
        places, found = _images(variables, name, by_column, options)
        related = {key: array for key, array in variables.items() if _belongs(key, name, chosen)}
        own = _columns(related, name, places, options)
        own.append(Column("the train and test variables", [_side(name)] * len(found)))
        own.append(Column("the variable's name", [name] * len(found), derived=bool(_side(name))))
        columns = _joined(columns, own) if columns else own
        names += [f"{name}, image {i + 1}" for i in range(len(found))]
        images += found
    numbers = {row: row for row in range(len(images))}
    shape = images[-1].shape[:2]
    return Table(names, lambda row, _: to_grey(images[row], levels), columns, numbers.copy, shape)


def _leaves(array: np.ndarray, place: Place = ()) -> Iterator[tuple[Place, np.ndarray]]:
    """The arrays in a variable, each with the indices of the cells that hold it."""
    if array.dtype != object:
        yield place, array
        return
    for index in np.ndindex(array.shape[::-1]):
        if array[index[::-1]].size:
            yield from _leaves(array[index[::-1]], place + index[::-1])


def _extremes(array: np.ndarray) -> np.ndarray:
    return np.array([(leaf.min(), leaf.max()) for _, leaf in _leaves(array)])


def _layouts(array: np.ndarray) -> tuple[np.ndarray, list[tuple[int, ...]]]:
    """A variable's fullest array, and the axes of it that could hold an image."""
    leaves = [leaf for _, leaf in _leaves(array)]
    if not leaves or any(leaf.dtype.kind not in "buif" for leaf in leaves):
        return array, []
    fullest = max(leaves, key=lambda leaf: (leaf.ndim, leaf.size))
    in_cells = array.dtype == object
    layouts = [axes for axes in image_axes(fullest.shape) if in_cells or len(axes) < array.ndim]
    return fullest, layouts


def _pixel_variables(variables: Variables, by_column: bool, options: Options) -> list[str]:
    """The variable that holds the faces, or several: train and test, or one for each person."""
    names = [name for name, array in variables.items() if _layouts(array)[1]]
    if not names:
        raise InputError("No variable holds a matrix of images.")
    counts = _label_counts(variables)
    likely = [name for name in names if counts & set(variables[name].shape)] or names
    if options.answers["variable"] is None and sorted(map(_side, likely)) == ["test", "train"]:
        return sorted(likely, key=_side, reverse=True)

    def example(name: str) -> Example:
        try:
            name = likely[0] if name == ALL else name
            _, images = _images(variables, name, by_column, options)
            levels = grey_range(_extremes(variables[name]))
            return Example({"": [np.asarray(to_grey(image, levels)) for image in images[:4]]})
        except Question as question:
            return next(iter(question.examples.values()))
        except InputError:
            return Example({})

    names, clear = list(dict.fromkeys(likely + names)), likely[0] if len(likely) == 1 else None
    if clear is None:
        names.append(ALL)
    question = "Several variables could hold the faces. Which does?"
    chosen = options.choose("variable", names, clear, question, example)
    return likely if chosen == ALL else [chosen]


def _images(
    variables: Variables, name: str, by_column: bool, options: Options
) -> tuple[list[Place], list[np.ndarray]]:
    """A variable's images in the order stored, and each one's index along the other axes."""
    fullest, layouts = _layouts(variables[name])
    counts = set() if variables[name].dtype == object else _label_counts(variables)
    axes = likeliest_axes(fullest, layouts, counts, options.answers["shape"])
    others = [axis for axis in range(fullest.ndim) if axis not in axes]
    step = -1 if by_column else 1
    places: list[Place] = []
    stacks = []
    for place, leaf in _leaves(variables[name]):
        if leaf.ndim < fullest.ndim:  # A cell with one image, or with a grey one.
            if fullest.ndim - leaf.ndim != len(others or axes[2:]):
                raise InputError(f"The cells of {name} do not all hold images of one kind.")
            leaf = np.expand_dims(leaf, others or axes[2:])
        check_count(len(places) + prod(leaf.shape[axis] for axis in others))
        outer = [leaf.shape[axis] for axis in others[::step]]
        places += [place + index[::step] for index in np.ndindex(*outer)]
        stack = leaf.transpose(*others[::step], *axes)
        stacks.append(stack.reshape(-1, *stack.shape[len(others) :]))
    if len({stack.shape[1:] for stack in stacks}) == 1:
        pixels = np.concatenate(stacks) if len(stacks) > 1 else stacks[0]  # Spares a large copy.
        return places, list(as_images(pixels, by_column, options))
    if len(axes) == 1:
        raise InputError(f"The flattened images in {name} are not all of one length.")
    return places, [image.squeeze() for stack in stacks for image in stack]


def _is_labels(array: np.ndarray) -> bool:
    if array.dtype.kind == "f":
        return bool(((array == array.round()) | np.isnan(array)).all())
    return array.dtype != object


def _label_counts(variables: Variables) -> set[int]:
    return {array.size for array in variables.values() if array.ndim == 1 and _is_labels(array)}


def _columns(others: Variables, name: str, places: list[Place], options: Options) -> list[Column]:
    depth = min(map(len, places))
    indices = np.array([place[:depth] for place in places]).reshape(len(places), depth)
    columns = [column for key in others if (column := _column_of(key, others[key], indices))]
    if depth > 1:
        columns += [
            Column(f"index {i + 1}", list(map(str, indices[:, i] + 1))) for i in range(depth)
        ]
    labels = _label_columns(columns, others, name)
    for column in labels:
        usual = USUAL if others[column.name].size == len(places) else 0
        column.claim = heading_claim(re.split(r"[.:] ?", column.name)[-1]) or usual
    if not columns and not options.answers["images_per_person"]:
        _refuse_miscounted_labels(others, name, len(places))
    paths = [c.values for c in columns if c.listed and all(map(IMAGE_SUFFIX.search, c.values))]
    if paths and not labels:
        columns += path_columns(list(map(tidy, paths[0])), with_fields=True)
    return columns


def _label_columns(columns: list[Column], others: Variables, name: str) -> list[Column]:
    """Those that could label the images in `name`; if there are any, those of its side and file."""
    listed = [column for column in columns if column.listed]
    labels = [c for c in listed if _is_labels(others[c.name]) and c.count < len(c.values)]
    labels = [c for c in labels if _side(c.name) == _side(name)] or labels
    return [c for c in labels if c.name.rpartition(": ")[0] == name.rpartition(": ")[0]] or labels


def _refuse_miscounted_labels(others: Variables, name: str, images: int) -> None:
    for key, array in others.items():
        is_near = array.ndim == 1 and images / 2 < len(array) < 2 * images
        if is_near and _is_labels(array) and len(np.unique(array)) < len(array):
            raise InputError(f"{name} has {images:,} images, but {key} {len(array):,} labels.")


def _side(name: str) -> str:
    return next((word for word in ("train", "test") if word in name.lower()), side(name))


def _belongs(key: str, name: str, chosen: list[str]) -> bool:
    """Whether a variable may speak of the images in `name`: ytr does of Xtr, and not of Xte."""
    if key == name:
        return False
    if _side(name):
        return _side(key) in ("", _side(name))
    shared = {
        other: shared_depth([key, other]) + shared_depth([key[::-1], other[::-1]])
        for other in chosen
    }
    return shared[name] == max(shared.values())


def _column_of(key: str, array: np.ndarray, indices: np.ndarray) -> Column | None:
    """What a variable says of each image: directly, along an axis, or by counting runs."""
    sizes = tuple(indices.max(axis=0) + 1)
    if array.dtype == object:
        return None
    if array.shape == (len(indices),):
        values = array
    elif array.shape == sizes[: array.ndim]:
        values = array[tuple(indices.T[: array.ndim])]
    elif array.ndim == 1 and sizes.count(len(array)) == 1:
        values = array[indices[:, sizes.index(len(array))]]
    elif _are_counts(array) and array.sum(dtype=float) == len(indices):
        people = np.repeat(np.arange(len(array)) + 1, array.astype(int))
        return Column(key, list(map(str, people)), USUAL)
    else:
        return None
    return Column(key, list(map(as_text, values.tolist())), listed=True)


def _are_counts(array: np.ndarray) -> bool:
    return array.ndim == 1 and array.dtype.kind in "uif" and _is_labels(array) and array.min() >= 0


def _joined(train: list[Column], test: list[Column]) -> list[Column]:
    """The columns that both halves have, such as trainY and testY."""

    def key(column: Column, half: list[Column]) -> str:
        is_only = column.claim and sum(bool(other.claim) for other in half) == 1
        return "" if is_only else SIDE_WORD.sub("", column.name.lower())

    rest = {key(column, test): column.values for column in test}
    shared = [column for column in train if key(column, train) in rest]
    if not any(c.claim for c in shared) and any(c.claim for c in train + test):
        raise InputError("Only one of the training and test variables has labels. Load it alone.")
    return [
        Column(c.name, c.values + rest[key(c, train)], c.claim, c.listed, c.derived) for c in shared
    ]
