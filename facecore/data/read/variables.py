"""The named arrays in matrix files and in CSV files of pixels. Nothing is ever unpickled."""

import re
from contextlib import suppress
from functools import partial
from io import BytesIO
from itertools import dropwhile
from pathlib import Path

import numpy as np
import pandas as pd

from facecore.data.faceset import as_text
from facecore.data.limits import MAX_CSV_COLUMNS, MAX_MATRIX_BYTES, MB, check_count, refusing
from facecore.data.read.archives import from_archives
from facecore.data.read.code_pages import decode_list
from facecore.data.read.files import Files, Reader, read_file, suffix, tidy
from facecore.data.read.matlab import read_mat
from facecore.data.read.options import Options
from facecore.data.read.unflatten import MIN_SIDE, line_roughness
from facecore.errors import InputError

MATRIX_SUFFIXES = (".mat", ".npz", ".npy")
MANY_NUMBERS = re.compile(rb'(?:[,;\t ] {0,3}+"?-?[0-9][0-9.eE+-]*+"?){63}')
COUNTING = re.compile(r"(?:\.0+)?\W+".join(map(str, range(1, 11))))
"""A header of column numbers, as pandas writes."""
Variables = dict[str, np.ndarray]


def read_variables(files: Files, options: Options) -> Variables:
    """Every array of numbers, text or cells, named "file: variable" if there are several files."""
    left = _room(options)
    variables: Variables = {}
    for file, read in files.items():
        with refusing(f"{file} is damaged or cut short, or is not a {suffix(file)} file."):
            found = _read(file, read, left, options)
        left -= sum(map(_bytes_in, found.values()))
        prefix = f"{file}: " if len(files) > 1 and suffix(file) != ".npy" else ""
        for name, array in found.items():
            if array.size > 1 and array.nbytes and array.dtype.kind in "buifUSO":
                variables |= _apart(prefix + name, _from_one_hot(array.squeeze()))
    return variables


def holds_pixel_rows(file: str, read: Reader, options: Options) -> bool:
    """Whether this is text with long rows of numbers, and not a list of paths."""
    is_text = suffix(file) in (".csv", ".tsv", ".txt")
    return is_text and _has_many_numbers(read(_room(options))[-MB:])


def _has_many_numbers(text: bytes) -> bool:
    return bool(MANY_NUMBERS.search(text.replace(b"\0", b"").replace(b" ,", b",")))


def other_half(path: Path) -> Files:
    """The .npy files beside this one that could make a pair of images and labels with it."""

    def is_vector(file: Path) -> bool:
        with suppress(Exception):
            return _from_one_hot(np.load(file, mmap_mode="r").squeeze()).ndim == 1
        return True  # Reading it in earnest will say what is wrong.

    wanted = not is_vector(path)
    beside = [file for file in path.parent.glob("[!.]*.npy") if is_vector(file) == wanted]
    return {tidy(file.name): partial(read_file, file) for file in sorted(beside)}


def _room(options: Options) -> int:
    return min(MAX_MATRIX_BYTES, 2 * options.max_bytes + MB)


def _bytes_in(array: np.ndarray) -> int:
    return sum(map(_bytes_in, array.flat)) if array.dtype == object else array.nbytes


