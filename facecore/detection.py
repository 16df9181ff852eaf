"""Finding faces with a Haar cascade (Viola and Jones, 2001), and cutting them out upright.

A scan proposes places. Each is then searched again at a standard size over a fan of angles, and
the mean of all the windows that fire is far steadier than any one detection.

There are two searches. A saved experiment knows its set by the pixels, so what `largest_face`
returns must never change. `find_faces` is free to be quicker, and to look harder.
"""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from facecore.errors import InputError

CROP_SHAPE = (112, 92)
CROP_WIDTH = 0.96
"""The crop's width as a share of the detector's box: enough for the outline of the head."""
CROP_RISE = 0.05
"""How far the crop's centre lies above the box's: the brow says more than the collar."""
CASCADE = Path(cv2.__file__).parent / "data" / "haarcascade_frontalface_alt2.xml"
WINDOW = 20
MAX_WINDOWS = 3000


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


class Sweep(NamedTuple):
    """Windows from `smallest` to `largest` pixels, each `step` times the last, at several tilts."""

    tilts: tuple[int, ...]
    step: float
    smallest: int = WINDOW
    largest: int = 1000


class Scan(NamedTuple):
    """A sweep of the whole photo, shrunk to at most `side` pixels and then by `zoom`.

    `margin` pads it by a share of its shorter side: in a tight crop, the box runs over the edge.
    """

    sweep: Sweep
    side: int = 340
    zoom: float = 1
    margin: float = 0


class Check(NamedTuple):
    """A sweep of a `side`-pixel image with the face `size` wide, in which `needed` must fire.

    Where `enough` do, the checks that follow are skipped.
    """

    sweep: Sweep
    needed: int
    size: int = 52
    side: int = 76
    enough: float = np.inf


# The search of `largest_face`.
LARGE = Scan(Sweep((0, -15, 15), 1.15), side=400, zoom=0.5, margin=0.2)
SMALL = Scan(Sweep((0,), 1.2, largest=36), side=400)
SMALL_TILTED = Scan(Sweep((-15, 15), 1.2, largest=36), side=400)
THOROUGH = (
    Check(Sweep((-12, 0, 12), 1.08, 40, 68), needed=8),
    Check(Sweep((-18, -12, -6, 0, 6, 12, 18), 1.08, 40, 68), needed=45),
)

# The search of `find_faces`. OpenCV tries four times as many places for windows of 40 pixels and
# more, so each scan covers one octave below that.
OCTAVE = Sweep((0,), 1.26, largest=39)
UPRIGHT = (
    Scan(OCTAVE),
    Scan(OCTAVE, zoom=1 / 2, margin=0.1),
    Scan(Sweep((-20, 20), 1.26, 25, 25), zoom=1 / 2),
    Scan(Sweep((0, -20, 20), 1.26, largest=39), zoom=1 / 4, margin=0.2),
    Scan(Sweep((0, -20, 20), 1.2), zoom=1 / 8, margin=0.5),
)
FINER = (Scan(OCTAVE, side=680), Scan(OCTAVE, side=1360), Scan(OCTAVE, side=2720))
QUICK = (
    Check(Sweep((-12, 0, 12), 1.1, 20, 36), needed=2, size=26, side=42),
    Check(Sweep((-15, -5, 5, 15), 1.08, 40, 68), needed=14, enough=45),
    THOROUGH[1],
)
SMALL_PHOTO = 300
"""Under this many pixels long, a photo is cheap enough to get both searches."""
STRICT = (QUICK[0], QUICK[1]._replace(needed=50))
"""For a photo that may be on its side: most are not, so it takes more to believe."""

_per_thread = threading.local()  # A cascade keeps the image that it is working on.


def find_faces(photo: np.ndarray) -> list[Face]:
    """Every face in a grey or RGB uint8 photo, the largest first. The photo may lie any way up."""
    grey = _grey(photo)
    return [_face(grey, pose) for pose in find_poses(_brightened(grey))]


def largest_face(photo: np.ndarray) -> Face | None:
    """The largest upright face, cut out exactly as every release has done for a set."""
    grey = _grey(photo)
    pose = largest_pose(grey)
    return _face(grey, pose) if pose else None


def crop_face(image: np.ndarray) -> np.ndarray:
    """(112, 92): the largest face, or with none, the middle of an image framed like ORL's."""
    if face := largest_face(image):
        return face.crop
    height, width = image.shape[:2]
    size = 0.94 * min(width, height)
    return crop_at(_grey(image), Pose(width / 2, height * 0.55, size))


