"""The ORL people as a background group: the crowd that the enrolled are told apart from."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from facecore.arrays import unit
from facecore.data.orl import EACH, load_orl
from facecore.detection import Pose, crop_at, find_poses

POSES = Path(__file__).with_name("orl_poses.npy")
SHIFTS = ((0, 0, 1), (3, 0, 1), (-3, 0, 1), (0, 3, 1), (0, -3, 1), (0, 0, 1.08), (0, 0, 0.92))
"""Pixels right and down, and a zoom: about as much as two crops of one face differ."""
SAME_PHOTO = 0.8
"""An ORL photo that was tilted, scaled and cropped anew is above this; other people's are below."""


@cache
def orl_crops() -> np.ndarray:
    """(400, 112, 92): what `crop_face` makes of each ORL image. Shared, so read-only."""
    poses = (Pose(*row) for row in np.load(POSES).tolist())
    crops = np.stack([crop_at(image, pose) for image, pose in zip(load_orl().images, poses)])
    crops.setflags(write=False)
    return crops


def save_poses(path: Path = POSES) -> None:
    """Find the ORL faces again, which takes ten seconds. Run this after changing the detector."""
    np.save(path, np.array([find_poses(image)[0] for image in load_orl().images]))


def shifted(crop: np.ndarray, right: float, down: float, zoom: float) -> np.ndarray:
    """The crop as a slightly different detection would have given it."""
    height, width = crop.shape
    matrix = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), 0, zoom)
    matrix[:, 2] += np.array([right, down])
    return cv2.warpAffine(crop, matrix, (width, height), borderMode=cv2.BORDER_REPLICATE)


def orl_person(crops: np.ndarray) -> np.ndarray:
    """(n,) for each crop that is of an ORL photo, its person from 0 to 39; for the others, -1."""
    mean, known = _orl_sketches()
    found = []
    for crop in crops:
        sketch = _sketch(crop)
        views = np.stack([_samples(shifted(sketch, *shift)) for shift in SHIFTS])
        alike = (known @ unit(views - mean).T).max(axis=1)
        found.append(alike.argmax() // EACH if alike.max() > SAME_PHOTO else -1)
    return np.array(found)


@cache
def _orl_sketches() -> tuple[np.ndarray, np.ndarray]:
    samples = np.stack([_samples(_sketch(crop)) for crop in orl_crops()])
    return samples.mean(axis=0), unit(samples - samples.mean(axis=0))


def _sketch(crop: np.ndarray) -> np.ndarray:
    """The middle frequencies, which neither resampling nor brightness changes."""
    grey = crop.astype(np.float32)
    return cv2.GaussianBlur(grey, (0, 0), 2) - cv2.blur(grey, (25, 25))


def _samples(sketch: np.ndarray) -> np.ndarray:
    inner = sketch[18:-12:3, 18:-18:3].ravel()  # The rim shows what the photo was placed on.
    return unit(inner - inner.mean())
