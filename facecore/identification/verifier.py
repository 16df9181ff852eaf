"""What decides whether a face gets a name."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from facecore.arrays import unit
from facecore.exhibits import Pictures
from facecore.experiment import Recipe
from facecore.parts import file_of
from facecore.stage import Pluggable

People = Sequence[Sequence[Any]]
"""For each person, the templates of their photos."""


class Scores(NamedTuple):
    """(people,) each: the likeness that the threshold acts on, and their most alike photo."""

    likeness: np.ndarray
    nearest: np.ndarray


class Verifier(ABC, Pluggable):
    """Subclasses write `template` and `threshold`. Crops are (112, 92) uint8.

    A verifier is shared between galleries and threads, so it keeps nothing of the faces it sees.
    """

    section = "verifier"
    label = "Your verifier"
    recipe: Recipe | None = None
    """The method that this verifier is, if there is one. Choosing that method fits nothing."""

    def __init_subclass__(cls) -> None:
        cls.file = file_of(cls)

    @abstractmethod
    def template(self, crop: np.ndarray) -> Any:
        """What is kept of an enrolled photo to compare faces with. By default, a vector."""

    @abstractmethod
    def threshold(self, rate: float) -> float:
        """The likeness that at most this share of strangers' photos exceed. `rate` is above 0."""

    def scores(self, crop: np.ndarray, people: People, samples: People) -> Scores:
        """A face against each enrolled person, then each sample person.

        By default, the cosine with their most alike photo. The sample people are given even where
        they are switched off, because they show how ordinary a face is. `people` may be empty.
        """
        probe = unit(self.template(crop))
        cosines = [unit(np.asarray(templates)) @ probe for templates in (*people, *samples)]
        return Scores(np.array([c.max() for c in cosines]), np.array([c.argmax() for c in cosines]))

    def explain(self, crop: np.ndarray, enrolled: np.ndarray) -> tuple[Pictures, str]:
        """Pictures of which parts of two crops matched, and a few words on how to read them."""
        pictures = Pictures([crop, enrolled], ["This face", "Enrolled"])
        return pictures, "This verifier compares the faces as wholes."
