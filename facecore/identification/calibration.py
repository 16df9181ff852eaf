"""What a camera and a room add to a face: taking it off, and putting it on strangers.

Photos from one camera are alike whoever they show. So ORL strangers, as they are, would be far too
easy to reject, and a threshold set on them would let real strangers in.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from facecore.arrays import to_grey_levels
from facecore.detection import CROP_SHAPE

DARK = np.float32(8)
"""Added to grey levels before the logarithm, which would otherwise blow up the noise in shadows."""
STREAK, RIM = 1.0, 11
"""The grey levels by which rows of padding differ at most, and the pixels over which it shows."""
TAIL = 0.1

_down, _across = np.meshgrid(*(np.linspace(-1, 1, n) for n in CROP_SHAPE), indexing="ij")
_radius = np.hypot(_across / 0.92, (_down + 0.15) / 1.2).astype(np.float32)
HEAD = 1 / (1 + np.exp(25 * (_radius - 1)))
"""1 in the oval that a head fills, and 0 on the wall behind it."""
FADE = 1 / (1 + np.exp(12 * (_radius - 1)))
"""The same oval with a softer rim, which no filter takes for an edge."""


def evened(crop: np.ndarray) -> np.ndarray:
    """Only the fine detail of the head, at a standard contrast.

    Light multiplies a face and varies slowly, so subtracting a blurred logarithm removes it.
    """
    log = np.log(crop + DARK)
    detail = log - cv2.GaussianBlur(log, (0, 0), 1.5)
    # Half of the face's mean power is the floor, or the noise on a smooth cheek would be blown up.
    power = np.maximum(cv2.blur(detail**2, (15, 15)), np.average(detail**2, weights=FADE) / 2)
    return to_grey_levels(128 + 115 * FADE * np.tanh(detail / (2 * np.sqrt(power) + 1e-3)))


def dressed(face: np.ndarray, model: np.ndarray) -> np.ndarray:
    """A face with the focus and the grey levels of another crop, and with its wall and padding."""
    softer = [face, *(cv2.GaussianBlur(face, (0, 0), sigma) for sigma in (0.7, 1, 1.5, 2, 3))]
    wanted = _sharpness(model)
    face = min(softer, key=lambda image: abs(_sharpness(image) - wanted))
    counts = np.bincount(face.ravel(), minlength=256)
    ranks = np.minimum(counts.cumsum() - (counts + 1) // 2, face.size - 1)
    matched = np.sort(model, axis=None)[ranks][face]
    head = HEAD * (1 - _padding(model))
    return to_grey_levels(head * matched + (1 - head) * model)


def _padding(crop: np.ndarray) -> np.ndarray:
    """1 where the crop ran past its photo, whose edge was then repeated in streaks."""
    padded = np.zeros(crop.shape, bool)
    for turn in range(4):
        steps = np.abs(np.diff(np.rot90(crop, turn).astype(np.float32), axis=0))
        # A row of streaks hardly differs from the next; a row of a face does, somewhere.
        streaked = np.logical_and.accumulate(steps.mean(axis=1) < STREAK)
        np.rot90(padded, turn)[:-1] |= streaked[:, None]
    return cv2.dilate(padded.astype(np.float32), np.ones((RIM, RIM)))


def _sharpness(crop: np.ndarray) -> float:
    """The strength of the fine detail in the middle of a face, over that of the coarser detail."""
    middle = crop[24:-16, 18:-18].astype(np.float32)
    fine, medium, coarse = (cv2.GaussianBlur(middle, (0, 0), sigma) for sigma in (0.7, 1.5, 3))
    return float(np.abs(fine - medium).mean() / (np.abs(medium - coarse).mean() + 1e-3))


@dataclass(frozen=True)
class Strangers:
    """The likeness that each photo of someone left out of a fit had to its top-scoring person.

    made: of ORL people, dressed as the enrolled photos. real: of enrolled people; may be empty.
    """

    made: np.ndarray
    real: np.ndarray

    def threshold(self, rate: float) -> float:
        """The stricter of the two groups' thresholds.

        A few real ones can raise it only so far: they may be one person under two names.
        """
        made = exceeded_by(self.made, rate)
        if not len(self.real):
            return made
        gap = max(np.median(self.real) - np.median(self.made), 0)
        most = exceeded_by(self.made, rate / 10) + gap
        return float(np.clip(np.quantile(self.real, 1 - rate), made, most))


def exceeded_by(values: np.ndarray, rate: float) -> float:
    """The level that this share of such values exceeds.

    A few hundred values cannot show one in a thousand, so the top tenth is taken as exponential.
    """
    start = np.quantile(values, 1 - max(rate, TAIL))
    excess = np.maximum(values - start, 0).mean() / TAIL
    return float(start + excess * np.log(max(TAIL / rate, 1)))
