"""Paper 3: block wavelet + PCA + LDA, with KNN+SVM."""

from itertools import product
from typing import Any

from facecore.experiment import Experiment
from facecore.published.rows import (
    Paper,
    Samples,
    Variants,
    claim,
    figure,
    first_is_best,
    first_is_worst,
    near_the_best,
    on_yale,
    times,
    variant,
)
from facecore.published.verdicts import Verdict, above, every
from facecore.rounding import rounded


def full(**changes: Any) -> list[Experiment]:
    return variant("wavelet-knn-svm", 10, **changes)


def _levels(best: int, **size: int) -> Variants:
    order = sorted(range(1, 5), key=lambda levels: levels != best)
    return {f"Level {n}": full(extractor__levels=n, **size) for n in order}


def _blocks(block: int) -> Variants:
    """One block length at each band size, depth and PCA energy."""
    return {
        f"Block {block}, {size} pixels, {levels} levels, {energy:.0%}": full(
            extractor__block=block,
            extractor__size=size,
            extractor__levels=levels,
            projection__energy=energy,
        )
        for size, levels, energy in product((32, 64), (2, 3), (0.85, 0.9, 0.95))
    }


def _merged(variants: Variants) -> list[Experiment]:
    return [experiment for experiments in variants.values() for experiment in experiments]


def _range(samples: Samples) -> str:
    means = [sample.mean for sample in samples.values()]
    return f"{rounded(min(means))}-{rounded(max(means))}% over {len(samples)} settings"


def _blocks_halve_the_time(samples: Samples) -> Verdict:
    blocks, none = (sample.milliseconds() for sample in samples.values())
    return above(none, blocks.scaled(2))


def _svm_is_slowest(samples: Samples) -> Verdict:
    svm = samples["SVM"].milliseconds()
    return every(above(svm, samples[name].milliseconds()) for name in ("KNN+SVM", "k-NN"))


def _classifiers(**changes: Any) -> Variants:
    kinds = {"KNN+SVM": {}, "SVM": {"classifier": "svm"}, "k-NN": {"classifier": "knn"}}
    return {name: full(**kind, **changes) for name, kind in kinds.items()}


FAMILIES = {
    n: full(extractor__family=n) for n in ("rbio1.3", "coif1", "haar", "db2", "bior2.2", "sym4")
}
DEEP = {"extractor__levels": 3, "extractor__size": 64}
BLOCKED = {
    "32 pixels": {"Block 2": full(), "No blocks": full(extractor__block=1)},
    "64 pixels": {
        "Block 4": full(extractor__block=4, **DEEP),
        "No blocks": full(extractor__block=1, **DEEP),
    },
}
BAND = _classifiers(
    extractor__levels=1, extractor__resized=False, extractor__block=1, projection="none"
)
PCA, LDA = {"PCA": variant("eigenfaces", 10)}, {"PCA + LDA": variant("fisherfaces", 10)}
UNBLOCKED = {"Wavelet + PCA + LDA": full(extractor__block=1, classifier="knn")}
STEP_BY_STEP = [
    claim("LDA against PCA", "LDA is better", LDA | PCA, first_is_best),
    claim(
        "A wavelet before PCA + LDA",
        "Adds 1-2 points (we ask for 1 or more)",
        UNBLOCKED | LDA,
        lambda s: above(s["Wavelet + PCA + LDA"], s["PCA + LDA"], by=1),
    ),
    claim(
        "The full method", "Best of all", {"Full": full()} | UNBLOCKED | LDA | PCA, first_is_best
    ),
]

PAPER = Paper(
    "Wavelet",
    "Block wavelet + PCA + LDA, with KNN+SVM",
    "Yang Shuping, Yi Guodong, Yuan Xiugui and Liu Zaiming, Journal of Central South University, "
    "2013 (5), from p. 1902.",
    variant("wavelet-knn-svm")[0],
    ["92 × 112 pixels", "Wavelet band", "Block means", "PCA + LDA", "k-NN shortlist", "SVM"],
    "Ten random splits with five training images a person. Rows on time compare our own "
    "implementations on this machine, so they vary a little from run to run.",
    [
        figure("2 levels, 32 × 32, block 2", 96.8, full()),
        figure("3 levels, 64 × 64, block 4", 96.75, BLOCKED["64 pixels"]["Block 4"]),
        figure("Best without blocks (2 levels, 32 × 32)", 96.7, full(extractor__block=1)),
        claim(
            "Wavelet families",
            "Small differences (we allow 2 points)",
            FAMILIES,
            lambda s: every(near_the_best(family, s, 2) for family in s.values()),
        ),
        claim("The most accurate family", "rbio1.3", FAMILIES, first_is_best),
        claim(
            "The compromise",
            "coif1 (we ask for within 1 point of the best)",
            FAMILIES,
            lambda s: near_the_best(s["coif1"], s, 1),
        ),
        claim("Levels at 92 × 112", "Three are best", _levels(3), first_is_best),
        claim(
            "Levels at 23 × 28",
            "Two are best",
            _levels(2, preprocessing__width=23, preprocessing__height=28),
            first_is_best,
        ),
        claim(
            "Block 2, at 85-95% energy, 32 and 64 pixels, 2 and 3 levels",
            "Stays near or above 96% (we ask for 95.5)",
            _blocks(2),
            lambda s: every(above(one, one.constant(95.5)) for one in s.values()),
            _range,
        ),
        claim(
            "Block 8, over the same settings",
            "Falls below the shorter blocks",
            {f"Block {block}": _merged(_blocks(block)) for block in (8, 4, 2, 1)},
            first_is_worst,
        ),
        *(
            claim(f"Blocks at {size}", "Raise accuracy", variants, first_is_best)
            for size, variants in BLOCKED.items()
        ),
        *(
            claim(
                f"Recognition time at {size}",
                f"Blocks at least halve it ({paper})",
                BLOCKED[size],
                _blocks_halve_the_time,
                times,
            )
            for size, paper in (
                ("32 pixels", "7.30 against 19.57 ms"),
                ("64 pixels", "9.60 against 138.60 ms"),
            )
        ),
        *STEP_BY_STEP,
        claim(
            "On the plain level-1 band",
            "The SVM is best",
            BAND,
            lambda s: every(above(s["SVM"], s[name]) for name in ("KNN+SVM", "k-NN")),
        ),
        claim("The SVM's time there", "Slowest", BAND, _svm_is_slowest, times),
        claim("KNN+SVM there", "Poor: the worst of the three", BAND, first_is_worst),
        claim("On the full features", "KNN+SVM is best", _classifiers(), first_is_best),
        claim(
            "KNN+SVM's time there",
            "About k-NN's (we allow twice)",
            _classifiers(),
            lambda s: above(s["k-NN"].milliseconds().scaled(2), s["KNN+SVM"].milliseconds()),
            times,
        ),
        *map(on_yale, STEP_BY_STEP),
    ],
)