def _read(file: str, read: Reader, limit: int, options: Options) -> Variables:
    if suffix(file) == ".mat":
        return read_mat(file, read(limit), limit)
    if suffix(file) == ".npy":
        return {file[:-4]: _read_npy(file, read(limit))}
    if suffix(file) != ".npz":
        return _read_csv(decode_list(read(limit // 8), options))  # Parsed, it takes 8 times more.
    variables: Variables = {}
    for name, member in from_archives({file: read(limit)}, options).items():
        if suffix(name) == ".npy":
            variables[name[:-4]] = array = _read_npy(name, member(limit))
            limit -= array.nbytes
    return variables


def _read_csv(text: str) -> Variables:
    """A row for each face: its pixels, in columns or in one cell, and columns about it."""
    table = _csv_table(text)
    # A stray "?" is a missing pixel, and must not make its whole column a fact about the faces.
    parsed = table.select_dtypes(exclude="number").apply(pd.to_numeric, errors="coerce")
    is_mixed = parsed.notna().mean() > 0.5
    numbers = table.assign(**parsed.loc[:, is_mixed]).select_dtypes("number")
    if numbers.shape[1] >= MIN_SIDE**2:
        used = numbers.columns[_pixel_columns(numbers.to_numpy(np.float32))]
        pixels = numbers[used].to_numpy(np.float32)
    else:
        used = [max(table, key=lambda name: len(str(table[name].iloc[0])))]
        pixels = np.array([np.array(cell.split(), np.float32) for cell in table[used[0]]])
    others = table.drop(columns=used).map(as_text)
    return {"pixels": pixels} | {name: others[name].to_numpy(str) for name in others}


def _csv_table(text: str) -> pd.DataFrame:
    lines = [line for line in text.splitlines() if re.search(r"\w", line)]
    middle = lines[len(lines) // 2]
    mark = next((mark for mark in "\t;," if mark in middle), " ")
    marks = middle.strip(mark).count(mark)
    rows = list(dropwhile(lambda title: 2 * title.strip(mark).count(mark) < marks, lines))
    check_count(len(rows) - 1)
    # Each column costs pandas far more than its bytes.
    if max(len(row.split(None if mark == " " else mark)) for row in rows) > MAX_CSV_COLUMNS:
        raise InputError(f"The CSV is over the limit of {MAX_CSV_COLUMNS:,} columns. Use a .npz.")
    has_header = COUNTING.search(rows[0][:200]) or not _has_many_numbers(rows[0].encode())
    table = pd.read_csv(
        BytesIO("\n".join(rows).encode()),
        sep=mark,
        header=0 if has_header else None,
        decimal="," if mark != "," and re.search(r"\d,\d", middle) else ".",
        skipinitialspace=True,
        low_memory=False,
    )
    names = [str(name).strip() if has_header else "Unnamed" for name in table]
    table.columns = [f"column {i + 1}" if "Unnamed" in n else n for i, n in enumerate(names)]
    return table.dropna(axis=1, how="all")


def _pixel_columns(numbers: np.ndarray) -> slice:
    """Of the spans that make whole lines of an image, the one whose neighbours are most alike."""
    sample = np.nan_to_num(numbers[:: 1 + len(numbers) // 200])
    unlike = np.abs(np.diff(sample, axis=1)).mean(axis=0)
    spans = [slice(a, sample.shape[1] - b) for a in range(5) for b in range(5)]
    rough = [line_roughness(sample[:, span]) for span in spans]
    _, line = min((value, length) for lines in rough for length, value in lines.items())
    fitting = [span for span, lines in zip(spans, rough) if line in lines]
    return min(fitting, key=lambda span: unlike[span.start : span.stop - 1].sum())


def _read_npy(file: str, data: bytes) -> np.ndarray:
    if b"'|O'" in data[:128]:
        raise InputError(
            f"{file} holds pickled Python objects, which are not safe to read. "
            "Save it as numbers or text, for example with array.astype(str)."
        )
    return np.lib.format.read_array(BytesIO(data), allow_pickle=False)


def _apart(name: str, array: np.ndarray) -> Variables:
    """A narrow table of facts, or of cells with images beside their names, as its columns."""
    if array.ndim != 2 or not 0 < min(array.shape) < MIN_SIDE:
        return {name: array}
    columns = list(array if len(array) <= len(array.T) else array.T)
    if array.dtype == object:
        columns = [_plain(column) for column in columns]
    holds_arrays = [column.dtype == object for column in columns]
    if all(holds_arrays):
        return {name: array}
    apart = {f"{name}, column {i + 1}": column for i, column in enumerate(columns)}
    return apart if any(holds_arrays) else {name: array} | apart


def _plain(cells: np.ndarray) -> np.ndarray:
    is_plain = all(cell.size == 1 for cell in cells)
    return np.array([as_text(cell.item()) for cell in cells]) if is_plain else cells


def _from_one_hot(array: np.ndarray) -> np.ndarray:
    """Labels stored as a neural network's targets, as people 1, 2..."""
    if array.ndim != 2 or array.dtype.kind in "USO" or np.count_nonzero(array) != max(array.shape):
        return array
    return array.argmax(axis=int(np.argmin(array.shape))) + 1
