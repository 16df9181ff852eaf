"""Naming and rejecting at the default settings: `python -m tests.benchmarks.identify`.

Every pair of a set's photos is compared once, and each draw of a gallery reads that table.
"""

import os
import re
import subprocess
import tempfile
import zipfile
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from facecore import Gallery, read_image
from facecore.arrays import to_grey_levels
from facecore.data import find_faces
from facecore.identification import elastic
from facecore.identification.background import ORL_PEOPLE, sample_photos
from tests.benchmarks.common import DATA, print_table

DLIB = os.environ.get("FACELAB_DLIB_PYTHON")
SIZES = (1, 2, 8, 30)
VERIFIER = Gallery().verifier


class Photos(NamedTuple):
    """The largest face of each photo that shows one, and how many of each person's show none."""

    crops: np.ndarray
    person: np.ndarray
    missed: np.ndarray


def files_of(name):
    """Each photo's person and bytes. Of Extended Yale B, those lit from within 15 degrees."""
    if name == "yale":
        return [(file.name[:9], file.read_bytes()) for file in sorted(DATA.glob("yale/subject*"))]
    if name == "yale_cropped":
        return [(i // 11, (DATA / name / f"s{i + 1}.bmp").read_bytes()) for i in range(165)]
    if name != "CroppedYale":
        return [(f.parent.name, f.read_bytes()) for f in sorted(DATA.glob(f"{name}/*/*.jpg"))]
    with zipfile.ZipFile(DATA / "CroppedYale.zip") as archive:
        frontal = re.compile(r"(yaleB\d+)_P00A.0(0.|1[05])E.(00|10)\.pgm$")
        found = filter(None, map(frontal.search, sorted(archive.namelist())))
        return [(match[1], archive.read(match.string)) for match in found]


def photos_of(name):
    labelled = [(label, read_image(data)) for label, data in files_of(name)]
    labels, images = zip(*{image.tobytes(): (label, image) for label, image in labelled}.values())
    person, faces = np.unique(labels, return_inverse=True)[1], list(map(find_faces, images))
    found = np.array([bool(each) for each in faces])
    crops = np.stack([each[0].crop for each in faces if each])
    return Photos(crops, person[found], np.bincount(person, ~found))


def blurred(crop, rng):
    return cv2.GaussianBlur(crop, (0, 0), 2)


def dark_and_noisy(crop, rng):
    return to_grey_levels(crop / 2 + rng.normal(0, 5, crop.shape))


def small_jpeg(crop, rng):
    small = cv2.resize(crop, (46, 56), interpolation=cv2.INTER_AREA)
    data = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 30])[1]
    return cv2.resize(cv2.imdecode(data, cv2.IMREAD_GRAYSCALE), (92, 112))


def through(camera, photos):
    """Every other photo, as a poor camera would have taken it."""
    rng = np.random.default_rng(0)
    crops = np.stack([camera(crop, rng) for crop in photos.crops[::2]])
    return Photos(crops, photos.person[::2], 0 * photos.missed)


def similarities(crops):
    """(n, n + sample photos + 1). The last column is each crop's `tightness`."""
    templates = [VERIFIER.template(crop) for crop in crops]
    templates += [photo.template(VERIFIER) for photo in sample_photos()]
    table = [elastic.compare(elastic.probe(crop), [templates])[0] for crop in crops]
    return np.column_stack([table, list(map(elastic.tightness, crops))])


def ours(table, enrolled, probes):
    """(probes, people + samples) likenesses, as `ElasticVerifier.scores` gives them."""

    def own(rows):
        latest = rows[-elastic.LATEST :]
        return elastic.mean_of_pairs(table[np.ix_(latest, latest)])

    people = [table[np.ix_(probes, rows)] for rows in enrolled]
    samples = np.split(table[probes, len(table) : -1], ORL_PEOPLE, axis=1)
    found = elastic.likeness(people, samples, list(map(own, enrolled)).__getitem__)
    return found - table[probes, -1:]


def nearest(table, enrolled, probes):
    return np.column_stack([table[np.ix_(probes, rows)].max(axis=1) for rows in enrolled])


def draws(photos, table, size, among=slice(None), each=3, first=False, score=ours):
    """Top likenesses: of the enrolled people's other photos (-inf unless right), and strangers'."""
    rng, pool, known, strangers = np.random.default_rng(0), np.unique(photos.person)[among], [], []
    for _ in range(max(50, 500 // size)):
        chosen = rng.permutation(pool)[:size]
        rows = [np.flatnonzero(photos.person == person) for person in chosen]
        enrolled = [(own if first else rng.permutation(own))[:each] for own in rows]
        probes = np.setdiff1d(np.flatnonzero(np.isin(photos.person, pool)), np.hstack(enrolled))
        likeness, truth = score(table, enrolled, probes), photos.person[probes]
        right = np.append(chosen, [-1] * ORL_PEOPLE)[likeness.argmax(axis=1)] == truth
        known += [np.where(right, likeness.max(axis=1), -np.inf)[np.isin(truth, chosen)]]
        known += [np.full(int(photos.missed[chosen].sum()), -np.inf)]
        strangers += [likeness.max(axis=1)[~np.isin(truth, chosen)]]
    return np.concatenate(known), np.concatenate(strangers)


def row(label, photos, table, threshold=lambda strangers: VERIFIER.threshold(0.01), **how):
    cells, people = [], len(np.unique(photos.person)[how.get("among", slice(None))])
    for size in (size for size in SIZES if size < people):
        known, strangers = draws(photos, table, size, **how)
        named, accepted = (100 * np.mean(x > threshold(strangers)) for x in (known, strangers))
        cells.append(f"{named:.1f} / {accepted:.2f}")
    return label, *cells, *[""] * (len(SIZES) - len(cells))


def dlib(task, images):
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "in.npy"), Path(folder, "out.npy")
        np.save(source, images)
        script = Path(__file__).with_name("dlib_peer.py")
        subprocess.run([DLIB, "-I", script, task, source, target], check=True)
        return np.load(target)


def dlib_rows(photos):
    vectors = dlib("encode", photos.crops)
    table = -np.linalg.norm(vectors[:, None] - vectors, axis=-1)
    yield row("dlib, at its default 0.6", photos, table, lambda _: -0.6, score=nearest)
    yield row("dlib, tuned to 1%", photos, table, lambda x: np.quantile(x, 0.99), score=nearest)


def rows(photos_of=photos_of, similarities=similarities):
    for name in ("georgia_tech", "lfw_60", "yale"):
        photos = photos_of(name)
        table = similarities(photos.crops)
        yield row(name, photos, table)
        yield row("every second person", photos, table, among=slice(1, None, 2))
        yield row("from one photo", photos, table, each=1)
        yield row("from two", photos, table, each=2)
        yield row("from seven", photos, table, each=7)
        yield row("from the first three", photos, table, first=True)
        yield from dlib_rows(photos) if DLIB else ()
        for camera in (blurred, dark_and_noisy, small_jpeg) if name == "georgia_tech" else ():
            poor = through(camera, photos)
            yield row(camera.__name__.replace("_", " "), poor, similarities(poor.crops))
    photos = photos_of("yale_cropped")
    table = similarities(photos.crops)
    yield row("yale_cropped", photos, table)
    yield row("every second person", photos, table, among=slice(1, None, 2))
    photos = photos_of("CroppedYale")
    yield row("Extended Yale B", photos, similarities(photos.crops))


if __name__ == "__main__":
    print_table(["Named / strangers accepted, %", *(f"{size} enrolled" for size in SIZES)], rows())
