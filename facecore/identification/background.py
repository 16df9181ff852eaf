"""The ORL people, cropped like any photo."""

from functools import cache
from pathlib import Path

import numpy as np

from facecore.data.detection import Pose, _crop
from facecore.data.orl import load_orl

POSES = Path(__file__).with_name("orl_poses.npy")


@cache
def orl_crops() -> np.ndarray:
    """(400, 112, 92): what `crop_face` makes of each ORL image. Shared, so read-only."""
    poses = (Pose(*row) for row in np.load(POSES).tolist())
    crops = np.stack([_crop(image, pose) for image, pose in zip(load_orl().images, poses)])
    crops.setflags(write=False)
    return crops
