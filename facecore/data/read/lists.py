"""Lists of path and person: a CSV from a spreadsheet, or OpenCV's `path;label`."""

import csv
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from charset_normalizer import from_bytes

from facecore.data.faceset import Skipped
from facecore.data.limits import MAX_FILES, MAX_LIST_BYTES
from facecore.data.read.files import Files, from_folder, read_file, shared_depth, suffix, tidy
from facecore.data.read.layouts import IMAGE_SUFFIX, one_spelling
from facecore.errors import InputError, Question

LIST_SUFFIXES = (".csv", ".tsv", ".txt", ".ext", ".lst", ".list")
PERSON_HEADING = re.compile(r"(label|person|subject|identity|class|name)([ _]?(id|name))?", re.I)
NO_VALUE = re.compile(r"|NaN|nan|NULL|n/a|#?N/A|#[A-Z/0]+[!?]")
Table = list[list[str]]
Finder = Callable[[str], str | None]


def read_lists(
    lists: Files, images: list[str], heading: str | None
) -> tuple[dict[str, str], list[str], list[Skipped]]:
    """Each listed image's person; its path under its list's name (train/s1/1.pgm); the rest."""
    people: dict[str, str] = {}
    places: dict[str, str] = {}
    skipped: list[Skipped] = []
    find = finder(images if lists else [])
    for name, read in lists.items():
        pairs, missing = _read_list(read(MAX_LIST_BYTES), find, heading)
        if not pairs and not missing and suffix(name) != ".txt":
            missing = [Skipped(name, "It is not a list of these images and their people.")]
        skipped += missing
        for file, person in pairs:
            if people.setdefault(file, person) != person:
                raise InputError(f"{file} is listed both as {people[file]} and as {person}.")
            places[file] = f"{Path(name).stem}/{file}"
    return one_spelling(people), list(places.values()), skipped


def _read_list(
    data: bytes, find: Finder, heading: str | None
) -> tuple[list[tuple[str, str]], list[Skipped]]:
    """The (file, person) pairs, and the rows left out. Both are empty if this is no such list."""
    table, column = _best_table(data, find)
    rows = [row for row in table if column < len(row) and row[column]]
    first = next((i for i, row in enumerate(rows) if _is_path(row[column], find)), len(rows))
    header, rows = rows[first - 1] if first else [], rows[first:]
    if not table or 2 * sum(_is_path(row[column], find) for row in rows) < len(rows) + first:
        return [], []  # Prose that happens to mention a file.
    if (label := _label_column(header, rows, column, heading)) is None:
        return [], []
    pairs, skipped = [], []
    for row in rows:
        file, person = find(row[column]), _person("".join(row[label : label + 1]))
        if file and not NO_VALUE.fullmatch(person):
            pairs.append((file, person))
        elif not file and _is_path(row[column], find):
            name = "/".join(tidy(row[column]).split("/")[-2:])
            skipped.append(Skipped(name, "The list names it, but no one file matches."))
    return pairs, skipped


def _person(cell: str) -> str:
    """A name without odd spaces or letter forms; a whole number without a spreadsheet's ".0"."""
    name = " ".join(unicodedata.normalize("NFKC", cell).replace("\0", "").split())
    return re.sub(r"^(\d+)[.,]0+$", r"\1", name)


def finder(files: Iterable[str]) -> Finder:
    """Matches a path, perhaps from another computer, with the one file whose path ends alike."""
    paths = {file: tuple(file.casefold().split("/")) for file in files}
    root = shared_depth(path[:-1] for path in paths.values())
    endings: dict[tuple[str, ...], list[str]] = {}
    for file, path in paths.items():
        for start in range(len(path)):
            endings.setdefault(path[start:], []).append(file)

    def find(cell: str) -> str | None:
        path = tuple(tidy(cell).casefold().split("/"))[-30:]
        for start in range(len(path)):
            matches = endings.get(path[start:], [])
            # With the start of the cell cut off, what is left must be the file's whole path.
            if len(matches) == 1 and (
                not start or len(path) - start >= len(paths[matches[0]]) - root
            ):
                return matches[0]
        return None

    return find


def listed_files(list_file: Path) -> Files:
    """For a list on this computer: the files at its paths, or failing that, those in its folder."""

    def find(cell: str) -> str | None:
        path = os.path.normpath(list_file.parent / cell.replace("\\", "/"))
        return path if os.path.isfile(path) else None  # noqa: PTH113 (Path raises on odd names)

    table, column = _best_table(read_file(list_file, MAX_LIST_BYTES), find)
    paths = {path for row in table for cell in row[column : column + 1] if (path := find(cell))}
    if not paths:
        beside = from_folder(list_file.parent)
        return {file: read for file, read in beside.items() if suffix(file) not in LIST_SUFFIXES}
    root = shared_depth(Path(path).parent.parts for path in paths)
    return {tidy("/".join(Path(path).parts[root:])): partial(read_file, path) for path in paths}


def _best_table(data: bytes, find: Finder) -> tuple[Table, int]:
    """The cells, split so that most of them name a file, and the column that holds those."""
    text = str(from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best() or "")
    lines = [line.lstrip(" ") for line in text.splitlines(keepends=True)[: 2 * MAX_FILES]]
    best: tuple[float, Table, int] = 0, [], 0
    for delimiter in ";,\t| ":
        with suppress(csv.Error):
            cells = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
            table = [[cell.strip() for cell in row[:100]] for row in cells]
            sample = [row for row in table[:: 1 + len(table) // 50] if len(row) > 1]
            hits = Counter(i for row in sample for i, cell in enumerate(row) if cell and find(cell))
            best = max([best, *((n, table, i) for i, n in hits.items())], key=lambda b: b[0])
    return best[1:]


def _is_path(cell: str, find: Finder) -> bool:
    return bool(find(cell) or IMAGE_SUFFIX.search(cell))


def _label_column(header: list[str], rows: Table, paths: int, heading: str | None) -> int | None:
    filled = Counter(i for row in rows for i, cell in enumerate(row) if cell and i != paths)
    used = sorted(i for i, count in filled.items() if 2 * count >= len(rows))
    columns = {"".join(header[i : i + 1]) or f"column {i + 1}": i for i in used}
    likely = [name for name in columns if PERSON_HEADING.fullmatch(name)]
    if heading in columns:
        return columns[heading]
    if len(columns) <= 1 or (heading is None and len(likely) == 1):
        return next((columns[name] for name in likely or columns), None)
    options = sorted(columns, key=lambda name: name not in likely)
    message = f"Which column of the list names the person: {', '.join(options)}?"
    raise Question(message, "label_variable", options)
