"""Who takes part in an experiment, and which of their images train and which test."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from facecore.data.faceset import FaceSet
from facecore.errors import InputError
from facecore.parts import Part, Texts, like, param


class People(Part, kind="people", label="People"):
    """The first `count` people are enrolled, and the next are strangers.

    Where the set has too few for both, the strangers come out of the enrolled.
    """

    section = "people"

    count: int | None = param(
        None,
        "People",
        "How many of the set's people to use, from the first.",
        2,
        10_000,
        cap="people",
    )
    strangers: int = param(
        0,
        "Strangers",
        "People who are never trained on, and whose faces ought to be rejected. They are the "
        "people after those in use, or else the last of them; a random split draws them afresh.",
        0,
        10_000,
        cap="people",
    )


class Split(Part):
    """A way to hold out test images. Subclasses write `held_out`."""

    section = "split"
    tests_training_images: ClassVar[bool] = False
    pooled: ClassVar[bool] = False  # whether its folds are too small to score one by one
    by_attribute: ClassVar[bool] = False  # whether its settings name an attribute and its values

    keep_copies: bool = param(
        False,
        "Keep identical images (optimistic)",
        "Lets copies of one picture stand on both sides, which overstates accuracy. Only for "
        "matching a paper that did so.",
    )

    @property
    def optimistic(self) -> bool:
        """Whether a picture may be both trained and tested on."""
        return self.tests_training_images or self.keep_copies

    def suits(self, faces: FaceSet) -> bool:
        """Whether the set has what this split reads."""
        return True

    def uses(self, faces: FaceSet) -> np.ndarray:
        """(n,) which faces take part at all."""
        return faces.distinct | self.keep_copies

    def in_words(self, faces: FaceSet) -> str:
        return self.label

    def attribute_in(self, faces: FaceSet) -> str:
        """The attribute to look at first: by default, the one with the fewest values."""
        return min(faces.attributes, key=faces.attributes.nunique().get, default="")

    def held_out(
        self, faces: FaceSet, pool: np.ndarray, rng: np.random.Generator
    ) -> list[np.ndarray]:
        """For each fold, the indices out of `pool` that are not trained on."""
        raise NotImplementedError

    @property
    def draws(self) -> int:
        return getattr(self, "repeats", 1) if self.is_random else 1


def _shuffled(faces: FaceSet, pool: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The pool by person, each person's images in random order."""
    return pool[np.lexsort((rng.random(len(faces))[pool], faces.person[pool]))]


def _after(faces: FaceSet, ordered: np.ndarray, count: int) -> list[np.ndarray]:
    """All but each person's first `count`."""
    return [ordered[faces.places(ordered) >= count]]


def _with_others(faces: FaceSet, pool: np.ndarray) -> np.ndarray:
    """Those whose person has another image, and so stays enrolled without them."""
    return pool[np.bincount(faces.person[pool])[faces.person[pool]] > 1]


class FirstN(Split, kind="first", label="First N of each person"):
    """Each person's first images train, and the rest test."""

    train: int = param(
        5, "Training images per person", "The others are for testing.", 1, 1000, cap="each"
    )

    def held_out(
        self, faces: FaceSet, pool: np.ndarray, rng: np.random.Generator
    ) -> list[np.ndarray]:
        return _after(faces, pool[np.argsort(faces.person[pool], kind="stable")], self.train)


class OddEven(Split, kind="odd-even", label="Odd train, even test"):
    """Images 1, 3, 5 and so on train; 2, 4, 6 and so on test."""

    def held_out(
        self, faces: FaceSet, pool: np.ndarray, rng: np.random.Generator
    ) -> list[np.ndarray]:
        return [pool[faces.number[pool] % 2 == 0]]


class RandomN(FirstN, kind="random", label="N at random"):
    """Training images are drawn at random for each person."""

    repeats: int = param(
        1, "Repeats", "How many random splits to average. More are steadier.", 1, 50
    )
    random_state: int = 0

    def held_out(
        self, faces: FaceSet, pool: np.ndarray, rng: np.random.Generator
    ) -> list[np.ndarray]:
        return _after(faces, _shuffled(faces, pool, rng), self.train)


class KFold(Split, kind="k-fold", label="Stratified k-fold"):
    """Each person's images are dealt into k folds, and each fold is the test once."""

    folds: int = param(5, "Folds", "Every image is tested once.", 2, 20)
    random_state: int = 0

    def held_out(
        self, faces: FaceSet, pool: np.ndarray, rng: np.random.Generator
    ) -> list[np.ndarray]:
        deck = _shuffled(faces, _with_others(faces, pool), rng)
        return [deck[fold :: self.folds] for fold in range(min(self.folds, len(deck)))]


class LeaveOneOut(Split, kind="leave-one-out", label="Leave one out"):
    """Each image in turn is the test, and all the others train."""

    pooled = True

    def held_out(
        self, faces: FaceSet, pool: np.ndarray, rng: np.random.Generator
    ) -> list[np.ndarray]:
        return list(_with_others(faces, pool)[:, None])