def find_poses(grey: np.ndarray) -> list[Pose]:
    """Where the faces of a grey photo are, the largest first."""
    found, turn = _first_faces(grey)
    for scan in FINER:
        # Faces near the smallest size that was tried suggest a group, with smaller ones behind.
        tried = WINDOW * max(grey.shape) / (scan.side / 2)
        if _adds_detail(grey, scan) and any(pose.size < 3 * tried for pose in found):
            found = _confirm(grey, _scan_reduced(grey, [scan], turn), QUICK, found)
    return sorted(found, key=lambda pose: -pose.size)


def _first_faces(grey: np.ndarray) -> tuple[list[Pose], int]:
    """The faces that the first successful search finds, and the degrees the photo is turned."""
    found = _confirm(grey, _scan_reduced(grey, UPRIGHT), QUICK)
    if not found or max(grey.shape) < SMALL_PHOTO:
        found = _search_thoroughly(grey, found)
    if found:
        return found, 0
    for scans, turn in _last_resorts(grey):
        if found := _confirm(grey, _scan_reduced(grey, scans, turn), STRICT if turn else QUICK):
            return found, turn
    return [], 0


def _last_resorts(grey: np.ndarray) -> Iterator[tuple[Sequence[Scan], int]]:
    """Scans and turns for a photo that may lie on its side, or show only small faces."""
    for turn in (90, -90, 180):
        yield UPRIGHT, turn
    for scan, turns in zip(FINER, [(0, 90, -90), (0,)]):
        if _adds_detail(grey, scan):
            yield from (([scan], turn) for turn in turns)


def _adds_detail(grey: np.ndarray, scan: Scan) -> bool:
    """Whether the photo has more pixels than the scan before this one used."""
    return max(grey.shape) > scan.side / 2


def largest_pose(grey: np.ndarray) -> Pose | None:
    """Small windows take half of the time and join no large face's cluster, so they can wait."""
    coarse = LARGE._replace(sweep=LARGE.sweep._replace(smallest=30))
    found = _confirm(grey, _scan(grey, [coarse]), THOROUGH, least=2)
    if not any(pose.size * _zoom(grey, LARGE) > 39 for pose in found):
        found = _search_thoroughly(grey, [])
    return max(found, key=lambda pose: pose.size, default=None)


def _search_thoroughly(grey: np.ndarray, known: list[Pose]) -> list[Pose]:
    found = _confirm(grey, _scan(grey, [LARGE, SMALL]), THOROUGH, known, least=2)
    return found or _confirm(grey, _scan(grey, [SMALL_TILTED]), THOROUGH, least=2)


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


def _brightened(grey: np.ndarray) -> np.ndarray:
    """The cascade skips windows of low contrast, which in a dark photo is all of them."""
    white = max(float(np.quantile(grey[::4, ::4], 0.99)), 20)
    return cv2.convertScaleAbs(grey, alpha=200 / white) if white < 100 else grey


