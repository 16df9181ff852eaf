"""Folders, zips and uploads as one thing: files by relative name, each read when it is needed."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from io import BytesIO
from itertools import takewhile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from facecore.data.limits import MAX_ARCHIVE_BYTES, check_bytes, check_count, check_names, refusing
from facecore.errors import InputError

Reader = Callable[[int], bytes]
"""Gives a file's bytes; refuses a file of more than so many."""
Files = dict[str, Reader]

LITTER = re.compile(
    r"(^|/)(\.|__MACOSX/|@eaDir/|(Thumbs\.db|desktop\.ini|Icon\r)$)|\.(info|log|md|ini)$", re.I
)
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
    return _without_litter(files)


def from_zips(archives: Mapping[str, Path | bytes]) -> Files:
    """The members of some archives. With several, each stands for a folder of its name."""
    files: Files = {}
    size = 0
    for name, source in archives.items():
        archive = _open_zip(name, source)
        size += sum(member.file_size for member in archive.filelist)
        check_bytes(f"Unpacked, {name}", size, MAX_ARCHIVE_BYTES)
        folder = f"{name[:-4]}/" if len(archives) > 1 else ""
        for member in archive.filelist:
            if not member.filename.endswith(("/", "\\")):
                files[tidy(folder + member.filename)] = partial(_read_member, archive, member)
        check_count(len(files))
    return _without_litter(files)


def from_upload(upload: Mapping[str, bytes]) -> Files:
    """Uploaded files. Zips are opened, unless they are strays among the images."""
    check_count(len(upload))
    contents = {tidy(name): data for name, data in upload.items() if not LITTER.search(tidy(name))}
    check_names(contents)
    zips = {name: data for name, data in contents.items() if suffix(name) == ".zip"}
    if sum(suffix(name) not in (".zip", ".csv", ".txt") for name in contents) > 1:
        zips = {}
    loose = {name: partial(_read_bytes, data) for name, data in contents.items()}
    return from_zips(zips) | {name: read for name, read in loose.items() if name not in zips}


def read_file(path: str | Path, limit: int) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (a Path costs more than the read)
            check_bytes("The file", os.fstat(file.fileno()).st_size, limit)
            return file.readall()
    except OSError as error:
        raise InputError(f"The file cannot be read: {error.strerror}.") from error


def _read_bytes(data: bytes, limit: int) -> bytes:
    check_bytes("The file", len(data), limit)
    return data


def _read_member(archive: ZipFile, member: ZipInfo, limit: int) -> bytes:
    check_bytes("The file", member.file_size, limit)
    if member.flag_bits & 1:
        raise InputError("The zip is protected by a password. Zip the files again without one.")
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # The others inflate without bound.
        raise InputError("The zip is not compressed with Deflate. Zip the files again with that.")
    with refusing("The file is damaged inside the zip."), archive.open(member) as file:
        return file.read(member.file_size)


def _open_zip(name: str, source: Path | bytes) -> ZipFile:
    file = source if isinstance(source, Path) else BytesIO(source)
    with refusing(f"{name} is not a zip file, or is damaged or cut short."):
        try:
            return ZipFile(file, metadata_encoding="utf-8")  # macOS writes it without saying so.
        except UnicodeDecodeError:
            return ZipFile(file)


def _walk(folder: str, prefix: str, above: frozenset[str]) -> Iterator[tuple[str, str]]:
    """Each file's relative name and path. Links are followed, but not round in circles."""
    real = os.path.realpath(folder) if Path(folder).is_symlink() or not above else folder
    with refusing(f"The folder {prefix or './'} cannot be read."):
        for entry in [] if real in above else list(os.scandir(real)):
            if entry.is_file():
                yield prefix + entry.name, entry.path
            elif entry.is_dir() and not entry.name.startswith("."):
                yield from _walk(entry.path, f"{prefix}{entry.name}/", above | {real})


def _without_litter(files: Files) -> Files:
    check_names(files)
    return {name: read for name, read in files.items() if not LITTER.search(name)}
