from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from hypothesis import strategies as st
from PIL import Image
from pillow_heif import register_heif_opener
from scipy.io import savemat

register_heif_opener()  # for writing


def written(write, *args, **kwargs):
    file = BytesIO()
    write(file, *args, **kwargs)
    return file.getvalue()


def encoded(pixels, format="PNG", **options):
    image = pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)
    return written(image.save, format, **options)


def tiles(names):
    """An upload of flat images, whose grey level is their place in `names`."""
    return {name: encoded(np.full((12, 10), i, np.uint8)) for i, name in enumerate(names)}


def zipped(files, method=ZIP_DEFLATED):
    file = BytesIO()
    with ZipFile(file, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def mat(compress=True, **variables):
    return {"faces.mat": written(savemat, variables, do_compression=compress)}


def npz(**variables):
    return {"faces.npz": written(np.savez_compressed, **variables)}


def save(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


@st.composite
def damaged(draw, data):
    """`data` with a few bytes altered, mostly near either end, and perhaps cut short."""
    data, last = bytearray(data), len(data) - 1
    places = st.integers(0, last) | st.integers(-min(last, 200), min(last, 300))
    for place, byte in draw(st.lists(st.tuples(places, st.integers(0, 255)), max_size=4)):
        data[place] = byte
    return bytes(data[: draw(st.none() | st.integers(0, last))])
