"""Paper 2: PCA + Fisher's linear discriminant."""

from itertools import pairwise

from facecore.published.rows import Paper, Row, Samples, Variants, claim, first_is_best, variant
from facecore.published.verdicts import Verdict, exactly, opposite


def _against_pca(train: int) -> Row:
    fld = {"PCA + FLD": variant("pca-fld", 20, split__train=train)}
    pca = {"PCA": variant("pca-fld", 20, split__train=train, projection="pca")}
    title = f"{train} training images a person"
    if train < 4:
        return claim(
            title,
            "FLD is poor: it does not beat PCA",
            fld | pca,
            lambda s: opposite(first_is_best(s)),
        )
    return claim(title, "FLD beats PCA", fld | pca, first_is_best)


def _growing(split: str) -> Variants:
    return {f"{n} images": variant("pca-fld", split=split, split__train=n) for n in range(2, 10)}


def _never_falls(samples: Samples) -> Verdict:
    """The split is fixed and the paper's own, so there is no noise to allow for."""
    return exactly(all(fewer.mean <= more.mean for fewer, more in pairwise(samples.values())))


PAPER = Paper(
    "PCA + FLD",
    "PCA + Fisher's linear discriminant",
    "Wu Xiaotian, Li Lin, Zhang Liyan, Chen Jingmei and Du Xueting, on face recognition by PCA and "
    "FLD (in Chinese, undated).",
    variant("pca-fld")[0],
    ["92 × 112 pixels", "Equalise", "PCA to 90%", "FLD", "Nearest image"],
    "ORL, equalised. FLD meets PCA on 20 random splits. The last two rows train on each person's "
    "first images. Testing on all 400 includes the training images, so it is optimistic.",
    [
        *(_against_pca(train) for train in (2, 3, 4, 5, 7)),
        claim(
            "Testing on all 400 images (optimistic)",
            "Rises steadily with training size",
            _growing("all"),
            _never_falls,
        ),
        claim(
            "Testing on the held-out images",
            "Wavers as training size grows",
            _growing("first"),
            lambda s: opposite(_never_falls(s)),
        ),
    ],
)
