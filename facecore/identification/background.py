"""The ORL people as a background: what the verifier learns from, and tells the enrolled from."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from facecore.arrays import to_grey_levels
from facecore.data.orl import PEOPLE, load_orl
from facecore.detection import CROP_SHAPE, Pose, crop_at, largest_pose
from facecore.identification.gallery_file import Photo

ORL_PEOPLE, ORL_EACH = 36, 5
POSES = Path(__file__).with_name("orl_poses.npy")


@cache
def orl_crops() -> np.ndarray:
    """(400, 112, 92): what `crop_face` makes of each ORL image. Shared, so read-only."""
    poses = (Pose(*row) for row in np.load(POSES).tolist())
    crops = np.stack([crop_at(image, pose) for image, pose in zip(load_orl().images, poses)])
    crops.setflags(write=False)
    return crops


def save_poses(path: Path = POSES) -> None:
    """Find the ORL faces again, which takes ten seconds. Run this after changing the detector."""
    np.save(path, np.array([largest_pose(image) for image in load_orl().images]))


@cache
def sample_photos() -> tuple[Photo, ...]:
    """The first images of most of ORL, which leaves others to try as strangers."""
    crops = orl_crops().reshape(PEOPLE, -1, *CROP_SHAPE)[:ORL_PEOPLE, :ORL_EACH]
    return tuple(Photo(f"ORL s{i + 1}", crop) for i, own in enumerate(crops) for crop in own)


def training_people() -> Iterator[np.ndarray]:
    """Each ORL person's crops, with copies such as another camera might have taken."""
    rng = np.random.default_rng(0)
    for own in np.split(orl_crops(), PEOPLE):
        crops = np.stack([*own, *(_retaken(crop, rng) for crop in own)])
        crops[1::2] = crops[1::2, :, ::-1]
        yield crops


def _retaken(crop: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The face in another pose and light, out of focus and noisy."""
    grey = _lit(_turned(crop.astype(np.float32), rng), rng)
    grey = cv2.GaussianBlur(grey, (0, 0), rng.uniform(0.1, 2.5))
    return to_grey_levels(grey + rng.normal(0, rng.uniform(0, 5), CROP_SHAPE))


def _turned(crop: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The face wrapped round a cylinder, turned by up to 20 degrees, and zoomed."""
    radius, zoom, turn = 50, np.exp(rng.uniform(-0.08, 0.08)), np.radians(rng.uniform(-20, 20))
    rows, columns = ((np.arange(n) - (n - 1) / 2) / zoom for n in CROP_SHAPE)
    bearing = np.arcsin(np.clip(columns / radius + 0.8 * np.sin(turn), -1, 1)) - turn
    x, y = np.array(np.meshgrid(45.5 + radius * np.sin(bearing), 55.5 + rows), np.float32)
    return cv2.remap(crop, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _lit(crop: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The face with one side in shadow."""
    depth, edge, width = rng.uniform(-0.8, 0.8), rng.uniform(34, 58), rng.uniform(3, 25)
    light = 1 + depth * np.tanh((np.arange(CROP_SHAPE[1]) - edge) / width)
    return crop * light / (1 + abs(depth))
