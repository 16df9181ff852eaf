"""One way to round, so that a figure reads the same wherever it is shown."""

from decimal import ROUND_HALF_UP, Decimal


def rounded(value: float, digits: int = 1) -> str:
    """Halves go up, as they do by hand.

    Accuracies often end in a half, such as 90.25. Python's own formats would let the last bit of
    the float decide, and that depends on the order in which the mean was taken.
    """
    return str(Decimal(f"{value:.9f}").quantize(Decimal(10) ** -digits, ROUND_HALF_UP))


def percent(share: float, digits: int = 1) -> str:
    """A share from 0 to 1, such as "90.3%"."""
    return f"{rounded(100 * share, digits)}%"
