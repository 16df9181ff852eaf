"""Tables as CSV and LaTeX, with users' text kept as text."""

import re
from collections.abc import Iterable

import pandas as pd

LATEX = {c: f"\\{c}" for c in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "\n": " ",
    "β": r"$\beta$",
    "×": r"$\times$",
}


def to_csv(table: pd.DataFrame) -> bytes:
    """Marked as UTF-8 for spreadsheets, with no cell that they would run as a formula."""

    def inert(cell: object) -> object:
        return (
            f"'{cell}" if isinstance(cell, str) and re.match(r"\s*[=+\-@]|[\t\r]", cell) else cell
        )

    words = {
        name: column.map(inert)
        for name, column in table.select_dtypes(exclude=["number", "bool"]).items()
    }
    safe = table.assign(**words).rename(columns=inert)
    return safe.to_csv(index=False, float_format="%.6g").encode("utf-8-sig")


def cell_text(cell: object) -> str:
    if pd.isna(cell):
        return ""
    if isinstance(cell, float):
        return f"{cell:.3g}" if abs(cell) < 1 else f"{cell:.2f}"
    return str(cell)


def to_latex(table: pd.DataFrame) -> str:
    """A `tabular` that needs no package."""

    def line(cells: Iterable[object]) -> str:
        return " & ".join(cell_text(c).translate(str.maketrans(LATEX)) for c in cells) + r" \\"

    align = "".join("r" if pd.api.types.is_numeric_dtype(kind) else "l" for kind in table.dtypes)
    body = map(line, table.itertuples(index=False))
    rule = r"\hline"
    return "\n".join(
        [
            rf"\begin{{tabular}}{{{align}}}",
            rule,
            line(table.columns),
            rule,
            *body,
            rule,
            r"\end{tabular}",
            "",
        ]
    )