class AllImages(FirstN, kind="all", label="Test on all images (optimistic)"):
    """Training images are tested too. They are easy, so this overstates accuracy."""

    tests_training_images = True

    shuffle: bool = param(False, "Draw at random", "Otherwise each person's first images train.")
    repeats: int = like(RandomN, "repeats", when=("shuffle", (True,)))
    random_state: int = 0

    @property
    def is_random(self) -> bool:
        return self.shuffle

    def held_out(
        self, faces: FaceSet, pool: np.ndarray, rng: np.random.Generator
    ) -> list[np.ndarray]:
        return super().held_out(faces, _shuffled(faces, pool, rng) if self.shuffle else pool, rng)


class Folders(Split, kind="folders", label="The set's train and test folders"):
    """The split that came with the set. People who are only in its test folder are strangers."""

    def suits(self, faces: FaceSet) -> bool:
        return faces.is_test is not None

    def held_out(
        self, faces: FaceSet, pool: np.ndarray, rng: np.random.Generator
    ) -> list[np.ndarray]:
        if faces.is_test is None:
            raise InputError("This set has no train and test folders. Choose another split.")
        return [pool[faces.is_test[pool]]]


class ByAttribute(Split, kind="attribute", label="By an attribute"):
    """Trains on some values of an attribute, such as the light or the day, and tests on others.

    A random split hides how a method fares under conditions that it never saw.
    """

    by_attribute = True

    attribute: str = param("", "Attribute", "One of the things that the set's files say of a face.")
    train_values: Texts = param((), "Train on", "The values that train. If none, the first.")
    test_values: Texts = param((), "Test on", "The values that test. If none, all the others.")

    def attribute_in(self, faces: FaceSet) -> str:
        return self.attribute or super().attribute_in(faces)

    def sides(self, faces: FaceSet) -> tuple[list[str], list[str]]:
        """The values that train, and those that test."""
        name = self.attribute_in(faces)
        values = faces.values_of(name)
        train = list(self.train_values) or values[:1]
        test = list(self.test_values) or [value for value in values if value not in train]
        if unknown := [value for value in train + test if value not in values]:
            raise InputError(
                f"No face has the {name} “{unknown[0]}”, only {', '.join(values[:20])}."
            )
        if both := [value for value in train if value in test]:
            raise InputError(f"The {name} “{both[0]}” cannot be both trained and tested on.")
        if not test:
            raise InputError(f"Every {name} is trained on. Leave one to test on.")
        return train, test

    def suits(self, faces: FaceSet) -> bool:
        name, named = self.attribute_in(faces), {*self.train_values, *self.test_values}
        return name in faces.attributes and named <= set(faces.values_of(name))

    def uses(self, faces: FaceSet) -> np.ndarray:
        train, test = self.sides(faces)
        return super().uses(faces) & self._among(faces, train + test)

    def in_words(self, faces: FaceSet) -> str:
        train, test = map(", ".join, self.sides(faces))
        tested = test if self.test_values else "the rest"
        return f"Trained on {self.attribute_in(faces)} {train}, tested on {tested}"

    def held_out(
        self, faces: FaceSet, pool: np.ndarray, rng: np.random.Generator
    ) -> list[np.ndarray]:
        _, test = self.sides(faces)
        return [pool[self._among(faces, test)[pool]]]

    def _among(self, faces: FaceSet, values: list[str]) -> np.ndarray:
        return faces.attributes[self.attribute_in(faces)].isin(values).to_numpy()


@dataclass(frozen=True, eq=False)
class Fold:
    """One division of a set, as indices into it. `test` includes the strangers' faces."""

    pool: np.ndarray
    held_out: np.ndarray
    test: np.ndarray

    @property
    def train(self) -> np.ndarray:
        return np.setdiff1d(self.pool, self.held_out, assume_unique=True)

    @cached_property
    def key(self) -> bytes:
        return hashlib.sha1(self.train.tobytes() + b"|" + self.test.tobytes()).digest()


def make_folds(faces: FaceSet, people: People, split: Split) -> list[Fold]:
    """Every fold of an experiment. Of identical images only one takes part, by default."""
    total = min((people.count or len(faces.people)) + people.strangers, len(faces.people))
    if total - people.strangers < 2:
        raise InputError(
            f"At least two people must be enrolled, but the set has {len(faces.people)} and "
            f"{people.strangers} are to be strangers. Use fewer strangers or more people."
        )
    used = np.flatnonzero(split.uses(faces) & (faces.person < total))
    folds = []
    for draw in range(split.draws):
        rng = np.random.default_rng([getattr(split, "random_state", 0), draw])
        order = rng.permutation(total) if split.is_random else np.arange(total)
        strange = np.isin(faces.person[used], order[total - people.strangers :])
        pool, strangers = used[~strange], used[strange]
        tests = split.held_out(faces, pool, rng)
        for i, held_out in enumerate(tests):
            visiting = strangers[i :: len(tests)] if split.pooled else strangers
            test = np.union1d(pool if split.tests_training_images else held_out, visiting)
            folds.append(Fold(pool, held_out, test))
    if not folds or not all(_testable(faces, fold) for fold in folds[: split.draws]):
        raise InputError(
            "This split leaves no image of an enrolled person to test on. Train on fewer images "
            "per person, or choose another split."
        )
    if len(np.unique(faces.person[folds[0].train])) < 2:
        raise InputError("Fewer than two people have distinct images to train on.")
    return folds


def _testable(faces: FaceSet, fold: Fold) -> bool:
    return bool(np.isin(faces.person[fold.test], faces.person[fold.train]).any())
