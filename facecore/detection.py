"""Finding faces with a Haar cascade (Viola and Jones, 2001), and cutting them out upright.

A scan proposes places. Each is then searched again at a standard size over a fan of angles, and
the mean of all the windows that fire is far steadier than any one detection.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from math import ceil
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from facecore.errors import InputError

CROP_SHAPE = (112, 92)
CROP_WIDTH = 0.96
"""The crop's width as a share of the detector's box: enough for the outline of the head."""
CROP_RISE = 0.05
"""How far the crop's centre lies above the box's: the brow says more than the collar."""
SCAN_SIDE = 400
TILT = 15
MAX_WINDOWS = 3000
MIN_CLUSTER = 2
ROUNDS = (((-12, 0, 12), 8), ((-18, -12, -6, 0, 6, 12, 18), 45))
"""The angles of each search, and the windows that must fire. Faces get 60 to 400 in the last."""
PATCH, FACE = 76, 52
NEARBY = {"scaleFactor": 1.08, "minSize": (40, 40), "maxSize": (68, 68)}

_lock = Lock()  # A cascade keeps the image that it is working on.


@dataclass(frozen=True, eq=False)
class Face:
    """box: (x, y, w, h) in the photo's pixels. angle: the head's tilt, in degrees clockwise.

    crop: (112, 92) uint8, grey and upright.
    """

    box: tuple[int, int, int, int]
    angle: float
    crop: np.ndarray


class Pose(NamedTuple):
    """A square's centre and side in pixels, and its tilt in degrees clockwise."""

    x: float
    y: float
    size: float
    angle: float = 0


def find_faces(photo: np.ndarray) -> list[Face]:
    """Every face in a grey or RGB uint8 photo, the largest first."""
    grey = _grey(photo)
    poses = find_poses(grey)
    return [Face(_box(pose, grey.shape), pose.angle, crop_at(grey, pose)) for pose in poses]


def largest_face(photo: np.ndarray) -> Face | None:
    """The face that loading a set cuts out of a photo."""
    return next(iter(find_faces(photo)), None)


def crop_face(image: np.ndarray) -> np.ndarray:
    """(112, 92): the largest face, or with none, the middle of an image framed like ORL's."""
    if faces := find_faces(image):
        return faces[0].crop
    height, width = image.shape[:2]
    size = 0.94 * min(width, height)
    return crop_at(_grey(image), Pose(width / 2, height * 0.55, size))


def find_poses(grey: np.ndarray) -> list[Pose]:
    """Where the faces of a grey photo are, the largest first."""
    found = _confirm(grey, np.concatenate([_scan_large(grey), _scan_small(grey, (0,))]))
    found = found or _confirm(grey, _scan_small(grey, (-TILT, TILT)))
    return sorted(found, key=lambda pose: -pose.size)


def _grey(photo: np.ndarray) -> np.ndarray:
    photo = np.asarray(photo)
    if (
        photo.dtype != np.uint8
        or photo.ndim < 2
        or photo.shape[2:] not in ((), (3,))
        or not photo.size
    ):
        raise InputError("A photo must be a uint8 array, grey (h, w) or RGB (h, w, 3).")
    return cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY) if photo.ndim == 3 else photo


@cache
def _cascade() -> cv2.CascadeClassifier:
    folder = Path(cv2.__file__).parent / "data"
    return cv2.CascadeClassifier(str(folder / "haarcascade_frontalface_alt2.xml"))


