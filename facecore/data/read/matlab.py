"""The numbers, text and cells in a MATLAB file, versions 5 to 7, or in Octave's text format.

SciPy's reader is not used: one altered byte can crash its process, and it inflates without bound.
"""

import re
import struct
import zlib
from collections.abc import Iterator
from math import prod

import numpy as np

from facecore.data.faceset import as_text
from facecore.data.limits import MAX_NAME, MB, check_bytes, check_count
from facecore.errors import InputError

TYPES = {1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 9: "f8", 12: "i8", 13: "u8"}
TEXT = {1: "utf-8", 2: "utf-8", 16: "utf-8", 18: "utf-32-le"}
MATRIX, COMPRESSED = 14, 15
CELL, STRUCT, CHAR, NUMERIC = 1, 2, 4, range(6, 16)
RESAVE = "In MATLAB or Octave, load it and save it again with save('faces.mat', '-v7')."
Parts = dict[str, np.ndarray]
"""What a variable holds: its array under "", or a struct's arrays under ".field"."""


def read_mat(name: str, data: bytes, limit: int) -> dict[str, np.ndarray]:
    """The variables by name, and a struct's fields as "name.field". `limit` is in bytes."""
    if data.startswith(b"MATLAB 7.3"):
        raise InputError(f"{name} is a MATLAB v7.3 file, which cannot be read. {RESAVE}")
    if data.startswith(b"# Created by Octave"):
        check_bytes(f"Parsed, {name}", 4 * len(data), limit)
        blocks = iter(data.decode(errors="replace").replace("\r", "").split("\n# name: ")[1:])
        arrays = [_octave_array(blocks, block) for block in blocks]
    elif data[124:128] == b"\0\1IM":
        arrays = [_array(body) for body in _unpacked(name, data, limit)]
    else:
        raise InputError(f"{name} is not a MATLAB file of a version that can be read. {RESAVE}")
    return {own + key: array for own, parts in arrays if own for key, array in parts.items()}


def _unpacked(name: str, data: bytes, limit: int) -> Iterator[memoryview]:
    left = limit
    for kind, body in _elements(memoryview(data)[128:]):
        if kind == COMPRESSED:
            declared = struct.unpack("<II", zlib.decompressobj().decompress(body, 8))[1]
            if declared > left:
                raise InputError(f"Unpacked, {name} is over the limit of {limit / MB:g} MB.")
            stream = zlib.decompressobj()
            body = memoryview(stream.decompress(body, left + 16))[8:]  # Octave miscounts text.
            if not stream.eof:
                raise EOFError
            left -= len(body)
        yield body


def _elements(data: memoryview) -> Iterator[tuple[int, memoryview]]:
    """Each element's type and bytes. Those of up to four bytes share a word with their tag."""
    at = count = 0
    while at < len(data):
        kind, size = struct.unpack_from("<II", data, at)
        if kind == MATRIX:  # Octave counts four bytes too many for a small block of text.
            size -= size % 8
        start, end = at + 8, at + 8 + size + (0 if kind == COMPRESSED else -size % 8)
        if kind >> 16:
            kind, size, start, end = kind & 0xFFFF, kind >> 16, at + 4, at + 8
        yield kind, data[start : start + size]
        at, count = end, count + 1
        check_count(count)


def _array(body: memoryview) -> tuple[str, Parts]:
    """An element's name and contents. Sparse matrices, objects and functions have none."""
    if not body or body[8] not in (CELL, STRUCT, CHAR, *NUMERIC):
        return "", {}
    (_, flags), (_, dimensions), (_, name), *parts = _elements(body)
    shape = np.frombuffer(dimensions, "<i4").tolist()
    return str(name, "latin-1"), _contents(flags[0], shape, parts)


def _contents(kind: int, shape: list[int], parts: list[tuple[int, memoryview]]) -> Parts:
    if 0 in shape:
        return {}
    if kind == CELL:
        return _cells([_array(part)[1] for _, part in parts], shape)
    if kind == STRUCT:
        fields = np.frombuffer(parts[1][1], f"S{parts[0][1][0]}").tolist()
        values = [_array(part)[1] for _, part in parts[2:]]
        return _struct(
            {f.decode(): _cells(values[i :: len(fields)], shape) for i, f in enumerate(fields)}
        )
    stored, raw = parts[0]
    if kind == CHAR:
        check_count(shape[0])
        text = str(raw, TEXT.get(stored, "utf-16-le"), "replace")
        if len(text) != prod(shape):  # Octave counts bytes, where MATLAB counts letters.
            return _lines(
                [str(bytes(raw[row :: shape[0]]), "utf-8", "replace") for row in range(shape[0])]
            )
        return _lines([text[row :: shape[0]] for row in range(shape[0])])
    return {"": np.frombuffer(raw, "<" + TYPES[stored]).reshape(shape, order="F")}


def _lines(lines: list[str]) -> Parts:
    return {"": np.array([line.strip()[: MAX_NAME + 1] for line in lines])}


def _struct(fields: dict[str, Parts]) -> Parts:
    return {
        f".{name}{key}": array for name, parts in fields.items() for key, array in parts.items()
    }


def _cells(cells: list[Parts], shape: list[int]) -> Parts:
    """Cells of single values become a plain array; others, an array of arrays."""
    if len(cells) == 1:
        return cells[0]
    arrays = {}
    for key in list(dict.fromkeys(key for cell in cells for key in cell))[:100]:
        inner = [cell.get(key, np.empty(0)).squeeze() for cell in cells]
        if all(array.size <= 1 and array.dtype != object for array in inner):
            flat = np.array([as_text(array.item()) if array.size else "" for array in inner])
        else:
            flat = np.fromiter(inner, object)
        arrays[key] = flat.reshape(shape, order="F")
    return arrays


def _octave_array(blocks: Iterator[str], block: str) -> tuple[str, Parts]:
    """One variable of Octave's text format. The blocks that follow hold its cells or fields."""
    name, _, body = block.partition("\n")
    facts = dict(re.findall(r"^# (\w+): (.*)$", body[:500], re.M))
    kind, text = facts["type"].removeprefix("global "), re.sub(r"^#.*\n?", "", body, flags=re.M)
    shape = [int(facts.get("rows", 1)), int(facts.get("columns", 1))]
    if "ndims" in facts:
        sizes, _, text = text.partition("\n")
        shape = list(map(int, sizes.split()))
    if kind.endswith("string"):
        return name, _lines(text.split("\n")[: int(facts.get("elements", 1))])
    if kind == "cell":
        cells = [_octave_array(blocks, next(blocks))[1] for _ in range(prod(shape))]
        return name, _cells(cells, shape)
    if kind.endswith("struct"):
        fields = dict(_octave_array(blocks, next(blocks)) for _ in range(int(facts["length"])))
        return name, _struct(fields)
    if not re.fullmatch(r"(u?int\d+ |float |bool )?(matrix|scalar)", kind) or 0 in shape:
        return name, {}
    line = text.replace("\n", " ").replace("NA", "nan")
    values = np.loadtxt([line], "u1" if kind.startswith("uint8") else "f8")
    return name, {"": values.reshape(shape, order="F" if "ndims" in facts else "C")}
