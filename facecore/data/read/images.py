"""One image file to upright 8-bit pixels."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from math import prod
from os import PathLike
from typing import cast

import numpy as np
from PIL import Image, ImageOps
from PIL.AvifImagePlugin import AvifImageFile
from PIL.BmpImagePlugin import BmpImageFile
from PIL.GifImagePlugin import GifImageFile
from PIL.Image import DecompressionBombError, DecompressionBombWarning
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile
from PIL.PpmImagePlugin import PpmImageFile
from PIL.TiffImagePlugin import TiffImageFile
from PIL.WebPImagePlugin import WebPImageFile
from pillow_heif import HeifImageFile, is_supported

from facecore.data.limits import MAX_IMAGE_BYTES, MAX_PIXELS, refusing
from facecore.data.pixels import Levels, grey_range, to_grey
from facecore.data.read.files import read_file
from facecore.errors import InputError


class _Jpeg(JpegImageFile):
    def _read_dpi_from_exif(self) -> None:
        """The resolution is of no use here, and Pillow fails on one of the wrong type."""


# Not `Image.open`: it needs HEIC registered, and its pixel limit raised, for the whole process.
READERS = (
    _Jpeg,
    PngImageFile,
    PpmImageFile,
    BmpImageFile,
    GifImageFile,
    TiffImageFile,
    WebPImageFile,
    AvifImageFile,
    HeifImageFile,
)
ORIENTATION_KEYS = {"exif", "Raw profile type exif", "xmp", "XML:com.adobe.xmp"}
NOT_AN_IMAGE = "This is not a JPEG, PNG, PGM, BMP, GIF, TIFF, WebP, AVIF or HEIC image."
DAMAGED = "The image is damaged or cut short."
TOO_MANY_PIXELS = f"The image is over the limit of {MAX_PIXELS // 10**6} megapixels."
PADDING = (128, (128, 128, 128))
"""The grey that fills a JPEG whose end marker comes too soon."""


def read_image(
    path_or_bytes: str | PathLike | bytes, max_side: int | None = None, max_pixels: int = MAX_PIXELS
) -> np.ndarray:
    """An upright uint8 image, grey (h, w) or RGB (h, w, 3), no longer than `max_side` pixels.

    `max_pixels` bounds the memory of decoding. A baseline JPEG counts after it is reduced.
    """
    if isinstance(path_or_bytes, str | PathLike):
        path_or_bytes = read_file(path_or_bytes, MAX_IMAGE_BYTES)
    image = decode(path_or_bytes, max_side, max_pixels)
    shape = (image.height, image.width) if image.mode == "L" else (image.height, image.width, 3)
    pixels = np.empty(shape, np.uint8)
    for top in range(0, image.height, 64):  # All at once, Pillow would copy a large photo twice.
        strip = image.crop((0, top, image.width, min(top + 64, image.height)))
        pixels[top : top + 64] = np.asarray(strip)
    return pixels


def open_image(data: bytes) -> Image.Image:
    """Read the header only."""
    start, fault = bytes(data[:16]), NOT_AN_IMAGE
    for reader in READERS:
        if not _accepts(reader.format, start):
            continue
        try:
            with _without_size_warning():
                image = reader(BytesIO(data))
        except DecompressionBombError as error:
            raise InputError(TOO_MANY_PIXELS) from error
        except Exception:  # AVIF and HEIC files can start alike.
            fault = DAMAGED
            continue
        if prod(image.size) > MAX_PIXELS:
            raise InputError(TOO_MANY_PIXELS)
        return image
    raise InputError(fault)


def decode(
    data: bytes,
    max_side: int | None,
    max_pixels: int,
    levels: Callable[[str], Levels] | None = None,
) -> Image.Image:
    """An upright image in mode L or RGB. `levels` gives black and white for modes I and F."""
    with refusing(DAMAGED):
        image = _loaded(data, max_side, max_pixels)
        if image.info.keys() & ORIENTATION_KEYS:
            with suppress(Exception):  # Having turned the image, it may fail to rewrite an odd tag.
                ImageOps.exif_transpose(image, in_place=True)
        image = _eight_bit(image, levels)
        if max_side and max_side < max(image.size):
            return image.resize(reduced(image.size, max_side), Image.Resampling.HAMMING)
        return image


def deep_values(data: bytes, mode: str, max_pixels: int) -> np.ndarray:
    """The pixels of an image in mode I (any whole numbers) or F; empty for other images."""
    with refusing(DAMAGED):
        is_deep = open_image(data).mode[0] == mode
        return np.asarray(_loaded(data, None, max_pixels) if is_deep else [])


def reduced(size: tuple[int, ...], max_side: int) -> tuple[int, int]:
    """The same proportions, with neither side above `max_side`."""
    scale = min(1, max_side / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


@contextmanager
def _without_size_warning() -> Iterator[None]:
    """Pillow warns of sizes that are within our limit.

    Not `catch_warnings`: it puts back the whole list of filters, which threads share.
    """
    filters = cast(list, warnings.filters)
    ignore = ("ignore", None, DecompressionBombWarning, None, 0)
    filters.insert(0, ignore)
    try:
        yield
    finally:
        filters.remove(ignore)


def _accepts(format: str, start: bytes) -> bool:
    accept = is_supported if format == "HEIF" else Image.OPEN[format][1]
    return bool(accept and accept(start))


def _loaded(data: bytes, max_side: int | None, max_pixels: int) -> Image.Image:
    if not data.startswith(b"\xff\xd8"):
        return _load(data, max_side, max_pixels)
    with suppress(OSError):
        image = _load(data, max_side, max_pixels)
        if image.getpixel((-1, -1)) not in PADDING:
            return image
    data = data.removesuffix(b"\xd9").removesuffix(b"\xff")
    # A JPEG that lacks only its end marker comes out the same, whatever stands in for the rest.
    endings = (filler * 64 + b"\xff\xd9" for filler in (b"\x00", b"\xaa"))
    one, other = (_load(data + ending, max_side, max_pixels) for ending in endings)
    if one.tobytes() != other.tobytes():
        raise InputError(DAMAGED)
    return one


def _load(data: bytes, max_side: int | None, max_pixels: int) -> Image.Image:
    """A JPEG is decoded small. An image whose decoding would not fit in memory is refused."""
    image = open_image(data)
    width, height = image.size
    if max_side and max_side < max(width, height):
        image.draft(None, reduced(image.size, max_side))
        if not _has_several_scans(image):
            width, height = image.size
    if max(width, 64) * max(height, 64) > max_pixels:  # Each line costs memory, however short.
        raise InputError(
            f"The image is too large: {max_pixels / 1e6:g} megapixels can be decoded here. Save it "
            "smaller, or as a JPEG that is not progressive."
        )
    try:
        image.load()
    except RuntimeError as error:  # Pillow fails on a large AVIF just as on a damaged one.
        most = (Image.MAX_IMAGE_PIXELS or 2 * MAX_PIXELS) // 2
        if isinstance(image, AvifImageFile) and width * height > most:
            raise InputError(
                f"This AVIF image is too large: {most // 10**6} megapixels can be decoded. Save it "
                "smaller, or as a JPEG."
            ) from error
        raise
    return image


def _has_several_scans(image: Image.Image) -> bool:
    """Whether it is a JPEG that is progressive, or whose first scan lacks some of its colours."""
    if not isinstance(image, JpegImageFile) or image.fp is None:
        return False
    image.fp.seek(-8 - 2 * image.layers, 1)
    return "progressive" in image.info or image.fp.read(2) != b"\xff\xda"


def _eight_bit(image: Image.Image, levels: Callable[[str], Levels] | None) -> Image.Image:
    """Mode L or RGB, with anything transparent laid over white."""
    if image.mode in ("L", "RGB") and "transparency" not in image.info:
        return image
    if image.mode[0] in "IF":
        values = np.asarray(image)
        own = grey_range(values)
        return to_grey(values, levels(image.mode[0]) if levels else own)
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    if image.has_transparency_data:
        layer = image if image.mode == "RGBA" else image.convert("RGBA")
        paper = Image.new(mode, image.size, "white")
        paper.paste(layer, mask=layer)
        return paper
    return image.convert(mode)
