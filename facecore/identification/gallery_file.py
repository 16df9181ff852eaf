"""An enrolled photo, and the file that holds a gallery's photos.

The file is a zip of `manifest.json` and a PNG for each face crop. docs/identify.md describes it.
"""

import hashlib
import io
import unicodedata
import zipfile
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count
from typing import Any

import numpy as np
from PIL import Image
from pydantic import BaseModel, Field

from facecore.data.limits import MAX_NAME, refusing
from facecore.detection import CROP_SHAPE
from facecore.errors import InputError
from facecore.identification.verifier import Verifier

VERSION = 1
MAX_PHOTOS = 10_000
MAX_MANIFEST_BYTES, MAX_CROP_BYTES = 20_000_000, 50_000


def clean_name(name: object) -> str:
    """The same name however it was typed: one kind of accent, single spaces."""
    text = unicodedata.normalize("NFC", " ".join(str(name).split()))
    if not text:
        raise InputError("Give the person a name first.")
    if len(text) > MAX_NAME:
        raise InputError(f"A name can have at most {MAX_NAME} characters.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in text):
        raise InputError("A name cannot hold control characters.")
    return text


def free_name(name: str, taken: Container[str]) -> str:
    """The name, with a number after it if it is taken."""
    numbered = (f"{name[: MAX_NAME - 8].rstrip()} ({number})" for number in count(2))
    return next(other for other in chain([name], numbered) if other not in taken)


@dataclass(frozen=True, eq=False)
class Photo:
    """All that is kept of an enrolled photo: whose it is, and the (112, 92) grey crop."""

    name: str
    crop: np.ndarray
    templates: dict[Verifier, Any] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        if self.crop.shape != CROP_SHAPE or self.crop.dtype != np.uint8:
            raise InputError("Faces must be 92 × 112 crops, as `find_faces` and `crop_face` give.")

    def template(self, verifier: Verifier) -> Any:
        """Made at first use and kept with the photo, so that it goes when the photo does."""
        if verifier not in self.templates:
            with verifier.working():
                self.templates[verifier] = verifier.template(self.crop)
        return self.templates[verifier]

    @cached_property
    def id(self) -> str:
        return hashlib.sha256(self.crop.tobytes() + self.name.encode()).hexdigest()[:20]

    @cached_property
    def png(self) -> bytes:
        buffer = io.BytesIO()
        Image.fromarray(self.crop).save(buffer, "PNG", compress_level=1)
        return buffer.getvalue()


class Entry(BaseModel):
    name: str
    file: str


class Header(BaseModel):
    version: int


class Manifest(Header):
    with_orl: bool
    photos: list[Entry] = Field(max_length=MAX_PHOTOS)


def pack(photos: Iterable[Photo], with_orl: bool) -> bytes:
    files = {f"faces/{photo.id}.png": photo for photo in photos}
    entries = [Entry(name=photo.name, file=file) for file, photo in files.items()]
    manifest = Manifest(version=VERSION, with_orl=with_orl, photos=entries)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        # A bare ZipInfo carries no date, so the file does not say when anyone was enrolled.
        archive.writestr(zipfile.ZipInfo("manifest.json"), manifest.model_dump_json(indent=1))
        for file, photo in files.items():
            archive.writestr(zipfile.ZipInfo(file), photo.png)
    return buffer.getvalue()


def unpack(data: bytes) -> tuple[list[Photo], bool]:
    """All of the photos, or an `InputError`; and whether the ORL people are enrolled too."""
    with refusing("This is not a Face Lab gallery, or it is damaged."):
        archive = zipfile.ZipFile(io.BytesIO(data))
        # Unpacking the file and zipping the folder again puts everything one level down.
        found = [name for name in archive.namelist() if name.split("/")[-1] == "manifest.json"]
        (folder,) = (name.removesuffix("manifest.json") for name in found)

        def read(file: str, most: int) -> bytes:
            with archive.open(folder + file) as member:
                return member.read(most)

        text = read("manifest.json", MAX_MANIFEST_BYTES).decode("utf-8-sig")
        if Header.model_validate_json(text).version > VERSION:
            raise InputError("This gallery was saved by a newer Face Lab. Update to open it.")
        manifest = Manifest.model_validate_json(text)
        crops = (_crop(read(entry.file, MAX_CROP_BYTES)) for entry in manifest.photos)
        names = (clean_name(entry.name) for entry in manifest.photos)
        return list(map(Photo, names, crops)), manifest.with_orl


def _crop(png: bytes) -> np.ndarray:
    with Image.open(io.BytesIO(png), formats=["PNG"]) as image:
        if image.size != CROP_SHAPE[::-1]:
            raise ValueError("not a face crop")
        return np.array(image.convert("L"))
