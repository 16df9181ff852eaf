"""What decides whether a face gets a name."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from facecore.arrays import unit
from facecore.errors import InputError, MethodError
from facecore.exhibits import Pictures
from facecore.experiment import Recipe
from facecore.parts import file_of
from facecore.resources import one_thread

People = Sequence[Sequence[Any]]
"""For each person, the templates of their photos."""


class Scores(NamedTuple):
    """(people,) each: the likeness that the threshold acts on, and their most alike photo."""

    likeness: np.ndarray
    nearest: np.ndarray


class Verifier(ABC):
    """Subclasses write `template` and `threshold`. Crops are (112, 92) uint8.

    A verifier is shared between galleries and threads, so it keeps nothing of the faces it sees.
    """

    section = "verifier"
    label: str = "Your verifier"
    recipe: Recipe | None = None
    """The method that this verifier is, if there is one. Choosing that method fits nothing."""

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

    @contextmanager
    def working(self) -> Iterator[None]:
        """A fault in the verifier's code names its file."""
        try:
            with one_thread:
                yield
        except InputError:
            raise
        except Exception as error:
            raise self.fault(f"failed with {type(error).__name__}: {error}") from error

    def fault(self, cause: str) -> MethodError:
        place = file_of(type(self))
        return MethodError(f"The verifier “{self.label}” in {place} {cause.rstrip('.')}.")
