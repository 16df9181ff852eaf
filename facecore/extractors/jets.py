"""Gabor jets of a face's fine detail: what elastic matching compares."""

import cv2
import numpy as np

from facecore.arrays import resize
from facecore.extractors.gabor import responses

SHAPE, SHRUNK = (112, 92), (76, 64)
SCALES, ORIENTATIONS, STRIDE = 4, 8, 2
DARK = np.float32(8)
"""Added to grey levels before the logarithm, which would otherwise blow up the noise in shadows."""


def head_oval() -> np.ndarray:
    """(112, 92): 1 where a head is, fading to 0 on the wall with a rim too soft to be an edge."""
    down, across = np.meshgrid(*(np.linspace(-1, 1, n) for n in SHAPE), indexing="ij")
    radius = np.hypot(across / 0.92, (down + 0.15) / 1.2)
    return (1 / (1 + np.exp(12 * (radius - 1)))).astype(np.float32)


HEAD = head_oval()


def fine_detail(face: np.ndarray) -> np.ndarray:
    """(112, 92), from -1 to 1: only the fine detail of the head, at a standard contrast.

    Light multiplies a face and varies slowly, so subtracting a blurred logarithm removes it.
    """
    log = cv2.GaussianBlur(np.log(resize(face, *SHAPE[::-1]) + DARK), (0, 0), 0.5)
    detail = log - cv2.GaussianBlur(log, (0, 0), 1.5)
    # Without a floor, the noise on a smooth cheek would be blown up.
    power = np.maximum(cv2.blur(detail**2, (15, 15)), 0.3 * np.average(detail**2, weights=HEAD))
    return HEAD * np.tanh(detail / (2 * np.sqrt(power) + 1e-3))


def jets(faces: np.ndarray) -> np.ndarray:
    """(n, 38, 32, 32): at each of 38 x 32 places, the strength of 4 scales in 8 orientations."""
    details = np.stack([resize(fine_detail(face), *SHRUNK[::-1]) for face in faces])
    amplitude = np.abs(responses(details, SCALES, ORIENTATIONS, STRIDE))
    # How strong each scale is over the whole face tells of the camera's focus, not of the person.
    for scale in np.split(amplitude, SCALES, axis=1):
        scale /= scale[:, :, 8:32, 8:24].mean(axis=(1, 2, 3), keepdims=True) + 1e-5
    lengths = np.sqrt(amplitude.sum(axis=1, keepdims=True))
    found = np.sqrt(amplitude) / (lengths + lengths.mean(axis=(2, 3), keepdims=True) + 1e-6)
    return np.ascontiguousarray(found.transpose(0, 2, 3, 1))
