"""Gabor jets of a face's fine detail: what elastic matching compares."""

from collections.abc import Iterator

import cv2
import numpy as np

from facecore.arrays import resize
from facecore.exhibits import Case, Exhibit, Pictures, tile
from facecore.extractors.base import Extractor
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


class Jets(Extractor, kind="jets", label="Gabor jets"):
    """The fine detail of the head, without light or wall, as Gabor strengths on a close grid."""

    def _extract(self, images: np.ndarray) -> np.ndarray:
        return jets(images)

    def explain(self, case: Case) -> Iterator[Exhibit]:
        yield Exhibit(
            "The fine detail",
            "Light multiplies a face and varies slowly, so subtracting a blurred logarithm "
            "removes it. What is left is brought to one contrast, and faded out towards the wall. "
            "The face is first resized to 92 × 112.",
            r"D = \log I - G_{1.5} * \log I \qquad "
            r"I' = \text{oval} \cdot \tanh\big(D \big/ 2\sqrt{\overline{D^2}}\big)",
            Pictures([case.face, fine_detail(case.face)], ["The face", "Its fine detail"]),
        )
        maps = np.moveaxis(jets(case.face[None])[0], -1, 0)
        sheet = tile(maps.reshape(SCALES, ORIENTATIONS, *maps.shape[1:]))
        yield Exhibit(
            "The jets",
            "A jet is what 32 Gabor filters say of one place: the same pixel in each map. "
            "Every scale is made equally strong over the face, which hides the camera's focus.",
            r"J_{k\theta} \propto \sqrt{|I' * \psi_{k\theta}| \big/ \overline{|I' * \psi_k|}}",
            Pictures([sheet], ["Scales by orientations"], large=True),
        )
