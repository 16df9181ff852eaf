"""Tables as CSV and HTML, with users' text kept as text."""

import re
from collections.abc import Iterable
from html import escape
from typing import IO

import pandas as pd

from facecore.rounding import rounded

FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
ROWS_AT_ONCE = 50_000  # As text, a row of scores takes ten times the memory.


def to_csv(table: pd.DataFrame) -> bytes:
    """Marked as UTF-8 for spreadsheets, with no cell that they would run as a formula."""

    def inert(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell

    safe = table.copy()
    for index, numeric in enumerate(numeric_columns(table)):
        if not numeric:
            safe.isetitem(index, table.iloc[:, index].map(inert))
    return safe.rename(columns=inert).to_csv(index=False, float_format="%.9g").encode("utf-8-sig")


def write_csv(file: IO[bytes], tables: Iterable[tuple[str, pd.DataFrame]]) -> None:
    """Methods' tables one after another, under one heading."""
    for number, (method, table) in enumerate(tables):
        table.insert(0, "Method", pd.Series(method, table.index, "category"))
        for start in range(0, len(table), ROWS_AT_ONCE):
            rows = to_csv(table.iloc[start : start + ROWS_AT_ONCE])
            file.write(rows.partition(b"\n")[2] if number or start else rows)


def numeric_columns(table: pd.DataFrame) -> list[bool]:
    return [pd.api.types.is_numeric_dtype(kind) for kind in table.dtypes]


def decimals(column: pd.Series) -> int:
    """Percentages have one, as they do in the text. Other small numbers have three."""
    in_percent = str(column.name).endswith(("(%)", "(points)"))
    return 1 if in_percent or column.abs().max() >= 1.5 else 3


def _column_text(column: pd.Series) -> list[str]:
    if not pd.api.types.is_float_dtype(column):
        return ["" if pd.isna(cell) else str(cell) for cell in column]
    digits = decimals(column)
    return ["" if pd.isna(cell) else _number(cell, digits) for cell in column]


def _number(value: float, digits: int) -> str:
    if digits == 3 and 0 < value < 0.001:  # a p-value, for one, is never 0
        return "< 0.001"
    return rounded(value, digits)


def as_text(table: pd.DataFrame) -> list[list[str]]:
    """Each column as people read it, with its heading first."""
    return [[str(name), *_column_text(column)] for name, column in table.items()]


def to_html(table: pd.DataFrame) -> str:
    """A table whose text wraps to the width that it has. `cards.STYLE` gives its look."""
    looks = [' class="fl-number"' if numeric else "" for numeric in numeric_columns(table)]

    def row(cells: tuple[str, ...], tag: str) -> str:
        inner = (f"<{tag}{look}>{escape(cell)}</{tag}>" for cell, look in zip(cells, looks))
        return f"<tr>{''.join(inner)}</tr>"

    heading, *body = zip(*as_text(table))
    rows = row(heading, "th") + "".join(row(cells, "td") for cells in body)
    return f'<div class="fl-table" tabindex="0"><table>{rows}</table></div>'
