"""Tables as LaTeX that needs no package and fits the page.

Widths are in em of the table's font, and are estimated a little high.
"""

import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from dashboard.export.tables import as_text, numeric_columns

PAGE_WIDTH = 40.3  # an article's line, at \footnotesize
PAGE_LINES = 52  # with room left for the headings
PADDING = 0.6  # around a column
LONGEST_WORD = 8.0  # a longer one may break anywhere

WIDTHS = {
    character: width
    for width, characters in (
        (0.34, " .,:;'-[]fijl"),
        (0.4, "()Irst"),
        (0.45, "cez"),
        (0.5, "0123456789ago"),
        (0.56, "bdhknpquvxy"),
        (0.8, "ABCDEFGHJKLNOPQRSTUVXYZw+<"),
        (0.84, "%m"),
    )
    for character in characters
}
SYMBOLS = {c: f"\\{c}" for c in "&%#_"} | {
    "$": r"$\$$",
    "{": r"$\{$",
    "}": r"$\}$",
    "\\": r"$\backslash$",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": "$<$",
    ">": "$>$",
    "|": "$|$",
    "[": "{[}",
    "*": "{*}",
    "×": r"$\times$",
    "−": "$-$",
    "β": r"$\beta$",
    "γ": r"$\gamma$",
    "λ": r"$\lambda$",
    "σ": r"$\sigma$",
    "χ": r"$\chi$",
    "µ": r"$\mu$",
    "²": "$^2$",
}
# What LaTeX's default fonts can set: these characters, and Latin letters with these accents.
PRINTABLE = "–—‘’“”ßæÆœŒøØłŁı"
ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308", "`'^~=u.\""))
ACCENTS |= dict(zip("\u030a\u030b\u030c\u0323\u0327", "rHvdc"))

OPENING = r"""% Needs no package. Paste it, \input it, or run pdflatex on it as it is.
\expandafter\ifx\csname @nodocument\endcsname\relax \def\closetable{}\else
  \documentclass{article}\begin{document}\def\closetable{\end{document}}\fi
{\footnotesize\setlength{\tabcolsep}{0.3em}\setlength{\parindent}{0pt}"""
CLOSING = "}\\closetable\n"


class Column(NamedTuple):
    cells: list[str]  # the heading first
    numeric: bool
    least: float  # the width of its longest word
    most: float  # the width at which no cell wraps


def to_latex(table: pd.DataFrame) -> str:
    """One `tabular`; or several, where the table is wider or longer than a page."""
    columns = list(map(_column, as_text(table), numeric_columns(table)))
    parts = [tabular for some in _page_widths(columns) for tabular in _tabulars(some)]
    return "\n".join([OPENING, "\n\\par\\bigskip\n".join(parts) + r"\par", CLOSING])


def _printable(character: str) -> bool:
    letter, *accents = list(unicodedata.normalize("NFD", character))
    latin = letter.isascii() and letter.isprintable() and all(a in ACCENTS for a in accents)
    return character in SYMBOLS or character in PRINTABLE or latin


def _spelled(text: str) -> str:
    """A character that pdflatex has no glyph for is given by its code, so names stay distinct."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    return "".join(c if _printable(c) else f"[U+{ord(c):04X}]" for c in text)


def _character(character: str) -> str:
    letter, *accents = list(unicodedata.normalize("NFD", character))
    written = SYMBOLS.get(letter, letter)
    for accent in accents:
        written = f"\\{ACCENTS[accent]}{{{written}}}"
    return written


def _cell(text: str) -> str:
    def word(letters: str) -> str:
        between = r"\allowbreak{}" if _width(letters) > LONGEST_WORD else ""
        return between.join(map(_character, letters))

    return " ".join(map(word, text.split()))


def _width(text: str) -> float:
    return sum(WIDTHS.get(character, 1.03) for character in text)


def _column(texts: list[str], numeric: bool) -> Column:
    cells = list(map(_spelled, texts))
    longest = max(_width(word) for word in " ".join(cells).split() or ["0"])
    longest = min(longest, LONGEST_WORD)
    most = max([longest, *map(_width, cells[1:])])
    return Column(cells, numeric, most if numeric else longest, most)


def _page_widths(columns: list[Column]) -> Iterator[list[Column]]:
    """As many columns at a time as fit, each time after the first, which names the rows."""
    some = columns[:2]
    for column in columns[2:]:
        if sum(c.least + PADDING for c in [*some, column]) > PAGE_WIDTH:
            yield some
            some = columns[:1]
        some = [*some, column]
    yield some


def _widths(columns: list[Column]) -> np.ndarray:
    """Each column's least, and a share of the room that is left."""
    least = np.array([column.least for column in columns])
    wanted = np.minimum([column.most for column in columns], PAGE_WIDTH) - least
    room = max(PAGE_WIDTH - (least + PADDING).sum(), 0)
    return least + wanted * min(1, room / max(wanted.sum(), 1e-9))


def _tabulars(columns: list[Column]) -> Iterator[str]:
    """As many rows at a time as fit, each time under the headings."""
    widths = _widths(columns)
    heading, *body = zip(*(column.cells for column in columns))
    rows: list[tuple[str, ...]] = []
    lines = 0
    for row in body:
        height = max(_lines(cell, width) for cell, width in zip(row, widths))
        if rows and lines + height > PAGE_LINES:
            yield _tabular(columns, widths, heading, rows)
            rows, lines = [], 0
        rows.append(row)
        lines += height
    yield _tabular(columns, widths, heading, rows)


def _lines(text: str, width: float) -> int:
    lines, line = 1, ""
    for word in text.split():
        if line and _width(line + word) > width + 1e-9:
            lines, line = lines + 1, ""
        lines += int(_width(word) / (width + 1e-9))
        line += f"{word} "
    return lines


def _tabular(
    columns: list[Column], widths: np.ndarray, heading: tuple[str, ...], rows: list[tuple[str, ...]]
) -> str:
    def line(cells: tuple[str, ...], is_heading: bool = False) -> str:
        written = []
        for cell, column, width in zip(map(_cell, cells), columns, widths):
            if not column.numeric:
                written.append(rf"\raggedright {cell}")
            elif is_heading:
                written.append(rf"\parbox[t]{{{width:.2f}em}}{{\raggedleft {cell}\strut}}")
            else:
                written.append(cell)
        return " & ".join(written) + r" \tabularnewline"

    align = "".join("r" if c.numeric else f"p{{{w:.2f}em}}" for c, w in zip(columns, widths))
    inside = [r"\hline", line(heading, is_heading=True), r"\hline", *map(line, rows), r"\hline"]
    return "\n".join([rf"\begin{{tabular}}{{{align}}}", *inside, r"\end{tabular}"])
