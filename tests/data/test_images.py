import struct
import warnings
import zlib
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np
import pytest
from PIL import Image
from PIL.PngImagePlugin import PngImageFile

from facecore.data import read_image
from facecore.errors import InputError
from tests.data.helpers import encoded


def distance(a, b):
    return np.abs(a.astype(int) - b).mean()


@pytest.mark.parametrize("format", ["PNG", "PPM", "BMP", "GIF", "TIFF"])
def test_lossless_formats_keep_every_pixel(orl, format):
    image = np.atleast_3d(read_image(encoded(orl.images[0], format)))
    assert (image == orl.images[0, :, :, None]).all()


@pytest.mark.parametrize("format", ["JPEG", "WEBP", "AVIF", "HEIF"])
def test_lossy_formats_are_read_by_content(orl, format, tmp_path):
    colour = np.dstack([orl.images[0], orl.images[0], orl.images[0] // 2])
    (tmp_path / "face.txt").write_bytes(encoded(colour, format, quality=90))
    assert distance(read_image(tmp_path / "face.txt"), colour) < 4


@pytest.mark.parametrize("format", ["EPS", "PCX", "TGA", "ICO"])
def test_other_formats_are_not_opened(orl, format):
    with pytest.raises(InputError, match="not a JPEG"):
        read_image(encoded(orl.images[0], format))


@pytest.mark.parametrize("scale", [np.uint16(257), np.uint16(16), np.float32(1 / 255)])
def test_deep_pixels_keep_their_brightness(orl, scale):
    assert distance(read_image(encoded(orl.images[0] * scale, "TIFF")), orl.images[0]) < 1


def test_cmyk_is_rgb_and_transparency_is_white():
    red = Image.new("CMYK", (8, 8), (0, 255, 255, 0))
    assert distance(read_image(encoded(red, "JPEG")), [255, 0, 0]) < 2
    assert (read_image(encoded(Image.new("RGBA", (8, 8)))) == 255).all()


@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "WEBP", "AVIF", "HEIF"])
@pytest.mark.parametrize("max_side", [None, 56])
def test_exif_rotation_in_every_format(orl, format, max_side):
    exif = Image.Exif()
    exif[0x0112] = 6
    sideways = encoded(np.rot90(orl.images[0]), format, exif=exif.tobytes())
    upright = read_image(encoded(orl.images[0], format), max_side)
    assert distance(read_image(sideways, max_side), upright) < 6


def test_the_eight_portraits_come_out_the_same_way_up(data):
    first, *others = (read_image(p, 300) for p in sorted(data.glob("formats/exif/*.jpg")))
    assert first.shape == (300, 200, 3)
    assert len(others) == 7
    assert max(distance(first, other) for other in others) < 4


def test_every_sample_format_gives_a_picture(data):
    files = [*data.glob("formats/pngsuite/*.png"), *data.glob("formats/misc/[!L]*")]
    assert len(files) == 39
    for file in files:
        image = read_image(file)
        assert image.dtype == np.uint8 and image.shape[2:] in ((), (3,))
        assert np.ptp(image) > 60, file.name


@pytest.mark.parametrize("side", [12_000, 60_000])
@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_a_pixel_bomb_is_refused_from_its_header(side):
    png = encoded(np.zeros((1, 1), np.uint8))
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    with pytest.raises(InputError, match="128 megapixels"):
        read_image(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])


@pytest.mark.parametrize("format", ["JPEG", "TIFF"])
def test_a_200_megapixel_photo_is_called_too_large_not_damaged(format):
    photo = encoded(Image.new("1", (16_320, 12_240)), format)
    with pytest.raises(InputError, match="128 megapixels"):
        read_image(photo, 400)


def test_an_avif_that_pillow_finds_too_large_is_not_called_damaged(monkeypatch):
    photo = encoded(Image.new("L", (1600, 1400), 90), "AVIF", speed=10)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 4_000_000)
    try:
        assert read_image(photo).shape[:2] == (1400, 1600)  # Older Pillows have no such limit.
    except InputError as error:
        assert "AVIF image is too large: 2 megapixels" in str(error)


@pytest.mark.filterwarnings("error")
def test_a_108_megapixel_photo_is_read():
    photo = encoded(Image.new("L", (12_000, 9000), 90), "JPEG")
    assert read_image(photo, 400).shape == (300, 400)


def test_threads_read_headers_together_and_leave_the_warning_filters_alone(orl, monkeypatch):
    both, read_header = Barrier(2, timeout=10), PngImageFile._open
    monkeypatch.setattr(PngImageFile, "_open", lambda image: (both.wait(), read_header(image)))
    filters = list(warnings.filters)
    with ThreadPoolExecutor(2) as pool:
        images = list(pool.map(read_image, map(encoded, orl.images[:2])))
    assert np.array_equal(images, orl.images[:2])
    assert warnings.filters == filters


def test_a_missing_file_is_refused_without_its_path(tmp_path):
    with pytest.raises(InputError, match="cannot be opened") as error:
        read_image(tmp_path / "none.png")
    assert str(tmp_path) not in str(error.value)
