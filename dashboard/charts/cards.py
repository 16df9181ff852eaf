"""Captioned pictures as one piece of HTML, which reflows on a phone and works offline."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from facecore.exhibits import Pictures

STYLE = """<style>
.fl-row { display: flex; flex-wrap: wrap; gap: .75rem; align-items: flex-start; }
.fl-row figure { margin: 0; width: var(--w); max-width: 100%; }
.fl-row img { width: 100%; display: block; border-radius: .3rem; }
.fl-row img.fl-coarse { image-rendering: pixelated; }
.fl-row figcaption { font-size: .85rem; line-height: 1.25; margin-top: .25rem; text-align: center;
  white-space: pre-line; overflow-wrap: anywhere; }
.fl-cards { display: grid; gap: .75rem;
  grid-template-columns: repeat(auto-fill, minmax(min(100%, 260px), 1fr)); }
.fl-card { border: 1px solid #8884; border-radius: .5rem; padding: .6rem .75rem; min-width: 0; }
.fl-card > div:first-child { font-weight: 600; margin-bottom: .4rem; overflow-wrap: anywhere;
  display: flex; justify-content: space-between; align-items: baseline; gap: .5rem; }
.fl-card a { font-size: .8rem; font-weight: 400; white-space: nowrap; color: #2386c8; }
.fl-card p { font-size: .8rem; margin: .4rem 0 0; }
.fl-card .fl-row { flex-wrap: nowrap; gap: .5rem; }
.fl-card figcaption { font-size: .8rem; }
.fl-steps { display: flex; flex-wrap: wrap; gap: .35rem; align-items: center; font-size: .9rem; }
.fl-steps span { background: #2386c822; border-radius: .4rem; padding: .15rem .55rem; }
.fl-table { overflow: auto; max-height: 40rem; }
.fl-table table { border-collapse: collapse; width: 100%; font-size: .9rem; line-height: 1.3; }
.fl-table th, .fl-table td { padding: .4rem .5rem; border-bottom: 1px solid #8884;
  text-align: left; }
.fl-table th { font-weight: 600; vertical-align: bottom; }
.fl-table .fl-number { text-align: right; font-variant-numeric: tabular-nums; }
.fl-table th.fl-number { width: 5.2rem; }
.fl-table td.fl-number { white-space: nowrap; }
.fl-save { text-align: right; font-size: .8rem; }
.fl-save button { font: inherit; color: inherit; background: none; cursor: pointer;
  border: 1px solid #8886; border-radius: .4rem; padding: .15rem .55rem; margin-left: .2rem; }
.fl-save button:hover { border-color: #2386c8; }
/* Streamlit's own Stop would leave a progress bar standing, with no way to resume. */
[data-testid="stStatusWidget"] button { display: none; }
/* A long formula wraps, as text does. */
.katex-display > .katex { white-space: normal !important; }
.fl-phone { display: none; font-size: .85rem; opacity: .7; margin: .5rem 0 0; }
@media (max-width: 640px) {
  .fl-phone { display: block; }
  .fl-row { gap: .5rem; }
  .modebar-group:not(:first-child) { display: none !important; }
  .fl-row figure { max-width: calc(100% / var(--abreast) - .35rem); }
}
</style>"""
SAVE_BUTTONS = Path(__file__).with_name("buttons.html").read_text("utf-8")
FOLLOW_LINKS = Path(__file__).with_name("links.html").read_text("utf-8")
PHONE_HINT = '<p class="fl-phone">Tap » at the top for the settings and the other pages.</p>'


def _address(image: np.ndarray) -> str:
    if image.dtype != np.uint8:
        low, high = float(image.min()), float(image.max())
        if low < 0:  # zero is mid-grey
            low, high = min(low, -high), max(high, -low)
        grey = (image - low) * 255 / (high - low) if high > low else np.full(image.shape, 128)
        image = np.rint(grey)
    image = np.ascontiguousarray(image[..., ::-1] if image.ndim == 3 else image, np.uint8)
    kind = "png" if image.size < 4096 else "jpeg"
    options = [cv2.IMWRITE_JPEG_QUALITY, 88] if kind == "jpeg" else []
    _, data = cv2.imencode(f".{kind}", image, options)
    return f"data:image/{kind};base64,{b64encode(data.tobytes()).decode()}"


def _figure(image: np.ndarray, caption: str) -> str:
    look = ' class="fl-coarse"' if image.shape[1] < 30 else ""
    picture = f'<img src="{_address(image)}" alt="{escape(caption)}"{look}>'
    return f"<figure>{picture}<figcaption>{escape(caption)}</figcaption></figure>"


def row(pictures: Pictures, width: int = 110) -> str:
    figures = map(_figure, pictures.images, pictures.captions)
    width = 520 if pictures.large else width
    abreast = 1 if pictures.large else min(len(pictures.images), 3)  # on a phone
    style = f"--w:{width}px; --abreast:{abreast}"
    return f'<div class="fl-row" style="{style}">{"".join(figures)}</div>'


class Card(NamedTuple):
    """`link` is an address on the Inside page."""

    title: str
    pictures: Pictures
    note: str = ""
    link: str = ""


def _card(card: Card) -> str:
    link = f'<a href="{escape(card.link)}">See inside</a>' if card.link else ""
    title = f"<div><span>{escape(card.title)}</span>{link}</div>"
    note = f"<p>{escape(card.note)}</p>" if card.note else ""
    return f'<div class="fl-card">{title}{row(card.pictures, 100)}{note}</div>'


def cards(several: Iterable[Card]) -> str:
    return f'<div class="fl-cards">{"".join(map(_card, several))}</div>'


def steps(names: Sequence[str]) -> str:
    """A pipeline diagram."""
    boxes = "→".join(f"<span>{escape(name)}</span>" for name in names)
    return f'<div class="fl-steps">{boxes}</div>'
