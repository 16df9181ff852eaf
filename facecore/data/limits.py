"""How much input is accepted, and how input is refused. docs/data.md states these limits."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from facecore.errors import InputError

MB = 10**6
MAX_PIXELS = 128_000_000
MAX_FILES = 50_000
MAX_IMAGE_BYTES = 200 * MB
MAX_LIST_BYTES = 10 * MB
MAX_MATRIX_BYTES = 1000 * MB
MAX_ARCHIVE_BYTES = 4000 * MB
MAX_SET_BYTES = 500 * MB
MAX_NAME = 400
MAX_CSV_COLUMNS = 66_000
WORKING_SIDE = 192


def check_bytes(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"{what} would take {size / MB:,.1f} MB; the limit is {limit / MB:g} MB.")


def check_count(count: int) -> None:
    if count > MAX_FILES:
        raise InputError(f"The set holds more than the limit of {MAX_FILES:,} files or faces.")


def check_names(names: Iterable[str]) -> None:
    if len(longest := max(names, key=len, default="")) > MAX_NAME:
        raise InputError(f"A name is over the limit of {MAX_NAME} characters: {longest[:40]}...")


@contextmanager
def refusing(message: str) -> Iterator[None]:
    """Turn a decoder's failure into an InputError: they raise all sorts, and quote full paths."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(message) from error
