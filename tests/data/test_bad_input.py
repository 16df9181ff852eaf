import struct
import zlib
from contextlib import suppress
from zipfile import ZIP_BZIP2

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facecore.data import load_faces, read_image
from facecore.errors import InputError
from tests.data.helpers import damaged, encoded, mat, npz, tiles, written, zipped

pytestmark = pytest.mark.filterwarnings("ignore")

FORMATS = ("JPEG", "PNG", "PPM", "BMP", "GIF", "TIFF", "WEBP", "AVIF", "HEIF")
PIXELS = np.random.default_rng(0).integers(0, 256, (4, 16, 16), np.uint8)
IMAGES = tiles(["a/1.png", "a/2.png", "b/1.png"])
SAMPLES = {
    "set.zip": zipped(IMAGES),
    "plain.mat": mat(False, y=np.array([*"aabb"], object), s={"X": PIXELS})["faces.mat"],
    "packed.mat": mat(X=PIXELS / 255, y=[1, 1, 2, 2])["faces.mat"],
    "faces.npz": npz(X=PIXELS, y=[1, 1, 2, 2])["faces.npz"],
    "faces.npy": written(np.save, PIXELS),
    "list.csv": b'path;label\n"a/1.png";0\na/2.png;0\nb/1.png;1\n',
}
WORDS = [
    "/",
    "\\",
    ".",
    "..",
    " ",
    "_",
    "(2)",
    "1",
    "02",
    "²",
    "train",
    "test",
    "s",
    ".png",
    "\udcff",
]
NAMES = st.lists(st.sampled_from(WORDS) | st.text(max_size=2), max_size=6).map("".join)


def loads_or_refuses(files, **options):
    with suppress(InputError):
        faces = load_faces(files, **options)
        assert faces.images.dtype == np.uint8 and faces.images.ndim == 3
        assert len(faces) == len(faces.labels) == len(faces.files) > 0


@pytest.mark.parametrize("format", FORMATS)
@given(st.data())
def test_damaged_images(format, draws):
    with suppress(InputError):
        assert read_image(draws.draw(damaged(encoded(PIXELS[0], format))), 64).dtype == np.uint8


@pytest.mark.parametrize("name", SAMPLES)
@given(st.data())
def test_damaged_sets(name, draws):
    files = {name: draws.draw(damaged(SAMPLES[name]))} | (IMAGES if name == "list.csv" else {})
    loads_or_refuses(files, images_per_person=2 if name == "faces.npy" else None)


@given(st.lists(NAMES, max_size=6), st.none() | st.integers(-1, 3))
def test_odd_names(names, each):
    loads_or_refuses(tiles(names), images_per_person=each)


@given(
    st.lists(st.sampled_from([0, 1, 2, 3, 8, 9, 64]), max_size=4),
    st.sampled_from(["u1", "i8", "f2", "f8", "?", "c8", "U1"]),
    st.integers(0, 9),
    st.none() | st.integers(1, 3),
)
def test_odd_arrays(shape, dtype, count, each):
    pixels = np.resize(PIXELS, np.minimum(shape, 9) if len(shape) > 2 else shape).astype(dtype)
    loads_or_refuses(npz(X=pixels, y=np.arange(count)), images_per_person=each)


@pytest.mark.parametrize("source", ["no/such/set", "a\0b", "x" * 5000, {}, {"a.zip": b""}])
def test_nothing_to_load(source):
    with pytest.raises(InputError):
        load_faces(source)


def declaring(size, archive):
    """The zip, with its first member claiming to unpack to `size` bytes."""
    at = archive.index(b"PK\1\2") + 24
    return archive[:at] + struct.pack("<I", size) + archive[at + 4 :]


def test_zip_bombs():
    with pytest.raises(InputError, match="limit is 4000 MB"):
        load_faces({"set.zip": declaring(4_100_000_000, zipped(IMAGES))})
    for size, reason in [(10**9, "limit is 200 MB"), (10, "damaged")]:
        (entry,) = load_faces({"set.zip": declaring(size, zipped(IMAGES))}).skipped
        assert reason in entry.reason
    with pytest.raises(InputError, match="Deflate"):
        load_faces({"set.zip": zipped(IMAGES, ZIP_BZIP2)})


def test_too_many_files_and_too_long_a_name():
    with pytest.raises(InputError, match="50,000 files"):
        load_faces({f"{i}.png": b"" for i in range(50_001)})
    with pytest.raises(InputError, match="400 characters"):
        load_faces({"set.zip": zipped(tiles(["a" * 401]))})


def test_huge_declared_matrices():
    packed = zlib.compress(struct.pack("<II", 14, 2 * 10**9))
    bomb = SAMPLES["packed.mat"][:128] + struct.pack("<II", 15, len(packed)) + packed
    for files in ({"a.mat": bomb}, {"a.npz": declaring(2 * 10**9, SAMPLES["faces.npz"])}):
        with pytest.raises(InputError, match="1000 MB"):
            load_faces(files)
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
    with pytest.raises(InputError, match="cut short"):
        load_faces({"a.npy": written(np.lib.format.write_array_header_1_0, header)})


@pytest.mark.parametrize(("files", "size"), [(IMAGES, 360), (npz(X=PIXELS, y=[1, 1, 2, 2]), 1024)])
def test_memory_is_checked_before_the_images_are_read(files, size):
    assert load_faces(files, max_bytes=size).images.nbytes == size
    with pytest.raises(InputError, match="the limit is"):
        load_faces(files, max_bytes=size - 1, progress=lambda *step: pytest.fail("read"))
