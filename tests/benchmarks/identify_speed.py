"""What identifying and enrolling cost: `python -m tests.benchmarks.identify_speed` (Linux)."""

import resource
import time

import numpy as np

from facecore import Gallery, read_image
from facecore.identification.background import orl_crops
from facecore.identification.gallery_file import Photo
from tests.benchmarks.common import DATA, print_table
from tests.benchmarks.identify import DLIB, dlib


def seconds(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


def made_up(people):
    """Three photos each: ORL's crops, upside down so that they are no one's."""
    for index in range(3 * people):
        yield Photo(str(index // 3), np.roll(orl_crops()[index % 400, ::-1], index // 400))


def rows(photos, peer):
    Gallery(with_orl=True).identify(photos[0])
    for people in (2, 30, 300, 3000):
        gallery = Gallery(made_up(people), with_orl=True)
        first = seconds(gallery.identify, photos[0])
        one = np.median([seconds(gallery.identify, photo) for photo in photos])
        both = [
            seconds(gallery.enrol, "new", photo) + seconds(gallery.identify, photo)
            for photo in photos[:5]
        ]
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        yield (
            f"{people:,}",
            f"{first:.1f}",
            f"{1000 * one:.0f}",
            f"{one / peer:.2f}x" if peer else "no dlib",
            f"{np.median(both) / one:.1f}x",
            peak,
        )


if __name__ == "__main__":
    photos = [read_image(file) for file in sorted(DATA.glob("georgia_tech/*/02.jpg"))[:15]]
    peer = np.median(dlib("time", photos)) if DLIB else None
    columns = ["People", "First answer, s", "A photo, ms", "Over dlib's time"]
    print_table([*columns, "Enrol and identify, over a photo", "Peak MB"], rows(photos, peer))
