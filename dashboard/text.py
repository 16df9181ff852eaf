"""Small things put into words."""

import re


def plain(text: object) -> str:
    """Users' text for a place that reads Markdown, so that it stays text."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))
    # Links, icons and emoji are found after escapes are resolved; a word joiner breaks them up.
    return re.sub(r"(\\[:@]|www)(?=\S)", "\\1\u2060", escaped, flags=re.I)


def duration(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{seconds * 1e6:.0f} µs"
    if seconds < 1:
        return f"{seconds * 1e3:.{1 if seconds < 0.01 else 0}f} ms"
    if seconds < 100:
        return f"{seconds:.{1 if seconds < 10 else 0}f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:,.1f} hours"


def counted(count: int, one: str, several: str = "") -> str:
    noun = one if count == 1 else (several or f"{one}s")
    return f"{count:,} {noun}"
