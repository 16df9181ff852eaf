"""What would make an enrolment work better."""

from collections import Counter, defaultdict
from collections.abc import Iterator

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
REPEATED = "Nearly identical to an earlier one, so it adds little. Turn the head, or smile."


def for_enrolment(gallery: Gallery, faces: list[Face]) -> list[str]:
    """Advice on one person's photos, which it numbers from 1. None of it forbids enrolling."""
    numbers = defaultdict(list)
    for number, face in enumerate(faces, 1):
        for flaw in flaws(face):
            numbers[flaw].append(str(number))
    for index in repeats(faces):
        numbers[REPEATED].append(str(index + 1))
    tips = [
        f"{'Photos' if len(which) > 1 else 'Photo'} {', '.join(which)}: {tip}"
        for tip, which in numbers.items()
    ]
    if name := already_enrolled(gallery, faces):
        tips.insert(0, f"This looks like {name}, who is enrolled already. If so, use that name.")
    elif len(faces) < 3:
        tips.append("Three photos, with the head turned a little between them, work much better.")
    return tips


def flaws(face: Face) -> list[str]:
    """What is wrong with one photo of a face, and what to do about it."""
    middle, found = face.crop[24:-16, 18:-18].astype(np.float32), []
    if max(face.box[2:]) < SMALL:
        found.append(f"The face is small, under {SMALL} pixels across. Move closer.")
    elif sharpness(middle) < BLURRED:
        found.append("The face is blurred. Hold still, and check the focus.")
    if np.quantile(middle, 0.98) < DARK:
        found.append("The photo is dark. Face a window or a lamp.")
    return found


def sharpness(grey: np.ndarray) -> float:
    """The strength of the fine detail, over that of the coarser detail."""
    fine, medium, coarse = (cv2.GaussianBlur(grey, (0, 0), sigma) for sigma in (0.7, 1.5, 3))
    return float(np.abs(fine - medium).mean() / (np.abs(medium - coarse).mean() + 1e-3))


def repeats(faces: list[Face]) -> Iterator[int]:
    """The index of each face that is nearly identical to an earlier one."""
    templates = [ElasticVerifier().template(face.crop) for face in faces[:-1]]
    for index in range(1, len(faces)):
        (alike,) = compare(probe(faces[index].crop), [templates[:index]])
        if alike.max() > NEARLY_IDENTICAL:
            yield index


def already_enrolled(gallery: Gallery, faces: list[Face]) -> str | None:
    """The commonest name that the first few faces get. One is enough to tell a sample person."""
    tried = faces[:5] if gallery.photos else faces[:1]
    names = Counter(match.name for match in gallery.match(tried) if match.name)
    return names.most_common(1)[0][0] if names else None
