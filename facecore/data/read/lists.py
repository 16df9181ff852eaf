"""The columns that lists give: a CSV from a spreadsheet, or OpenCV's `path;label`."""

import csv
import os
import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from facecore.data.faceset import Skipped
from facecore.data.limits import MAX_FILES, MAX_LIST_BYTES
from facecore.data.read.code_pages import decode_list
from facecore.data.read.files import (
    IMAGE_SUFFIX,
    Files,
    from_folder,
    read_file,
    shared_depth,
    suffix,
    tidy,
)
from facecore.data.read.names import describes_shots
from facecore.data.read.options import Options
from facecore.data.read.table import (
    LABELLED,
    USUAL,
    Column,
    heading_claim,
    mostly,
    one_spelling,
    side,
)
from facecore.errors import InputError

LIST_SUFFIXES = (".csv", ".tsv", ".txt", ".ext", ".lst", ".list")
NO_VALUE = re.compile(r"NaN|nan|NULL|n/a|#?N/A|#[A-Z/0]+[!?]")
IMAGE_MENTION = re.compile(IMAGE_SUFFIX.pattern.removesuffix("$"), re.I)
LIST_NAME = "the list's name"
NO_MATCH = "The list names it, but no one file matches."
Cells = list[list[str]]
Entries = list[tuple[str, str]]
"""A column of a list, as pairs of file and value."""
Finder = Callable[[str], str | None]


def list_columns(
    lists: Files, images: list[str], options: Options
) -> tuple[list[str], list[Column], list[Skipped]]:
    """The images, with the listed ones first; the lists' columns; and the rows that match none."""
    merged: dict[str, Entries] = {}
    claims: dict[str, int] = {}
    skipped: list[Skipped] = []
    find = finder(images if lists else [])
    for name, read in lists.items():
        try:
            data = read(MAX_LIST_BYTES)
        except InputError as error:
            raise InputError(f"{name} cannot be read as a list. {error}") from error
        columns, missing = _read_list(name, data, find, options)
        skipped += missing
        own = {heading: _claim(heading, columns) for heading in columns}
        earlier = [heading for heading in claims if claims[heading] and heading not in own]
        for heading, entries in columns.items():
            # train.csv and test.csv need not give the person the same heading.
            key = earlier[0] if earlier and own[heading] and LIST_NAME in own else heading
            merged.setdefault(key, []).extend(entries)
            claims[key] = max(own[heading], claims.get(key, 0))
    listed = [file for entries in merged.values() for file, _ in entries]
    images = list(dict.fromkeys(listed + images))
    listing = [_column(key, merged[key], claims[key], images) for key in merged]
    return images, listing + _full_name(listing), skipped


def _full_name(columns: list[Column]) -> list[Column]:
    """A first name and a surname in columns of their own, as one."""
    parts = [c for c in columns if "name" in c.name.lower() and c.name != LIST_NAME]
    parts = [column for column in parts if column.count < len(column.rows)]
    values = [" ".join(words).strip() for words in zip(*(column.values for column in parts))]
    heading = " and ".join(column.name for column in parts)
    return [Column(heading, values, listed=True, derived=True)] if parts[1:] else []


def _claim(heading: str, columns: dict[str, Entries]) -> int:
    if heading == LIST_NAME or describes_shots(value for _, value in columns[heading]):
        return 0
    if len(columns.keys() - {LIST_NAME}) > 1:
        return heading_claim(heading)
    return heading_claim(heading) or (LABELLED if heading.startswith("column ") else USUAL)


def _column(heading: str, entries: Entries, claim: int, images: list[str]) -> Column:
    values: dict[str, str] = {}
    fault = ""
    for (file, _), value in zip(entries, one_spelling([value for _, value in entries])):
        if value and values.setdefault(file, value) != value:
            fault = f"{file} is listed both as {values[file]} and as {value}."
    return Column(heading, [values.get(file, "") for file in images], claim, True, fault=fault)


def _read_list(
    name: str, data: bytes, find: Finder, options: Options
) -> tuple[dict[str, Entries], list[Skipped]]:
    is_note = suffix(name) == ".txt"
    if is_note and not _names_files(data, find):
        return {}, []
    trial = replace(options, choices={})  # Its code page is no choice to show unless it is a list.
    header, rows, paths = _listing(decode_list(data, trial), find)
    if not rows or _holds_pairs(rows, find):
        return {}, [] if is_note else [Skipped(name, "It is not a list with a row for each image.")]
    options.choices |= trial.choices
    files = [find(row[paths]) for row in rows]
    columns = {}
    for i in range(max(map(len, rows))):
        values = [_value(_cell(row, i)) for row in rows]
        if i != paths and 2 * sum(bool(_cell(row, i)) for row in rows) >= len(rows):
            heading = _cell(header, i) or f"column {i + 1}"
            columns[heading] = [(file, value) for file, value in zip(files, values) if file]
    if side(Path(name).stem):
        columns[LIST_NAME] = [(file, Path(name).stem) for file in files if file]
    return columns, _unmatched([row[paths] for row in rows], find)


