"""The people who are enrolled, and naming the faces in a photo."""

import hashlib
import os
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Self, TypeGuard

import numpy as np

from facecore.data import Face, FaceSet, crop_face, find_faces
from facecore.errors import InputError, Question
from facecore.evaluation.cache import Cache
from facecore.experiment import Recipe
from facecore.identification.background import sample_photos
from facecore.identification.elastic import ElasticVerifier
from facecore.identification.gallery_file import (
    MAX_PHOTOS,
    Photo,
    clean_name,
    free_name,
    pack,
    unpack,
)
from facecore.identification.ranking import method_scores
from facecore.identification.verifier import People, Scores, Verifier

CANDIDATES = 5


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


class Gallery:
    """`photos` holds what was enrolled, by id. `with_orl` enrols sample people beside them.

    `verifier` decides whether a face gets a name. It is not part of the saved file.
    """

    verifier: Verifier = ElasticVerifier()

    def __init__(
        self, photos: Iterable[Photo] = (), with_orl: bool = False, verifier: Verifier | None = None
    ) -> None:
        self.photos: dict[str, Photo] = {}
        self.with_orl = with_orl
        self.verifier = verifier or Gallery.verifier
        self.add(photos)
        self._fits = Cache(400 * 2**20)

    @property
    def people(self) -> list[str]:
        return list(dict.fromkeys(photo.name for photo in self.photos.values()))

    @property
    def everyone(self) -> list[Photo]:
        """The photos that a face is matched against."""
        return [*(sample_photos() if self.with_orl else ()), *self.photos.values()]

    @property
    def digest(self) -> str:
        return hashlib.sha256(f"{self.with_orl}{list(self.photos)}".encode()).hexdigest()

    def add(self, photos: Iterable[Photo]) -> None:
        """Add crops. One that a person already has is not added again, so this also merges."""
        new = {photo.id: photo for photo in photos if photo.id not in self.photos}
        if len(self.photos) + len(new) > MAX_PHOTOS:
            raise InputError(f"A gallery holds at most {MAX_PHOTOS:,} photos.")
        self.photos.update(new)

    def enrol(self, name: str, photo: np.ndarray, face: int | None = None) -> None:
        """`face` says which is meant where a photo has several, counting from 0, largest first."""
        name, faces = clean_name(name), find_faces(photo)
        if not faces:
            raise InputError("No face was found in this photo.")
        if face is None and len(faces) == 1:
            face = 0
        if face is None or face not in range(len(faces)):
            message = f"This photo shows {len(faces)} faces. Say which one is meant."
            raise Question(message, "face", range(len(faces)))
        self.add([Photo(name, faces[face].crop)])

    def enrol_set(self, faces: FaceSet, crops: Iterable[np.ndarray] | None = None) -> None:
        """Enrol every face that is not here yet. Its people never join others of the same name.

        `crops` are the set's `crop_of` each face, for a caller that has made them already.
        """
        crops = (crop_of(faces, i) for i in range(len(faces))) if crops is None else crops
        here, taken = {photo.crop.tobytes() for photo in self.photos.values()}, set(self.people)
        names = {}
        for label in faces.people:
            names[label] = free_name(clean_name(label), taken)
            taken.add(names[label])
        new = zip(faces.labels, crops)
        self.add(Photo(names[label], crop) for label, crop in new if crop.tobytes() not in here)

    def rename(self, old: str, new: str, merge: bool = False) -> None:
        old, new = self._known(old), clean_name(new)
        if new != old and new in self.people and not merge:
            raise InputError(f"Someone called “{new}” is already enrolled.")
        renamed = [replace(p, name=new) if p.name == old else p for p in self.photos.values()]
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
        self, photo: np.ndarray, method: Recipe | None = None, false_accept_rate: float = 0.01
    ) -> list[Match]:
        """A match for each face, largest first. The rate is the most strangers to be named.

        `method` ranks the people in the verifier's place. The verifier still decides on the name.
        """
        return self.match(find_faces(photo), method, false_accept_rate)

    def match(
        self,
        faces: list[Face],
        method: Recipe | None = None,
        rate: float = 0.01,
        fits: Cache | None = None,
    ) -> list[Match]:
        """`identify`, for faces that are found already. `fits` keeps the fitted method."""
        if not isinstance(method, Recipe | None):
            raise InputError('The method must be a recipe, such as PRESETS["lbph"].')
        threshold = self._threshold(rate)
        if not faces or not (self.photos or self.with_orl):
            return [Match(None, face, [], threshold) for face in faces]
        people, samples = by_person(self.photos.values()), by_person(sample_photos())
        templates = self._templates(people), self._templates(samples)
        scores = [self._scores(face.crop, *templates) for face in faces]
        named = people + samples if self.with_orl else people
        ranking = np.array([score.likeness[: len(named)] for score in scores])
        if self.needs_fit(method):
            crops = np.stack([face.crop for face in faces])
            ranking = method_scores(method, crops, ranking, people, samples, fits or self._fits)
        return [_match(*each, named, threshold) for each in zip(faces, scores, ranking)]

    def needs_fit(self, method: Recipe | None) -> TypeGuard[Recipe]:
        """Whether a method is any other than the verifier, and so has to learn the gallery."""
        return method is not None and method.recipe != self.verifier.recipe

    def _templates(self, people: list[list[Photo]]) -> list[list[object]]:
        return [[photo.template(self.verifier) for photo in own] for own in people]

    def _threshold(self, rate: float) -> float:
        if not 0 <= rate <= 0.5:
            raise InputError("The false-accept rate must be from 0 to 0.5.")
        with self.verifier.working():
            threshold = float(self.verifier.threshold(rate)) if rate else np.inf
        if np.isnan(threshold):
            raise self.verifier.fault("returned NaN as its threshold")
        return threshold

    def _scores(self, crop: np.ndarray, people: People, samples: People) -> Scores:
        with self.verifier.working():
            likeness, nearest = map(np.asarray, self.verifier.scores(crop, people, samples))
            if likeness.shape != (len(people) + len(samples),) or not np.isfinite(likeness).all():
                raise self.verifier.fault("did not return one finite likeness for each person")
        return Scores(likeness, nearest)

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


def use_verifier(verifier: Verifier) -> None:
    """Make this the verifier of every gallery that is made afterwards, the app's included."""
    if not isinstance(verifier, Verifier):
        raise InputError("Pass an instance of a subclass of facecore.Verifier.")
    Gallery.verifier = verifier


def by_person(photos: Iterable[Photo]) -> list[list[Photo]]:
    people: dict[str, list[Photo]] = {}
    for photo in photos:
        people.setdefault(photo.name, []).append(photo)
    return list(people.values())


def _match(
    face: Face, scores: Scores, ranking: np.ndarray, people: list[list[Photo]], threshold: float
) -> Match:
    """The people in the order of `ranking`, and of their likeness where that ties."""
    top = []
    for person in np.lexsort((-scores.likeness[: len(people)], -ranking))[:CANDIDATES]:
        photo = people[person][scores.nearest[person]]
        top.append(Candidate(str(photo.name), float(scores.likeness[person]), photo.crop))
    return Match(top[0].name if top[0].likeness > threshold else None, face, top, threshold)


def crop_of(faces: FaceSet, index: int) -> np.ndarray:
    """One of a set's faces, through the same crop as any photo."""
    image = faces.images[index]
    if faces.cropped:
        return image.copy()
    found = find_faces(image)
    return found[0].crop if found else crop_face(image)
