"""What bad input raises."""

from collections.abc import Sequence
from typing import Any


class InputError(ValueError):
    """Bad input. The message names the cause, and is fit to show to a user."""


class Question(InputError):
    """Input that can be read in several ways.

    Call again with the keyword argument `parameter` set. `options` holds the likely answers, the
    likeliest first.
    """

    def __init__(self, message: str, parameter: str, options: Sequence[Any] = ()) -> None:
        super().__init__(message)
        self.parameter = parameter
        self.options = tuple(options)


class MethodError(InputError):
    """A fault in a method's own code. The message names its file."""
