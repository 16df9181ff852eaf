"""The embedded ORL faces. See ORL_NOTICE.md beside this file for credit and provenance."""

from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from facecore.data.faceset import FaceSet

PEOPLE, EACH, HEIGHT, WIDTH = 40, 10, 112, 92


@cache
def load_orl() -> FaceSet:
    """40 people with 10 images each, 92 x 112 pixels. The arrays are shared, so read-only."""
    with Image.open(Path(__file__).with_name("orl.png")) as sheet:
        rows = np.asarray(sheet).reshape(PEOPLE, HEIGHT, EACH, WIDTH)
    images = rows.swapaxes(1, 2).reshape(-1, HEIGHT, WIDTH)
    labels = np.repeat([f"s{person + 1}" for person in range(PEOPLE)], EACH)
    files = np.array([f"{label}/{i % EACH + 1}.pgm" for i, label in enumerate(labels)])
    for array in (images, labels, files):
        array.setflags(write=False)
    return FaceSet("ORL", images, labels, files)
