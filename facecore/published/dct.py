"""Paper 4: block DCT coefficients and statistics."""

from facecore.published.rows import Paper, Variants, claim, figure, first_is_best, on_yale, variant
from facecore.published.verdicts import above

BASELINE = {"extractor__statistics": False, "extractor__coefficients": 6}


def _table(equalise: bool) -> Variants:
    return {
        f"{features} + {name}": variant(preset, 10, preprocessing__equalise=equalise, **changes)
        for name, preset in (("SVM", "dct-svm"), ("NN", "dct-nn"))
        for features, changes in (("Statistics", {}), ("Coefficients", BASELINE))
    }


ORL, YALE = _table(False), _table(True)
ON_ORL = (96.7, "(94-99)"), (91.1, "(84.5-94)"), (93.75, "(91-96.5)"), (93.8, "(91-96)")
ON_YALE = (
    (93.56, "(90-97.78)"),
    (95.78, "(92.22-97.78)"),
    (94.22, "(91.11-98.89)"),
    (96.11, "(94.44-100)"),
)

PAPER = Paper(
    "DCT",
    "Block DCT coefficients and statistics",
    "Liu Fanxiu, Cai Maoguo and Chen Zhangle, Computer Engineering and Applications 48 (30), 2012, "
    "pp. 193-196.",
    variant("dct-svm")[0],
    [
        "80 × 80 pixels",
        "DCT of 8 × 8 blocks",
        "3 coefficients + 3 statistics",
        "SVM or nearest face",
    ],
    "Ten random splits with five training images a person. Yale is equalised; how the paper "
    "cropped it is not known.",
    [
        *(figure(name, paper, ORL[name], note) for name, (paper, note) in zip(ORL, ON_ORL)),
        claim(
            "Against a DCT pyramid",
            "Beats its 95.9%",
            {"Statistics + SVM": ORL["Statistics + SVM"]},
            lambda s: above(s["Statistics + SVM"], s["Statistics + SVM"].constant(95.9)),
        ),
        *(
            on_yale(figure(name, paper, YALE[name], note))
            for name, (paper, note) in zip(YALE, ON_YALE)
        ),
        *(
            on_yale(
                claim(
                    f"The statistics, with {name}",
                    "They hurt under Yale's lighting",
                    {key: YALE[key] for key in (f"Coefficients + {name}", f"Statistics + {name}")},
                    first_is_best,
                )
            )
            for name in ("SVM", "NN")
        ),
    ],
)
