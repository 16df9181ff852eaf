"""Pixel values on any scale to the 256 grey levels that every method works on."""

import numpy as np
from PIL import Image

from facecore.errors import InputError

WHITES = (1, 255, 1023, 4095, 65535)
Levels = tuple[float, float]


def grey_range(values: np.ndarray) -> Levels:
    """Black and white: 0 and the usual full scale that the values fill, or else their extremes."""
    low, high = float(values.min()), float(values.max())
    if not np.isfinite(high - low):
        raise InputError("Some pixels are missing or infinite (NaN or Inf).")
    if values.dtype == np.uint8 or low == high:
        return 0, 255
    # Resampling overshoots a little at either end.
    white = next((white for white in WHITES if white / 4 < high <= white * 1.1), high)
    return (0, white) if low >= -white / 10 and high > 0 else (low, high)


def to_grey(values: np.ndarray, levels: Levels) -> Image.Image:
    """(h, w) or (h, w, 3) values as an image in mode L."""
    if values.dtype == np.uint8 and levels == (0, 255):
        return Image.fromarray(values).convert("L")
    black, white = levels
    scaled = (values.astype(np.result_type(values, np.float32)) - black) * (255 / (white - black))
    return Image.fromarray(scaled.round().clip(0, 255).astype(np.uint8)).convert("L")
