"""One image file to upright 8-bit pixels."""

from io import BytesIO
from os import PathLike

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from facecore.data.limits import MAX_PIXELS, refusing
from facecore.data.pixels import grey_range, to_grey
from facecore.errors import InputError

FORMATS = ("JPEG", "PNG", "PPM", "BMP", "GIF", "TIFF", "WEBP", "AVIF", "HEIF")
NOT_AN_IMAGE = "This is not a JPEG, PNG, PGM, BMP, GIF, TIFF, WebP, AVIF or HEIC image."
DAMAGED = "The image is damaged or cut short."
TOO_LARGE = f"The image has more than the limit of {MAX_PIXELS // 10**6} megapixels."

register_heif_opener()
Image.MAX_IMAGE_PIXELS = MAX_PIXELS  # Pillow's own limit is below a 108-megapixel phone photo.


def read_image(
    path_or_bytes: str | PathLike | bytes, max_side: int | None = None, max_pixels: int = MAX_PIXELS
) -> np.ndarray:
    """An upright uint8 image, grey (h, w) or RGB (h, w, 3), no longer than `max_side` pixels.

    `max_pixels` bounds the memory of decoding. It counts a JPEG's pixels after it is reduced.
    """
    image = decode(path_or_bytes, max_side, max_pixels)
    pixels = np.empty((image.height, image.width, 3)[: 2 if image.mode == "L" else 3], np.uint8)
    for top in range(0, image.height, 64):  # All at once, Pillow would copy a large photo twice.
        strip = image.crop((0, top, image.width, min(top + 64, image.height)))
        pixels[top : top + 64] = np.asarray(strip)
    return pixels


def open_image(source: str | PathLike | bytes) -> Image.Image:
    """Read the header only."""
    try:
        file = source if isinstance(source, str | PathLike) else BytesIO(source)
        image = Image.open(file, formats=FORMATS)
    except UnidentifiedImageError as error:
        raise InputError(NOT_AN_IMAGE) from error
    except Image.DecompressionBombError as error:
        raise InputError(TOO_LARGE) from error
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise InputError(f"The image cannot be opened: {error.strerror}.") from error
    if image.width * image.height > MAX_PIXELS:
        image.close()
        raise InputError(TOO_LARGE)
    return image


def decode(
    source: str | PathLike | bytes, max_side: int | None = None, max_pixels: int = MAX_PIXELS
) -> Image.Image:
    """An upright image in mode L or RGB."""
    with refusing(DAMAGED), open_image(source) as opened:
        side = max_side or max(opened.size)
        if side < max(opened.size):
            opened.draft(None, reduced(opened.size, side))
        if opened.width * opened.height > max_pixels:
            raise InputError(
                f"The image has more than the {max_pixels / 1e6:g} megapixels that can be decoded "
                "here. Save it smaller, or as a JPEG."
            )
        ImageOps.exif_transpose(opened, in_place=True)
        image = _eight_bit(opened)
        if side < max(image.size):
            return image.resize(reduced(image.size, side), Image.Resampling.HAMMING)
        return image


def reduced(size: tuple[int, ...], max_side: int) -> tuple[int, int]:
    """The same proportions, with neither side above `max_side`."""
    scale = min(1, max_side / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def _eight_bit(image: Image.Image) -> Image.Image:
    """Mode L or RGB, with anything transparent laid over white."""
    if image.mode.startswith(("I", "F")):
        values = np.asarray(image)
        return to_grey(values, grey_range(values))
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    if image.has_transparency_data:
        layer = image if image.mode == "RGBA" else image.convert("RGBA")
        paper = Image.new(mode, image.size, "white")
        paper.paste(layer, mask=layer)
        return paper
    return image if image.mode == mode else image.convert(mode)
