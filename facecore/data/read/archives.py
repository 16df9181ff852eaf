"""The files in zips, tars and uploads, read without being unpacked to disk."""

import gzip
import tarfile
import zlib
from collections.abc import Iterator, Mapping
from functools import partial
from io import BufferedReader, BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from facecore.data.limits import (
    MAX_ARCHIVE_BYTES,
    MB,
    check_bytes,
    check_count,
    check_names,
    refusing,
)
from facecore.data.read.code_pages import code_page
from facecore.data.read.files import ARCHIVE_SUFFIX, Files, Reader, suffix, tidy, without_litter
from facecore.data.read.options import Options
from facecore.errors import InputError

Member = tuple[str, int, Reader]
"""A name, with any bytes that are not UTF-8 escaped; the size unpacked; and how to read it."""


def from_upload(upload: Mapping[str, bytes], options: Options) -> Files:
    """Uploaded files. Archives are opened, unless they are strays among the images."""
    check_count(len(upload))
    contents = {tidy(name): data for name, data in upload.items()}
    loose = without_litter({name: partial(_read_bytes, data) for name, data in contents.items()})
    archives = {name: contents[name] for name in loose if ARCHIVE_SUFFIX.search(name)}
    if sum(suffix(name) not in (".csv", ".txt") for name in loose.keys() - archives.keys()) > 1:
        return loose
    return from_archives(archives, options) | {n: loose[n] for n in loose if n not in archives}


def from_archives(archives: Mapping[str, Path | bytes], options: Options) -> Files:
    """The members of some archives. With several, each stands for a folder of its name."""
    members: list[tuple[str, str, Reader]] = []
    total = 0
    for name, source in archives.items():
        folder = ARCHIVE_SUFFIX.sub("/", name) if len(archives) > 1 else ""
        is_zip = suffix(name) in (".zip", ".npz")
        for member, size, read in _zip(name, source) if is_zip else _tar(name, source, options):
            members.append((folder, member, read))
            total += size
            check_bytes(f"Unpacked, {name}", total, MAX_ARCHIVE_BYTES)
            check_count(len(members))
    raw = {m: m.encode(errors="surrogateescape") for _, m, _ in members if _is_escaped(m)}
    page = code_page(b"\n".join(raw.values()), "name_encoding", "cp437", options)
    names = {member: name.decode(page, "replace") for member, name in raw.items()}
    files = {tidy(folder + names.get(member, member)): read for folder, member, read in members}
    return without_litter(files)


def _is_escaped(name: str) -> bool:
    return not name.isascii() and any("\udc80" <= letter <= "\udcff" for letter in name)


def _read_bytes(data: bytes, limit: int) -> bytes:
    check_bytes("The file", len(data), limit)
    return data


def _zip(name: str, source: Path | bytes) -> Iterator[Member]:
    with refusing(f"{name} is not a zip file, or is damaged or cut short."):
        archive = ZipFile(source if isinstance(source, Path) else BytesIO(source))
    for member in archive.filelist:
        path = member.orig_filename
        if not path.isascii() and not member.flag_bits & 0x800:  # macOS writes UTF-8 unflagged.
            path = path.encode("cp437").decode(errors="surrogateescape")
        if not path.endswith(("/", "\\")):
            yield path, member.file_size, partial(_read_zipped, archive, member)


def _read_zipped(archive: ZipFile, member: ZipInfo, limit: int) -> bytes:
    check_bytes("The file", member.file_size, limit)
    if member.flag_bits & 1:
        raise InputError("The zip is protected by a password. Zip the files again without one.")
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # The others inflate without bound.
        raise InputError("The zip is not compressed with Deflate. Zip the files again with that.")
    with refusing("The file is damaged inside the zip."), archive.open(member) as file:
        return file.read(member.file_size)


class _Guarded(BufferedReader):
    """`tarfile` reads a header of any length, and takes a damaged one for the archive's end."""

    allowed, last = MB, b""

    def read(self, size: int | None = -1) -> bytes:
        self.allowed -= size or 0
        check_bytes("A header in the archive", MB - self.allowed, MB)
        self.last = super().read(size)
        return self.last


def _tar(name: str, source: Path | bytes, options: Options) -> Iterator[Member]:
    """A .tar.gz can only be read from its start, so each member is kept, packed by itself."""
    held, readers = 0, {}
    limit = 2 * options.max_bytes + MB
    with (
        refusing(f"{name} is not a tar file, or is damaged or cut short."),
        source.open("rb") if isinstance(source, Path) else BufferedReader(BytesIO(source)) as file,
    ):
        stream: Any = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
        for member, content in _tar_members(name, _Guarded(stream)):
            if content:
                packed = _packed(content, limit - held)
                held += len(packed)
                check_bytes(f"In memory, {name}", held, limit)
                readers[member.name] = partial(_unpacked, packed, member.size)
            if read := readers.get(member.linkname if member.islnk() else member.name):
                yield member.name, member.size, read


def _tar_members(name: str, stream: _Guarded) -> Iterator[tuple[tarfile.TarInfo, Any]]:
    archive: Any = tarfile.TarFile(fileobj=stream, encoding="utf-8")
    for count, member in enumerate(iter(archive.next, None)):
        check_count(count // 2)  # Folders are members too.
        check_names([member.name])
        check_bytes(f"Unpacked, {name}", member.offset_data + member.size, MAX_ARCHIVE_BYTES)
        archive.members, archive.pax_headers = [], {}  # It would keep every header.
        stream.allowed = member.size + MB
        yield member, archive.extractfile(member) if member.isfile() else None
        stream.allowed = MB
    if stream.last != bytes(tarfile.BLOCKSIZE):
        raise EOFError
    stream.read(MB // 2)  # A gzip's checksum comes after the padding.


def _packed(file: Any, limit: int) -> bytes:
    """Stops once it is over the limit."""
    packer, packed = zlib.compressobj(1), bytearray()
    while len(packed) <= limit and (block := file.read(MB)):
        packed += packer.compress(block)
    return bytes(packed + packer.flush())


def _unpacked(packed: bytes, size: int, limit: int) -> bytes:
    check_bytes("The file", size, limit)
    return zlib.decompress(packed)
