"""Paper 5: Gabor + NMF + 2DPCA + SVM."""

from collections.abc import Iterator
from typing import Any

from facecore.published.rows import (
    Paper,
    Row,
    Variants,
    claim,
    first_is_best,
    near_the_best,
    on_yale,
    variant,
)
from facecore.published.verdicts import above

METHODS: dict[str, dict[str, Any]] = {
    "Fusion": {},
    "Gabor alone": {"extractor__factorise": False},
    "NMF alone": {"extractor": "nmf"},
}


def _variants(*names: str, corruption: str = "none") -> Variants:
    return {
        name: variant("gabor-nmf-svm", 4, corruption=corruption, **METHODS[name]) for name in names
    }


def _rows(people: tuple[int, ...]) -> Iterator[Row]:
    occluded = _variants("Gabor alone", "NMF alone", corruption="square")
    yield claim("A fifth of the face hidden", "Gabor is the better part", occluded, first_is_best)
    uneven = _variants("NMF alone", "Gabor alone", corruption="side-light")
    yield claim("Uneven light", "NMF is the better part", uneven, first_is_best)
    for title, kind in (
        ("Clean faces", "none"),
        ("Side light", "side-light"),
        ("Backlight", "backlight"),
    ):
        yield claim(
            title,
            "The fusion beats both parts",
            _variants(*METHODS, corruption=kind),
            first_is_best,
        )
    yield claim(
        "More people",
        "Accuracy holds (we allow 3 points)",
        {f"{count} people": variant("gabor-nmf-svm", 4, people__count=count) for count in people},
        lambda s: near_the_best(s[f"{people[-1]} people"], s, 3),
    )
    yield claim(
        "Few dimensions",
        "Poor below about 60 (we ask for 5 points lower at 32 than at 128)",
        {
            f"{2 * axes**2} features": variant(
                "gabor-nmf-svm", 4, extractor__keep="count", extractor__axes=axes
            )
            for axes in (4, 6, 8)
        },
        lambda s: above(s["128 features"], s["32 features"], by=5),
    )


PAPER = Paper(
    "Gabor + NMF",
    "Gabor + NMF + 2DPCA + SVM",
    "Zhao Xujie, Halidan Abudureyimu and Yilihamu Yaermaimaiti, Modern Electronics Technique, "
    "2019 (2), from p. 133.",
    variant("gabor-nmf-svm")[0],
    ["32 × 40 pixels", "Gabor bank", "Rebuild by NMF", "2DPCA", "SVM"],
    "Four random splits with five training images a person. The paper gives no parameters, so they "
    "are ours. Its headline, 96.67%, is on a private collection of people chosen by ethnicity. The "
    "algorithm has nothing to do with ethnicity; we do not use or imitate that collection, and do "
    "not try to reproduce that figure.",
    [*_rows((10, 20, 40)), *map(on_yale, _rows((5, 10, 15)))],
)