def _unmatched(cells: list[str], find: Finder) -> list[Skipped]:
    has_endings = bool(IMAGE_SUFFIX.search(cells[0]))  # If so, a row without is a total.
    lost = ["/".join(tidy(cell).split("/")[-2:]) for cell in cells if not find(cell)]
    return [Skipped(end, NO_MATCH) for end in lost if IMAGE_SUFFIX.search(end) or not has_endings]


def _names_files(data: bytes, find: Finder) -> bool:
    """A note, whose lines seldom mention an image, is not worth a question about its code page."""
    lines = data.replace(b"\0", b"").splitlines()
    if mostly(IMAGE_MENTION.search(line.decode("latin-1")) for line in lines if line.strip()):
        return True
    return bool(_best_table(data.decode(errors="replace"), find)[0])


def _listing(text: str, find: Finder) -> tuple[list[str], Cells, int]:
    """The header, the rows and the column of paths. Prose that mentions a file has no rows."""
    table, paths = _best_table(text, find)
    rows = [row for row in table if _cell(row, paths)]
    named = [i for i, row in enumerate(rows) if find(row[paths]) or IMAGE_SUFFIX.search(row[paths])]
    if not named or 2 * len(named) < len(rows):
        return [], [], paths
    first = named[0]
    header = rows[first - 1] if first else []
    return header, rows[first:], paths


def _holds_pairs(rows: Cells, find: Finder) -> bool:
    """Whether most rows name a second image, as lists for verification do."""
    sample = rows[:20]
    paths = ([cell for cell in row if "/" in cell or IMAGE_SUFFIX.search(cell)] for row in sample)
    return mostly(len(set(map(find, cells)) - {None}) > 1 for cells in paths)


def _cell(row: list[str], column: int) -> str:
    return row[column] if column < len(row) else ""


def _value(cell: str) -> str:
    """Text without odd spaces or letter forms; a whole number without a spreadsheet's ".0"."""
    text = " ".join(unicodedata.normalize("NFKC", cell).replace("\0", "").split())
    return "" if NO_VALUE.fullmatch(text) else re.sub(r"^(\d+)[.,]0+$", r"\1", text)


def finder(files: Iterable[str]) -> Finder:
    """Matches a path, perhaps from another computer, with the one file whose path ends alike."""
    paths = {file: tuple(file.casefold().split("/")) for file in files}
    root = shared_depth(path[:-1] for path in paths.values())
    endings: dict[tuple[str, ...], list[str]] = {}
    for file, path in paths.items():
        stem = IMAGE_SUFFIX.sub("", path[-1])
        # A spreadsheet turns 007 into 7.
        for name in {path[-1], stem, str(int(stem)) if stem.isdecimal() else stem}:
            for start in range(len(path)):
                endings.setdefault((*path[start:-1], name), []).append(file)

    @cache
    def find(cell: str) -> str | None:
        path = tuple(tidy(cell).casefold().split("/"))[-30:]
        for start in range(len(path)):
            matches = endings.get(path[start:], [])
            # With the start of the cell cut off, what is left must be the file's whole path.
            if len(matches) == 1:
                is_whole = len(path) - start >= len(paths[matches[0]]) - root
                if not start or is_whole:
                    return matches[0]
        return None

    return find


def listed_files(list_file: Path, options: Options) -> Files:
    """For a list on this computer: the files at its paths, or failing that, those in its folder."""

    def find(cell: str) -> str | None:
        path = os.path.normpath(list_file.parent / cell.replace("\\", "/"))
        return path if os.path.isfile(path) else None  # noqa: PTH113 (Path raises on odd names)

    table, column = _best_table(decode_list(read_file(list_file, MAX_LIST_BYTES), options), find)
    paths = {path for row in table for cell in row[column : column + 1] if (path := find(cell))}
    if not paths:
        beside = from_folder(list_file.parent)
        return {file: read for file, read in beside.items() if suffix(file) not in LIST_SUFFIXES}
    root = shared_depth(Path(path).parent.parts for path in paths)
    return {tidy("/".join(Path(path).parts[root:])): partial(read_file, path) for path in paths}


def _best_table(text: str, find: Finder) -> tuple[Cells, int]:
    """The cells, split so that they name the most files, and the column that names them."""
    lines = [line.lstrip(" ") for line in text.splitlines(keepends=True)[: 2 * MAX_FILES]]
    best: tuple[tuple[float, ...], Cells, int] = (0, True), [], 0
    for delimiter in ";,\t| ":
        with suppress(csv.Error):
            cells = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
            table = [[cell.strip() for cell in row[:100]] for row in cells]
            sample = table[:: 1 + len(table) // 50]
            for column in range(max(map(len, sample), default=0)):
                hits = {find(_cell(row, column)): row for row in sample if _cell(row, column)}
                rows = [row for file, row in hits.items() if file]
                # A bare 7 may name 7.png, but is likelier to be a label or a row's number.
                count = sum(0.4 if row[column].isdigit() else 1 for row in rows)
                score = count, any(row[1:] for row in rows)
                best = max(best, (score, table, column), key=lambda entry: entry[0])
    return best[1:]
