"""The numbers and text in a MATLAB file, versions 5 to 7.

SciPy's reader is not used: one altered byte can crash its process, and it inflates without bound.
"""

import struct
import zlib
from collections.abc import Iterator

import numpy as np

from facecore.data.limits import MAX_NAME, MB, check_count
from facecore.errors import InputError

TYPES = {1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 9: "f8", 12: "i8", 13: "u8"}
COMPRESSED, UTF8 = 15, 16
CELL, STRUCT, CHAR, NUMERIC = 1, 2, 4, range(6, 16)
RESAVE = "In MATLAB, load it and save it again with save('faces.mat', '-v7')."


def read_mat(name: str, data: bytes, limit: int) -> dict[str, np.ndarray]:
    """The variables by name, and a struct's fields as "name.field". `limit` is in bytes."""
    if data.startswith(b"MATLAB 7.3"):
        raise InputError(f"{name} is a MATLAB v7.3 file, which cannot be read. {RESAVE}")
    if data[124:128] != b"\0\1IM":
        raise InputError(f"{name} is not a MATLAB file of a version that can be read. {RESAVE}")
    variables: dict[str, np.ndarray] = {}
    left = limit
    for kind, body in _elements(memoryview(data)[128:]):
        if kind == COMPRESSED:
            left -= (size := 8 + struct.unpack("<II", zlib.decompressobj().decompress(body, 8))[1])
            if left < 0:
                raise InputError(f"Unpacked, {name} is over the limit of {limit / MB:g} MB.")
            body = _inflate(body, size)
        variables |= _variables(body)
    return variables


def _inflate(body: memoryview, size: int) -> memoryview:
    stream = zlib.decompressobj()
    data = stream.decompress(body, size + 1)
    if not stream.eof:
        raise EOFError
    return memoryview(data)[8:]


def _elements(data: memoryview) -> Iterator[tuple[int, memoryview]]:
    """Each element's type and bytes. Those of up to four bytes share a word with their tag."""
    at = count = 0
    while at < len(data):
        kind, size = struct.unpack_from("<II", data, at)
        start, end = at + 8, at + 8 + size + (0 if kind == COMPRESSED else -size % 8)
        if kind >> 16:
            kind, size, start, end = kind & 0xFFFF, kind >> 16, at + 4, at + 8
        yield kind, data[start : start + size]
        at, count = end, count + 1
        check_count(count)


def _variables(body: memoryview, field: str = "") -> dict[str, np.ndarray]:
    if not body or body[8] not in (CELL, STRUCT, CHAR, *NUMERIC):
        return {}
    (_, flags), (_, dimensions), (_, own_name), *parts = _elements(body)
    name, shape = field or str(own_name, "latin-1"), np.frombuffer(dimensions, "<i4").tolist()
    if flags[0] == STRUCT:
        fields = (
            np.frombuffer(parts[1][1], f"S{parts[0][1][0]}").tolist() if max(shape) == 1 else []
        )
        inner = (
            _variables(part, f"{name}.{f.decode()}") for f, (_, part) in zip(fields, parts[2:])
        )
        return {key: value for found in inner for key, value in found.items()}
    if flags[0] == CELL:
        cells = [cell for _, part in parts for cell in _variables(part, name).values()]
        if len(cells) != len(parts) or len({cell.shape for cell in cells}) != 1:
            return {}
        return {name: np.stack(cells)}
    kind, raw = parts[0]
    if flags[0] == CHAR:
        text = str(raw, "utf-8" if kind in (2, UTF8) else "utf-16-le")
        rows = shape[0] if text else 0
        check_count(rows)
        return {name: np.array([text[row::rows].strip()[: MAX_NAME + 1] for row in range(rows)])}
    return {name: np.frombuffer(raw, "<" + TYPES[kind]).reshape(shape, order="F")}
