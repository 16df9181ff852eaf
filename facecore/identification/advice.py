"""What would make an enrolment work better."""

from collections import Counter

import cv2
import numpy as np

from facecore.detection import Face
from facecore.identification.elastic import ElasticVerifier, compare, probe
from facecore.identification.gallery import Gallery

SMALL = 60
"""Pixels across a face. A crop has 96, and below this the detail that is compared is missing."""
DARK = 60
"""The grey level of the face's highlights, which good light lifts above this on any skin."""
BLURRED = 0.45
"""Sharp faces have a `sharpness` of 0.5 to 0.8; blurred by two pixels, under this."""
NEARLY_IDENTICAL = 0.9
"""The elastic similarity of shots that were taken without moving."""


def flaws(face: Face) -> list[str]:
    """What is wrong with one photo of a face, and what to do about it."""
    middle, found = face.crop[24:-16, 18:-18].astype(np.float32), []
    if (width := max(face.box[2:])) < SMALL:
        found.append(f"The face is small: {width} pixels across. Move closer.")
    elif sharpness(middle) < BLURRED:
        found.append("The face is blurred. Hold still, and check the focus.")
    if np.quantile(middle, 0.98) < DARK:
        found.append("The photo is dark. Face a window or a lamp.")
    return found


def sharpness(grey: np.ndarray) -> float:
    """The strength of the fine detail, over that of the coarser detail."""
    fine, medium, coarse = (cv2.GaussianBlur(grey, (0, 0), sigma) for sigma in (0.7, 1.5, 3))
    return float(np.abs(fine - medium).mean() / (np.abs(medium - coarse).mean() + 1e-3))


def repeats(faces: list[Face]) -> dict[int, int]:
    """For each face that is nearly identical to an earlier one, the index of that one."""
    templates, found = [ElasticVerifier().template(face.crop) for face in faces], {}
    for index in range(1, len(faces)):
        (alike,) = compare(probe(faces[index].crop), [templates[:index]])
        if alike.max() > NEARLY_IDENTICAL:
            found[index] = int(alike.argmax())
    return found


def already_enrolled(gallery: Gallery, faces: list[Face]) -> list[str]:
    """The people whom these faces would be named as, the most often named first."""
    names = Counter(match.name for match in gallery.match(faces))
    return [name for name, _ in names.most_common() if name]
