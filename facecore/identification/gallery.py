"""The people who are enrolled, and naming the faces in a photo."""

import hashlib
import os
import tempfile
from collections.abc import Iterable
from functools import cache
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from facecore.data import Face, FaceSet, crop_face, find_faces
from facecore.errors import InputError, Question
from facecore.evaluation.cache import Cache
from facecore.experiment import Recipe
from facecore.identification.background import orl_crops
from facecore.identification.gallery_file import MAX_PHOTOS, Photo, clean_name, pack, unpack
from facecore.identification.matcher import Matcher
from facecore.presets import PRESETS

DEFAULT = PRESETS["gabor-lda"].recipe
ORL_PEOPLE, ORL_EACH = 36, 5

_from_orl = Cache(200 * 2**20)


class Candidate(NamedTuple):
    """An enrolled person, with their most alike photo. A likeness is not a probability."""

    name: str
    likeness: float
    crop: np.ndarray


class Match(NamedTuple):
    """`name` is the first candidate's if their likeness is above the threshold, or else None."""

    name: str | None
    face: Face
    candidates: list[Candidate]
    threshold: float


@cache
def orl_photos() -> list[Photo]:
    """Sample people: the first images of most of ORL, which leaves others to try as strangers."""
    crops = orl_crops().reshape(40, 10, 112, 92)[:ORL_PEOPLE, :ORL_EACH]
    return [Photo(f"ORL s{i + 1}", crop) for i, person in enumerate(crops) for crop in person]


