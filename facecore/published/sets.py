"""Recognising the public sets, and their credit."""

import re
from pathlib import PurePosixPath

from facecore.data.faceset import FaceSet

YALE_PEOPLE = 15
YALE_FILE = re.compile(
    r"subject\d\d[._](centerlight|glasses|happy|leftlight|noglasses|normal|rightlight|sad|sleepy"
    r"|surprised|wink|gif)\b",
    re.IGNORECASE,
)
YALE_B_FILE = re.compile(r"yaleB\d\d_P\d\dA[+-]\d{3}E[+-]\d\d")

ORL_CREDIT = (
    "The ORL Database of Faces, from the Olivetti Research Laboratory (later AT&T Laboratories "
    "Cambridge); Samaria and Harter, 1994."
)
YALE_CREDIT = "The Yale Face Database; Belhumeur, Hespanha and Kriegman, 1997."
YALE_B_CREDIT = (
    "The Extended Yale Face Database B; Georghiades, Belhumeur and Kriegman, 2001; Lee, Ho and "
    "Kriegman, 2005."
)


def _all_named(faces: FaceSet, pattern: re.Pattern) -> bool:
    return all(pattern.match(PurePosixPath(file).name) for file in faces.files)


def could_be_yale(faces: FaceSet) -> bool:
    """Many copies of Yale A are cropped and renamed, so only their owner can tell."""
    return len(faces.people) == YALE_PEOPLE


def is_yale(faces: FaceSet) -> bool:
    """Whether a set has Yale A's people under Yale A's own file names."""
    return could_be_yale(faces) and _all_named(faces, YALE_FILE)


def credit(key: str, faces: FaceSet) -> str:
    """Whom to credit for a set's faces. `key` is an experiment's `data.id`."""
    if key == "orl":
        return ORL_CREDIT
    if _all_named(faces, YALE_FILE):
        return YALE_CREDIT
    if _all_named(faces, YALE_B_FILE):
        return YALE_B_CREDIT
    return f"The set “{faces.name}”. Credit its makers, and check its terms before you share it."
