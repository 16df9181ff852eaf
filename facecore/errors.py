"""What bad input raises."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np


class InputError(ValueError):
    """Bad input. The message names the cause, and is fit to show to a user."""


class Example(NamedTuple):
    """What an answer would give: a few names, each with some of its images, and how many people."""

    groups: Mapping[str, Sequence[np.ndarray]]
    people: int | None = None


class Question(InputError):
    """Input that can be read in several ways.

    Call again with the keyword argument `parameter` set. `options` holds the likely answers, the
    likeliest first, and `examples` shows what the first few would give.
    """

    def __init__(
        self,
        message: str,
        parameter: str,
        options: Sequence[Any] = (),
        examples: Mapping[Any, Example] | None = None,
    ) -> None:
        super().__init__(message)
        self.parameter = parameter
        self.options = tuple(options)
        self.examples = dict(examples or {})


class MethodError(InputError):
    """A fault in a method's own code. The message names its file."""