class Gallery:
    """`photos` holds what was enrolled, by id. `with_orl` enrols sample people beside them."""

    def __init__(self, photos: Iterable[Photo] = (), with_orl: bool = False) -> None:
        self.photos: dict[str, Photo] = {}
        self.with_orl = with_orl
        self.add(photos)
        self._cache = Cache(400 * 2**20)
        self._fitted: tuple[object, Matcher] | None = None

    @property
    def people(self) -> list[str]:
        return list(dict.fromkeys(photo.name for photo in self.photos.values()))

    @property
    def everyone(self) -> list[Photo]:
        """The photos that a face is matched against."""
        return [*(orl_photos() if self.with_orl else ()), *self.photos.values()]

    @property
    def digest(self) -> str:
        return hashlib.sha256(f"{self.with_orl}{list(self.photos)}".encode()).hexdigest()

    def add(self, photos: Iterable[Photo]) -> None:
        """Add crops. One that a person already has is not added again, so this also merges."""
        merged = self.photos | {photo.id: photo for photo in photos}
        if len(merged) > MAX_PHOTOS:
            raise InputError(f"A gallery holds at most {MAX_PHOTOS:,} photos.")
        self.photos = merged

    def enrol(self, name: str, photo: np.ndarray, face: int | None = None) -> None:
        """`face` says which is meant where a photo has several, counting from 0, largest first."""
        name, faces = clean_name(name), find_faces(photo)
        if not faces:
            raise InputError("No face was found in this photo.")
        if face not in range(len(faces)) and (face is not None or len(faces) > 1):
            message = f"This photo shows {len(faces)} faces. Say which one is meant."
            raise Question(message, "face", range(len(faces)))
        self.add([Photo(name, faces[face or 0].crop)])

    def enrol_set(self, faces: FaceSet, crops: Iterable[np.ndarray] | None = None) -> None:
        """Enrol every face that is not here yet. Its people never join others of the same name.

        `crops` are the set's `crop_of` each face, for a caller that has made them already.
        """
        crops = (crop_of(faces, i) for i in range(len(faces))) if crops is None else crops
        here, taken = {photo.crop.tobytes() for photo in self.photos.values()}, set(self.people)
        names = {}
        for label in faces.people:
            tries = chain([label], (f"{label} ({number})" for number in count(2)))
            names[label] = next(name for name in map(clean_name, tries) if name not in taken)
            taken.add(names[label])
        new = zip(faces.labels, crops)
        self.add(Photo(names[label], crop) for label, crop in new if crop.tobytes() not in here)

    def rename(self, old: str, new: str, merge: bool = False) -> None:
        old, new = self._known(old), clean_name(new)
        if new != old and new in self.people and not merge:
            raise InputError(f"Someone called “{new}” is already enrolled.")
        renamed = [Photo(new, p.crop) if p.name == old else p for p in self.photos.values()]
        self.photos = {photo.id: photo for photo in renamed}

    def delete(self, name: str) -> None:
        name = self._known(name)
        self.photos = {key: photo for key, photo in self.photos.items() if photo.name != name}

    def delete_photo(self, photo_id: str) -> None:
        self.photos = {key: photo for key, photo in self.photos.items() if key != photo_id}

    def _known(self, name: str) -> str:
        if (name := clean_name(name)) not in self.people:
            raise InputError(f"No one called “{name}” is enrolled.")
        return name

    def identify(
        self, photo: np.ndarray, method: Recipe = DEFAULT, false_accept_rate: float = 0.01
    ) -> list[Match]:
        """A match for each face, largest first. The rate is the share of strangers named."""
        if not isinstance(method, Recipe):
            raise InputError('The method must be a recipe, such as PRESETS["lbph"].')
        if not 0 <= false_accept_rate <= 0.5:
            raise InputError("The false-accept rate must be from 0 to 0.5.")
        faces, key = find_faces(photo), (self.digest, method.recipe)
        if not faces or not self.everyone:
            return self.match(faces, None, false_accept_rate)
        if self._fitted is None or self._fitted[0] != key:
            self._fitted = key, self.fit(method.recipe, self._cache, _from_orl)
        return self.match(faces, self._fitted[1], false_accept_rate)

    def fit(self, method: Recipe, cache: Cache, shared: Cache) -> Matcher:
        """`cache` keeps each photo's features; `shared` gets only what derives from ORL."""
        photos = self.everyone
        crops, names = np.stack([p.crop for p in photos]), np.array([p.name for p in photos])
        return Matcher(method, crops, names, cache, shared)

    def match(self, faces: list[Face], matcher: Matcher | None, rate: float) -> list[Match]:
        """`matcher` is what `fit` gave, or None where no one is enrolled."""
        if matcher is None:
            return [Match(None, face, [], np.inf) for face in faces]
        outputs, photos = matcher.outputs(np.stack([face.crop for face in faces])), self.everyone
        threshold, matches = matcher.threshold(rate), []
        for face, scores, likeness, nearest in zip(
            faces, outputs.scores, outputs.likeness, outputs.nearest
        ):
            best = np.argsort(-scores, kind="stable")[:5]
            top = [
                Candidate(str(matcher.people[i]), float(likeness[i]), photos[nearest[i]].crop)
                for i in best
            ]
            matches.append(
                Match(top[0].name if top[0].likeness > threshold else None, face, top, threshold)
            )
        return matches

    def to_bytes(self) -> bytes:
        return pack(self.photos.values(), self.with_orl)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(*unpack(data))

    def save(self, path: str | os.PathLike) -> None:
        """Replace the file in one step, so that a crash leaves the old gallery or the new."""
        path = Path(path)
        try:
            with tempfile.TemporaryDirectory(prefix=".saving-", dir=path.parent) as folder:
                draft = Path(folder, "gallery")
                draft.touch(0o600)
                with draft.open("wb") as file:
                    file.write(self.to_bytes())
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(path)
        except OSError as error:
            raise InputError(f"The gallery could not be saved: {error.strerror}.") from error

    @classmethod
    def load(cls, path: str | os.PathLike) -> Self:
        try:
            return cls.from_bytes(Path(path).read_bytes())
        except OSError as error:
            raise InputError(f"The gallery could not be read: {error.strerror}.") from error


def crop_of(faces: FaceSet, index: int) -> np.ndarray:
    """One of a set's faces, through the same crop as any photo."""
    return faces.images[index].copy() if faces.cropped else crop_face(faces.images[index])
