"""Folders, archives and uploads as one thing: files by relative name, each read when needed."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import takewhile
from pathlib import Path

from facecore.data.limits import check_bytes, check_count, check_names, refusing
from facecore.errors import InputError

Reader = Callable[[int], bytes]
"""Gives a file's bytes; refuses a file of more than so many."""
Files = dict[str, Reader]

LITTER = re.compile(
    r"(^|/)(\.|__MACOSX/|@eaDir/|(Thumbs\.db|desktop\.ini|Icon\r)$)|\.(info|log|md|ini)$", re.I
)
IMAGE_SUFFIX = re.compile(r"\.(jpe?g|jfif|png|p[bgpn]m|bmp|gif|tiff?|webp|avif|hei[cf])$", re.I)
ARCHIVE_SUFFIX = re.compile(r"\.(zip|tar|tar\.gz|tgz)$", re.I)
NUMBER = re.compile(r"([0-9]+)")


def natural(name: str) -> list[str]:
    """A sort key that puts 2 before 10."""
    parts = NUMBER.split(name.casefold())
    parts[1::2] = [digits.zfill(20) for digits in parts[1::2]]
    return [*parts, "", name]


def suffix(name: str) -> str:
    _, dot, ending = name.rpartition("/")[2].rpartition(".")
    return dot + ending.lower() if dot else ""


def tidy(name: str) -> str:
    """A path from any system as a relative one, with forward slashes and composed accents."""
    text = unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode())
    parts = text.replace("\\", "/").replace("\0", "").split("/")
    return "/".join([part for part in parts if part not in ("", ".", "..")])


def shared_depth(paths: Iterable[Sequence[str]]) -> int:
    """How many leading parts all the paths have in common."""
    return len(list(takewhile(lambda parts: len(set(parts)) == 1, zip(*paths))))


def from_folder(folder: Path) -> Files:
    files: Files = {}
    for name, path in _walk(str(folder), "", frozenset()):
        files[tidy(name)] = partial(read_file, path)
        check_count(len(files))
    return without_litter(files)


def read_file(path: str | os.PathLike, limit: int) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (a Path costs more than the read)
            check_bytes("The file", os.fstat(file.fileno()).st_size, limit)
            return file.readall()
    except OSError as error:
        raise InputError(f"The file cannot be opened: {error.strerror}.") from error


def _walk(folder: str, prefix: str, above: frozenset[str]) -> Iterator[tuple[str, str]]:
    """Each file's relative name and path. Links are followed, but not round in circles."""
    real = os.path.realpath(folder) if Path(folder).is_symlink() or not above else folder
    if real in above:
        return
    with refusing(f"The folder {prefix or './'} cannot be read."):
        for entry in list(os.scandir(real)):
            if entry.is_file():
                yield prefix + entry.name, entry.path
            elif entry.is_dir() and not entry.name.startswith("."):
                yield from _walk(entry.path, f"{prefix}{entry.name}/", above | {real})


def without_litter(files: Files) -> Files:
    check_names(files)
    return {name: read for name, read in files.items() if not LITTER.search(name)}
