"""The dlib plugin beside our presets: `python -m tests.benchmarks.yardstick`."""

import sys
from functools import cache

import numpy as np

from facecore import Gallery, load_plugin
from facecore.data import Face
from facecore.identification.gallery_file import Photo
from tests.benchmarks.accuracy import SETS, cell
from tests.benchmarks.common import print_table
from tests.benchmarks.identify import SIZES, photos_of
from tests.dlib_python import PLUGIN, with_dlib


def rates(photos, size, among):
    """With three photos enrolled. A photo in which no face is found counts as missed."""
    rng, pool, named, accepted = np.random.default_rng(0), np.unique(photos.person)[among], [], []
    for _ in range(max(20, 60 // size)):
        chosen = rng.permutation(pool)[:size]
        own = np.hstack([rng.permutation(np.flatnonzero(photos.person == p))[:3] for p in chosen])
        rest = np.setdiff1d(np.flatnonzero(np.isin(photos.person, pool)), own)
        gallery = Gallery(Photo(str(photos.person[i]), photos.crops[i]) for i in own)
        matches = gallery.match([Face((0, 0, 0, 0), 0, crop) for crop in photos.crops[rest]])
        names, truth = np.array([match.name or "" for match in matches]), photos.person[rest]
        known = np.isin(truth, chosen)
        named += [*(names == truth.astype(str))[known], *np.zeros(int(photos.missed[chosen].sum()))]
        accepted += list(names[~known] != "")
    return f"{100 * np.mean(named):.1f} / {100 * np.mean(accepted):.2f}"


def rows():
    for name in ("georgia_tech", "lfw_60", "yale"):
        photos = photos_of(name)
        for label, among in (
            (name, slice(None)),
            ("the other half", slice(1, None, 2)),
        ):
            people = len(np.unique(photos.person)[among])
            yield label, *(rates(photos, n, among) if n < people else "" for n in SIZES)


if __name__ == "__main__" and not sys.argv[1:]:
    with_dlib("-m", "tests.benchmarks.yardstick", "inside")
elif __name__ == "__main__":
    plugin = sys.modules[load_plugin(PLUGIN)[0].__module__]
    print_table(["Method", *SETS], [["dlib's ResNet", *(cell("dlib", *c) for c in SETS.values())]])
    embedding = plugin.embedding  # Each crop is met in many draws, and goes through it once.
    once = cache(lambda data: embedding(np.frombuffer(data, np.uint8).reshape(112, 92)))
    plugin.embedding = lambda crop: once(crop.tobytes())
    print_table(["Named / strangers accepted, %", *(f"{n} enrolled" for n in SIZES)], rows())