def _cascade() -> cv2.CascadeClassifier:
    if not hasattr(_per_thread, "cascade"):
        # On Windows, OpenCV cannot itself open a path that is not ASCII.
        text = CASCADE.read_text(encoding="utf-8")
        storage = cv2.FileStorage(text, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
        _per_thread.cascade = cv2.CascadeClassifier()
        _per_thread.cascade.read(storage.getFirstTopLevelNode())
    return _per_thread.cascade


def _shrunk(grey: np.ndarray, pose: Pose, zoom: float, reach: float) -> tuple[np.ndarray, Pose]:
    """The photo within `reach` pixels of a pose, scaled by about `zoom`, and the pose in that."""
    left, top = (int(np.clip(c - reach, 0, n - 1)) for c, n in zip(pose[:2], grey.shape[::-1]))
    part = grey[top : max(top, int(pose.y + reach)) + 1, left : max(left, int(pose.x + reach)) + 1]
    zoom = max(min(zoom, 1), 1 / min(part.shape))
    part = cv2.resize(part, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    return part, Pose((pose.x - left) * zoom, (pose.y - top) * zoom, pose.size * zoom, pose.angle)


def _upright(
    grey: np.ndarray, pose: Pose, size: float, shape: tuple[int, int], tilts: tuple[int, ...]
) -> Iterator[np.ndarray]:
    """Images of `shape` with the pose's square upright in the middle, `size` pixels wide."""
    zoom = size / pose.size
    part, pose = _shrunk(grey, pose, zoom, np.hypot(*shape) / 2 / zoom + 2)
    centre = np.array(pose[:2]) - 0.5
    for tilt in tilts:
        matrix = cv2.getRotationMatrix2D(tuple(centre), pose.angle + tilt, size / pose.size)
        matrix[:, 2] += (np.array(shape[::-1]) - 1) / 2 - centre
        yield cv2.warpAffine(part, matrix, shape[::-1], borderMode=cv2.BORDER_REPLICATE)


def _windows(
    grey: np.ndarray, pose: Pose, size: float, shape: tuple[int, int], sweep: Sweep
) -> np.ndarray:
    """(n, 4): x, y, size and angle in the photo of each window that fires in those images."""
    found, sizes = [], ((sweep.smallest,) * 2, (sweep.largest,) * 2)
    for tilt, image in zip(sweep.tilts, _upright(grey, pose, size, shape, sweep.tilts)):
        boxes = np.reshape(_cascade().detectMultiScale(image, sweep.step, 0, 0, *sizes), (-1, 4))
        boxes = boxes[np.lexsort(boxes.T)]  # OpenCV's threads report them in no fixed order.
        x, y = (boxes[:, :2] + boxes[:, 2:] / 2 - np.array(shape[::-1]) / 2).T
        angle, scale = pose.angle + tilt, pose.size / size
        offset = (x + 1j * y) * np.exp(1j * np.radians(angle)) * scale
        columns = pose.x + offset.real, pose.y + offset.imag, boxes[:, 2] * scale
        found.append(np.column_stack([*columns, np.full(len(boxes), angle)]))
    return np.concatenate(found)


def _zoom(grey: np.ndarray, scan: Scan) -> float:
    return min(1, scan.side / max(grey.shape)) * scan.zoom


def _scan(grey: np.ndarray, scans: Sequence[Scan], turn: int = 0) -> np.ndarray:
    """The windows that fire in a photo that is turned clockwise by a multiple of 90 degrees."""
    whole, found = Pose(grey.shape[1] / 2, grey.shape[0] / 2, 1, turn), []
    height, width = np.rot90(grey, turn // 90).shape
    for scan in scans:
        zoom, margin = _zoom(grey, scan), scan.margin * min(height, width)
        shape = ceil((height + margin) * zoom), ceil((width + margin) * zoom)
        found.append(_windows(grey, whole, zoom, shape, scan.sweep))
    return np.concatenate(found)


def _scan_reduced(grey: np.ndarray, scans: Sequence[Scan], turn: int = 0) -> np.ndarray:
    """`_scan`, with a large photo first reduced once for all the scans."""
    factor = int(np.clip(max(grey.shape) // (2 * scans[0].side), 1, min(grey.shape)))
    reduced = cv2.resize(grey, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)
    return _scan(reduced, scans, turn) * (factor, factor, factor, 1)


def _confirm(
    grey: np.ndarray,
    windows: np.ndarray,
    checks: Sequence[Check],
    known: Sequence[Pose] = (),
    least: int = 1,
) -> list[Pose]:
    """The `known` faces, and those that clusters of at least `least` windows turn out to be."""
    found = list(known)
    for guess in _guesses(windows[:MAX_WINDOWS], least):
        pose = None if _overlaps(guess, found) else _settle(grey, guess, checks)
        if pose and not _overlaps(pose, found):
            found.append(pose)
    return found


def _guesses(windows: np.ndarray, least: int) -> Iterator[Pose]:
    """The mean of each cluster of windows, the fullest first."""
    near = cdist(windows[:, :3], windows[:, :3], "chebyshev") < 0.3 * windows[:, 2]
    while near.size and (cluster := near[near.sum(axis=1).argmax()]).sum() >= least:
        yield Pose(*windows[cluster].mean(axis=0).tolist())
        near = near & ~cluster


def _settle(grey: np.ndarray, pose: Pose, checks: Sequence[Check]) -> Pose | None:
    """Move to the mean of the windows that fire nearby; None if too few do for a face."""
    for check in checks:
        windows = _windows(grey, pose, check.size, (check.side, check.side), check.sweep)
        if len(windows) < check.needed:
            return None
        pose = Pose(*windows.mean(axis=0).tolist())
        if len(windows) >= check.enough:
            break
    return pose


def _overlaps(pose: Pose, others: list[Pose]) -> bool:
    return any(np.hypot(pose.x - o.x, pose.y - o.y) < max(pose.size, o.size) / 2 for o in others)


def _face(grey: np.ndarray, pose: Pose) -> Face:
    corners = np.array(pose[:2]) + np.array([[-0.5], [0.5]]) * pose.size
    corners = corners.round().clip(0, grey.shape[::-1]).astype(int)
    left, top, right, bottom = corners.ravel().tolist()
    return Face((left, top, right - left, bottom - top), pose.angle, crop_at(grey, pose))


def crop_at(grey: np.ndarray, pose: Pose) -> np.ndarray:
    """(112, 92): the face at a pose, upright."""
    rise, angle = CROP_RISE * pose.size, np.radians(pose.angle)
    pose = pose._replace(x=pose.x + rise * np.sin(angle), y=pose.y - rise * np.cos(angle))
    return next(_upright(grey, pose, CROP_SHAPE[1] / CROP_WIDTH, CROP_SHAPE, (0,)))
