"""What the four stages of a recogniser have in common."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

import numpy as np

from facecore.errors import InputError, MethodError
from facecore.exhibits import Case, Exhibit
from facecore.parts import Part, file_of
from facecore.resources import check_limits, one_thread
from facecore.spectrum import Decompose


class Pluggable:
    """Code that a user may have written: a stage, or a verifier."""

    section: ClassVar[str]
    label: ClassVar[str]
    file: ClassVar[str]

    @contextmanager
    def working(self) -> Iterator[None]:
        """Within the limits of resources.py; and a fault in the method's code names its file."""
        check_limits()
        try:
            with one_thread:
                yield
        except InputError:
            raise
        except Exception as error:
            raise self.fault(f"failed with {type(error).__name__}: {error}") from error

    def fault(self, cause: str) -> MethodError:
        return MethodError(f"The {self.section} “{self.label}” in {self.file} {cause.rstrip('.')}.")


class Stage(Part, Pluggable):
    """`train` and `apply` are what the chain in recogniser.py calls.

    Their arrays have a row for each face, and keep its shape: (n, h, w) are pictures, and
    (n, rows, columns, channels) a grid. scikit-learn's `fit` and `transform` take flat rows.
    A stage that does not learn gives a face the same row in every split, so that is computed once.
    """

    timed_as: ClassVar[str] = "train"  # what its work on the training faces counts towards
    further: ClassVar[str] = ""  # what `explain_further` shows, in a few words
    never_called: ClassVar[dict[str, str]] = {}
    """scikit-learn's methods that the chain goes around, each with what to write in its place."""

    def __init_subclass__(cls, **names: str) -> None:
        for name, instead in cls.never_called.items():
            if not getattr(cls, name).__module__.startswith("facecore."):
                raise MethodError(
                    f"{cls.__name__} in {file_of(cls)} has its own `{name}`, which experiments "
                    f"never call. Write `{instead}` instead."
                )
        super().__init_subclass__(**names)

    @property
    def learns(self) -> bool:
        return True

    def start_fit(self) -> None:
        """`notes_` gains a sentence for each setting that has to give way in this fit."""
        self.check()
        self.notes_: list[str] = []

    def train(self, X: np.ndarray, y: np.ndarray, decompose: Decompose) -> np.ndarray:
        """Learn from the training faces, and return what the next stage gets of them."""
        return self.apply(X)

    def augment(self, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The training faces that go on, followed by any altered copies of all of them."""
        return X, y

    def apply(self, X: np.ndarray) -> Any:
        """What the next stage gets of any faces."""
        raise NotImplementedError

    def explain(self, case: Case) -> Iterator[Exhibit]:
        """Pictures of what happens to one face, for the Inside page."""
        return iter(())

    def explain_further(self, case: Case) -> Iterator[Exhibit]:
        """What a beginner can do without. The page folds it away, and computes it when opened."""
        return iter(())

    def checked(self, values: Any, *shape: int) -> np.ndarray:
        """What the method returned, if those are finite numbers whose shape starts with `shape`."""
        array = np.asarray(values)
        if array.dtype.kind not in "buif":
            what = array.dtype if array.ndim else type(values).__name__
            raise self.fault(f"returned {what}, not an array of real numbers")
        if array.shape[: len(shape)] != shape or array.ndim < 2 or not array.size:
            wanted = shape if len(shape) > 1 else f"({shape[0]}, features)"
            raise self.fault(f"returned the shape {array.shape}, where {wanted} is needed")
        if array.dtype.kind == "f" and not np.isfinite([array.min(), array.max()]).all():
            raise self.fault("returned NaN or infinite values")
        return array

    def check_company(self, X: np.ndarray, applied: Any) -> None:
        """Refuse a user's method if a few of the faces come out otherwise without the rest.

        It would be learning from the test faces, or drawing at random, and its figures be wrong.
        """
        if type(self).__module__.startswith("facecore.") or len(X) < 2:
            return
        count = min(len(X) // 2, 8)
        alone, together = (getattr(one, "scores", one) for one in (self.apply(X[:count]), applied))
        together = together[:count].astype(float)
        differs = np.abs(alone - together) > 1e-3 * np.abs(together).max()
        if differs.reshape(count, -1).any(axis=1).mean() > 0.5:  # Rounding may flip one face's tie.
            raise self.fault(
                "treats a face differently in other company, or each time. Learn from the training "
                "faces alone, and seed any randomness from a field `random_state: int = 0`"
            )
