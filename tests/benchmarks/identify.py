"""Naming and rejecting at the default settings: `python -m tests.benchmarks.identify`."""

import re

import cv2
import numpy as np

from facecore import Gallery, load_faces
from facecore.data import Face, find_faces
from facecore.evaluation.cache import Cache
from facecore.identification.gallery import DEFAULT
from facecore.identification.gallery_file import Photo
from tests.benchmarks.common import DATA, print_table

CACHE = Cache(10**9)


def matches(gallery, crops):
    faces = [Face((0, 0, 0, 0), 0, crop) for crop in crops]
    return gallery.match(faces, gallery.fit(DEFAULT, CACHE, CACHE), 0.01)


def rates(crops, labels, people, draws, each=3, with_orl=False):
    rng, named, accepted = np.random.default_rng(0), [], []
    for _ in range(draws):
        chosen = rng.permutation(np.unique(labels))[:people]
        own = np.concatenate([rng.permutation(np.flatnonzero(labels == p))[:each] for p in chosen])
        rest = np.setdiff1d(np.arange(len(crops)), own)
        gallery = Gallery((Photo(labels[i], crops[i]) for i in own), with_orl)
        names = np.array([match.name or "" for match in matches(gallery, crops[rest])])
        known = np.isin(labels[rest], chosen)
        named.extend((names == labels[rest])[known])
        accepted.extend(names[~known] != "")
    return f"{np.mean(named):.1%}", f"{np.mean(accepted):.1%}"


def yale_b():
    """Its tight crops in nearly frontal light: those in which a face is found."""
    faces = load_faces(DATA / "CroppedYale.zip")
    angles = np.array([re.search(r"A(.\d+)E(.\d+)", file).groups() for file in faces.files], int)
    frontal = np.abs(angles).max(axis=1) <= 15
    found = [find_faces(image) for image in faces.images[frontal]]
    return np.stack([f[0].crop for f in found if f]), faces.labels[frontal][list(map(bool, found))]


def rows():
    yale = load_faces(DATA / "yale")
    a, b = (yale.images[yale.distinct], yale.labels[yale.distinct]), yale_b()
    for people in (1, 2, 8):
        yield f"Yale A, {people} enrolled", *rates(*a, people, 30)
    yield "Yale A, 3 enrolled beside the ORL people", *rates(*a, 3, 10, with_orl=True)
    yield "Yale A, 2 enrolled from one photo each", *rates(*a, 2, 20, each=1)
    tight = load_faces(DATA / "yale_cropped", images_per_person=11, crop=True)
    c = tight.images[tight.distinct], tight.labels[tight.distinct]
    for people in (1, 8):
        yield f"Yale A's tight crops, {people} enrolled", *rates(*c, people, 10)
    for people in (1, 8):
        yield f"Extended Yale B's tight crops, {people} enrolled", *rates(*b, people, 10)


def placed():
    orl, rng = load_faces("orl"), np.random.default_rng(0)
    tests = np.flatnonzero((orl.number > 5) & (orl.person < 36))
    gallery, first, named = Gallery(with_orl=True), 0, 0
    for index in tests:
        matrix = cv2.getRotationMatrix2D((46, 56), rng.uniform(-12, 12), rng.uniform(0.8, 2.5))
        matrix[:, 2] += rng.uniform((120, 100), (420, 260))
        for match in gallery.identify(
            cv2.warpAffine(orl.images[index], matrix, (640, 480), borderValue=120)
        )[:1]:
            first += match.candidates[0].name == f"ORL {orl.labels[index]}"
            named += match.name == f"ORL {orl.labels[index]}"
    return (
        f"{first / len(tests):.1%} of {len(tests)} ranked first, and {named / len(tests):.1%} named"
    )


if __name__ == "__main__":
    print_table(["Gallery", "Their other photos named", "Strangers' photos accepted"], rows())
    print("\nORL faces in larger pictures:", placed())
