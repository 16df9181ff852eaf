"""Adding people to a gallery without joining two of them, or making one into two, unasked."""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from facecore.identification.gallery import Gallery
from facecore.identification.gallery_file import Photo, free_name


class Doubt(NamedTuple):
    """A newcomer, and the enrolled people whom they may be: by a shared photo, or by their name."""

    name: str
    same_photo: list[str]
    like_name: list[str]


def spelling(name: str) -> str:
    """What is left of a name without its capitals, accents and spaces."""
    letters = unicodedata.normalize("NFKD", name).casefold()
    return "".join(c for c in letters if not unicodedata.combining(c) and not c.isspace())


def doubts(gallery: Gallery, photos: Iterable[Photo]) -> list[Doubt]:
    """Only someone with both the name and a photo of an enrolled person is beyond doubt."""
    owners = _grouped((photo.crop.tobytes(), photo.name) for photo in gallery.photos.values())
    namesakes = _grouped((spelling(name), name) for name in gallery.people)
    found = []
    for name, crops in _grouped((photo.name, photo.crop.tobytes()) for photo in photos).items():
        same_photo = list(dict.fromkeys(who for crop in crops for who in owners.get(crop, ())))
        like_name = [who for who in namesakes.get(spelling(name), ()) if who not in same_photo]
        if name not in same_photo and (same_photo or like_name):
            found.append(Doubt(name, same_photo, like_name))
    return found


def _grouped(pairs: Iterable[tuple]) -> dict:
    groups: dict = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups


def merge(gallery: Gallery, photos: list[Photo], answers: Mapping[str, str | None]) -> None:
    """`answers` says who each doubtful newcomer is: an enrolled person, or None for someone else.

    Someone else whose name is taken gets a number after it.
    """
    enrolled, names = set(gallery.people), {}
    taken = enrolled | {photo.name for photo in photos}
    for name, answer in answers.items():
        if answer is None and name in enrolled:
            answer = free_name(name, taken)
        names[name] = answer or name
        taken.add(names[name])
    gallery.add(replace(photo, name=names.get(photo.name, photo.name)) for photo in photos)