def _shrunk(grey: np.ndarray, pose: Pose, zoom: float, reach: float) -> tuple[np.ndarray, Pose]:
    """The photo within `reach` pixels of a pose, scaled by about `zoom`, and the pose in that."""
    left, top = (int(np.clip(c - reach, 0, n - 1)) for c, n in zip(pose[:2], grey.shape[::-1]))
    part = grey[top : max(top, int(pose.y + reach)) + 1, left : max(left, int(pose.x + reach)) + 1]
    zoom = max(min(zoom, 1), 1 / min(part.shape))
    part = cv2.resize(part, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    return part, Pose((pose.x - left) * zoom, (pose.y - top) * zoom, pose.size * zoom, pose.angle)


def _views(
    grey: np.ndarray, pose: Pose, size: float, shape: tuple[int, int], turns: tuple[int, ...]
) -> Iterator[np.ndarray]:
    """Images of `shape` with the pose's square upright in the middle, `size` pixels wide."""
    zoom = size / pose.size
    part, pose = _shrunk(grey, pose, zoom, np.hypot(*shape) / 2 / zoom + 2)
    centre = np.array(pose[:2]) - 0.5
    for turn in turns:
        matrix = cv2.getRotationMatrix2D(tuple(centre), pose.angle + turn, size / pose.size)
        matrix[:, 2] += (np.array(shape[::-1]) - 1) / 2 - centre
        yield cv2.warpAffine(part, matrix, shape[::-1], borderMode=cv2.BORDER_REPLICATE)


def _windows(
    grey: np.ndarray,
    pose: Pose,
    size: float,
    shape: tuple[int, int],
    turns: tuple[int, ...],
    **search: Any,
) -> np.ndarray:
    """(n, 4): x, y, size and angle in the photo of each window that fires in those views."""
    found = []
    for turn, view in zip(turns, _views(grey, pose, size, shape, turns)):
        with _lock:
            boxes = np.reshape(_cascade().detectMultiScale(view, minNeighbors=0, **search), (-1, 4))
        x, y = (boxes[:, :2] + boxes[:, 2:] / 2 - np.array(shape[::-1]) / 2).T
        angle, scale = pose.angle + turn, pose.size / size
        offset = (x + 1j * y) * np.exp(1j * np.radians(angle)) * scale
        columns = pose.x + offset.real, pose.y + offset.imag, boxes[:, 2] * scale
        found.append(np.column_stack([*columns, np.full(len(boxes), angle)]))
    return np.concatenate(found)


def _scan_large(grey: np.ndarray) -> np.ndarray:
    """Windows of any size, at three tilts, in a thumbnail."""
    height, width = grey.shape
    zoom = min(1, SCAN_SIDE / max(height, width)) / 2
    margin = 0.2 * min(height, width)  # In a tight crop, the detector's box runs over the edge.
    shape = ceil((height + margin) * zoom), ceil((width + margin) * zoom)
    whole = Pose(width / 2, height / 2, 1)
    return _windows(grey, whole, zoom, shape, (0, -TILT, TILT), scaleFactor=1.15)


def _scan_small(grey: np.ndarray, turns: tuple[int, ...]) -> np.ndarray:
    """Windows too small for the thumbnail."""
    height, width = grey.shape
    zoom = min(1, SCAN_SIDE / max(height, width))
    shape, whole = (ceil(height * zoom), ceil(width * zoom)), Pose(width / 2, height / 2, 1)
    return _windows(grey, whole, zoom, shape, turns, scaleFactor=1.2, maxSize=(36, 36))


def _confirm(grey: np.ndarray, windows: np.ndarray) -> list[Pose]:
    found: list[Pose] = []
    for guess in _guesses(windows[:MAX_WINDOWS]):
        pose = None if _overlaps(guess, found) else _settle(grey, guess)
        if pose and not _overlaps(pose, found):
            found.append(pose)
    return found


def _guesses(windows: np.ndarray) -> Iterator[Pose]:
    """The mean of each cluster of windows, the fullest first."""
    near = cdist(windows[:, :3], windows[:, :3], "chebyshev") < 0.3 * windows[:, 2]
    while near.size and (cluster := near[near.sum(axis=1).argmax()]).sum() >= MIN_CLUSTER:
        yield Pose(*windows[cluster].mean(axis=0).tolist())
        near = near & ~cluster


def _settle(grey: np.ndarray, pose: Pose) -> Pose | None:
    """Move to the mean of the windows that fire nearby; None if too few do for a face."""
    for turns, needed in ROUNDS:
        windows = _windows(grey, pose, FACE, (PATCH, PATCH), turns, **NEARBY)
        if len(windows) < needed:
            return None
        pose = Pose(*windows.mean(axis=0).tolist())
    return pose


def _overlaps(pose: Pose, others: list[Pose]) -> bool:
    return any(np.hypot(pose.x - o.x, pose.y - o.y) < max(pose.size, o.size) / 2 for o in others)


def _box(pose: Pose, shape: tuple[int, ...]) -> tuple[int, int, int, int]:
    corners = np.array(pose[:2]) + np.array([[-0.5], [0.5]]) * pose.size
    left, top, right, bottom = corners.round().clip(0, shape[::-1]).astype(int).ravel().tolist()
    return left, top, right - left, bottom - top


def crop_at(grey: np.ndarray, pose: Pose) -> np.ndarray:
    """(112, 92): the face at a pose, upright."""
    rise, angle = CROP_RISE * pose.size, np.radians(pose.angle)
    pose = pose._replace(x=pose.x + rise * np.sin(angle), y=pose.y - rise * np.cos(angle))
    return next(_views(grey, pose, CROP_SHAPE[1] / CROP_WIDTH, CROP_SHAPE, (0,)))
