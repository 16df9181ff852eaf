"""Paper 2: PCA + Fisher's linear discriminant."""

import numpy as np

from facecore.published.rows import Paper, Row, claim, first_is_best, means, variant


def _against_pca(train: int) -> Row:
    fld = {"PCA + FLD": variant("pca-fld", 20, split__train=train)}
    pca = {"PCA": variant("pca-fld", 20, split__train=train, projection="pca")}
    title = f"{train} training images a person"
    if train < 4:
        return claim(
            title, "FLD is poor: it does not beat PCA", fld | pca, lambda s: not first_is_best(s)
        )
    return claim(title, "FLD beats PCA", fld | pca, first_is_best)


def _growing(split: str) -> dict:
    return {f"{n} images": variant("pca-fld", split=split, split__train=n) for n in range(2, 10)}


PAPER = Paper(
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
            lambda s: (np.diff(means(s)) >= 0).all(),
        ),
        claim(
            "Testing on the held-out images",
            "Wavers as training size grows",
            _growing("first"),
            lambda s: (np.diff(means(s)) < 0).any(),
        ),
    ],
)
