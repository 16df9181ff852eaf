"""The one form that every source takes: a row for each image, a column for each fact about it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from PIL import Image

from facecore.data.faceset import Skipped

TRAIN_OR_TEST = re.compile(
    r"(?<![a-z])(?:(?P<train>train|trn|gallery)|(?P<test>test|tst|probe|query)|(?P<val>val))"
    r"(?:ing|id|idation|s)?(?:set|data|database|db|images|imgs|photos|faces)?(?![a-z])"
)
TRAINING = re.compile("train|trn|gallery")
PERSON_HEADING = re.compile(r"(person|subject|identity|name)s?([ _]?(id|name))?", re.I)
LABEL_HEADING = re.compile(r"(label|class)e?s?([ _]?(id|name))?", re.I)
SWITCHES = ({"0", "1"}, {"false", "true"}, {"no", "yes"})
USUAL, LABELLED, DECLARED = 1, 2, 3


@dataclass(eq=False)
class Column:
    """values: one for each row; "" where nothing is said.

    claim: DECLARED if it is headed as the person, LABELLED if as a label, USUAL if it is where
        such files mostly keep the person, or else 0.
    listed: whether it was written down as data, in a list or a variable, and not cut from a name.
    derived: whether it only restates other columns, and so is no attribute.
    fault: why it cannot name the people, whoever asks.
    """

    name: str
    values: list[str]
    claim: int = 0
    listed: bool = False
    derived: bool = False
    fault: str = ""

    def at(self, rows: list[int]) -> list[str]:
        return [self.values[row] for row in rows]

    @cached_property
    def groups(self) -> np.ndarray:
        """(rows,) a number for each value, in order of appearance; -1 for none."""
        return pd.factorize(np.array([value or None for value in self.values], object))[0]

    @cached_property
    def count(self) -> int:
        return int(self.groups.max()) + 1

    @cached_property
    def rows(self) -> list[int]:
        return np.flatnonzero(self.groups >= 0).tolist()

    @cached_property
    def is_test(self) -> np.ndarray | None:
        """(rows,) if the values say train and test. Validation is the test if nothing else is."""
        if not side(self.name) and not TRAINING.search(" ".join(self.values).lower()):
            return None  # Most columns end here, with one search and not one for each value.
        sides = {value: side(value) for value in set(self.values)}
        if side(self.name) and {value.lower() for value in sides} in SWITCHES:
            is_on = np.isin(np.char.lower(self.values), ("1", "true", "yes"))
            return ~is_on if side(self.name) == "train" else is_on
        test = "test" if "test" in sides.values() else "val"
        if not {"train", test} <= set(sides.values()):
            return None
        return np.array([sides[value] == test for value in self.values])


@dataclass
class Table:
    """read: gives a row's image in mode L, no longer than so many pixels.

    numbering: gives each row's place in a numbered series, where there is one; strays have none.
    shape: the images' (height, width), if they are known to be cropped and of one size.
    """

    files: list[str]
    read: Callable[[int, int], Image.Image]
    columns: list[Column]
    numbering: Callable[[], dict[int, int]]
    shape: tuple[int, int] | None = None
    skipped: list[Skipped] = field(default_factory=list)

    @cached_property
    def numbers(self) -> dict[int, int]:
        return self.numbering()


def mostly(facts: Iterable[object]) -> bool:
    """Whether more than half are true."""
    counts = Counter(map(bool, facts))
    return counts[True] > counts[False]


def side(text: str) -> str:
    """Which of train, test and val a name says, as train_images and GallerySet do; or nothing."""
    match = TRAIN_OR_TEST.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())
    return str(match.lastgroup) if match else ""


def heading_claim(heading: str) -> int:
    if PERSON_HEADING.fullmatch(heading):
        return DECLARED
    return LABELLED if LABEL_HEADING.fullmatch(heading) else 0


def one_spelling(names: Sequence[str]) -> list[str]:
    """Names that differ only in case or a final stop are one; the commonest spelling is kept."""
    usual: dict[str, str] = {}
    spelling = {
        name: usual.setdefault(name.casefold().rstrip("."), name)
        for name, _ in Counter(names).most_common()
    }
    return [spelling[name] for name in names]
