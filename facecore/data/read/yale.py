"""What the file names of the two Yale sets say, in the terms that the papers use."""

import re
from math import acos, cos, degrees, radians

from facecore.data.read.table import Column

YALE_A = re.compile(
    r"subject\d\d[._]?(|(?:center|left|right)light|(?:no)?glasses|happy|normal|sad|sleepy"
    r"|surprised|wink)(?:\.[a-z]{3,4})?$"
)
YALE_B = re.compile(r"yaleB\d\d_P00A([+-]\d{3})E([+-]\d\d)")
SUBSET_LIMITS = (12, 25, 50, 77)
"""Degrees between the light and the camera's axis (Georghiades, Belhumeur and Kriegman, 2001)."""


def yale_columns(files: list[str]) -> list[Column]:
    """Empty for any other set."""
    shots = [match for file in files if (match := YALE_A.search(file))]
    if len(shots) == len(files) and any(shot[1] for shot in shots):
        # subject01's centre-light image is distributed as subject01.gif.
        return [Column("condition", [shot[1] or "centerlight" for shot in shots], listed=True)]
    lights = [(int(m[1]), int(m[2])) for file in files if (m := YALE_B.search(file))]
    if len(lights) < len(files):
        return []
    facts = {
        "azimuth": [azimuth for azimuth, _ in lights],
        "elevation": [elevation for _, elevation in lights],
        "subset": [subset(*light) for light in lights],
    }
    return [Column(name, list(map(str, values)), listed=True) for name, values in facts.items()]


def subset(azimuth: int, elevation: int) -> int:
    angle = round(degrees(acos(cos(radians(azimuth)) * cos(radians(elevation)))))
    return 1 + sum(angle > limit for limit in SUBSET_LIMITS)
