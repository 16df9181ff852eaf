"""Named methods. A preset fills in the stages; it says nothing of the data or the split."""

from collections.abc import Iterator
from typing import Any

from facecore.classifiers import KNN, KNNSVM, SVM, Network, NetworkKNN, PatchVote
from facecore.experiment import STAGES, Recipe
from facecore.extractors import LBP, BlockDCT, Gabor, GaborNMF, Wavelet
from facecore.parts import Spec
from facecore.preprocessing import Preprocessing
from facecore.projections import FLD, NoProjection, RegularisedLDA


class Preset(Recipe):
    label: str
    about: str


def _at(width: int, height: int, **more: Any) -> Spec:
    return Preprocessing.spec(size="fixed", width=width, height=height, **more)


PRESETS = {
    "eigenfaces": Preset(
        label="Eigenfaces",
        about="The classic. Principal component analysis (PCA) boils each face down to a few "
        "numbers, and the nearest known face gives the name.",
    ),
    "fisherfaces": Preset(
        label="Fisherfaces",
        about="PCA, then the axes that best part people, then the nearest face.",
        projection=FLD.spec(),
    ),
    "pca-knn": Preset(
        label="PCA + k-NN",
        about="Paper 1: eigenfaces, with a vote among three neighbours.",
        classifier=KNN.spec(k=3),
    ),
    "pca-bp": Preset(
        label="PCA + BP network",
        about="Paper 1: eigenfaces, classified by a small neural network.",
        classifier=Network.spec(),
    ),
    "pca-bp-knn": Preset(
        label="PCA + BP + k-NN",
        about="Paper 1: the network where it is sure, and k-NN where it is not.",
        classifier=NetworkKNN.spec(),
    ),
    "pca-fld": Preset(
        label="PCA + FLD",
        about="Paper 2: equalised faces, PCA, and Fisher's axes at unit length.",
        preprocessing=_at(92, 112, equalise=True),
        projection=FLD.spec(scaling="unit"),
    ),
    "wavelet-knn-svm": Preset(
        label="Wavelet + KNN+SVM",
        about="Paper 3: a smooth wavelet band in blocks, PCA + LDA, a shortlist and an SVM.",
        preprocessing=_at(92, 112),
        extractor=Wavelet.spec(),
        projection=FLD.spec(),
        classifier=KNNSVM.spec(),
    ),
    "dct-svm": Preset(
        label="DCT + SVM",
        about="Paper 4: block DCT coefficients and statistics, with a linear SVM.",
        preprocessing=_at(80, 80),
        extractor=BlockDCT.spec(),
        projection=NoProjection.spec(),
        classifier=SVM.spec(scaling="each"),
    ),
    "dct-nn": Preset(
        label="DCT + nearest neighbour",
        about="Paper 4: block DCT coefficients and statistics, then the nearest face.",
        preprocessing=_at(80, 80),
        extractor=BlockDCT.spec(),
        projection=NoProjection.spec(),
    ),
    "gabor-nmf-svm": Preset(
        label="Gabor + NMF + SVM",
        about="Paper 5: Gabor responses rebuilt by NMF, compressed by 2DPCA, with an SVM.",
        preprocessing=_at(32, 40),
        extractor=GaborNMF.spec(),
        projection=NoProjection.spec(),
        classifier=SVM.spec(),
    ),
    "lbph": Preset(
        label="LBP histograms",
        about="Counts of tiny local patterns, matched by cosine. Nothing is learned.",
        preprocessing=_at(48, 56, mirror=True),
        extractor=LBP.spec(),
        projection=NoProjection.spec(),
        classifier=KNN.spec(metric="cosine"),
    ),
    "gabor-lda": Preset(
        label="Gabor + LDA",
        about="The most accurate here, also in harsh light and from one photo a person.",
        preprocessing=_at(48, 48, gamma=0.2, mirror=True),
        extractor=Gabor.spec(),
        projection=RegularisedLDA.spec(),
        classifier=KNN.spec(metric="cosine"),
    ),
    "patch-vote": Preset(
        label="Patch vote",
        about="Small patches vote one by one, so a partly hidden face is still known.",
        preprocessing=_at(50, 60),
        extractor=LBP.spec(radius=2, rows=12, columns=10),
        projection=NoProjection.spec(),
        classifier=PatchVote.spec(),
    ),
}


def preset_of(recipe: Recipe) -> str | None:
    """The name of the preset that does the same as a recipe, if there is one."""
    return _NAMES.get(tuple(recipe.recipe.flat().items()))


def describe(recipe: Recipe) -> str:
    """The nearest preset's label, or else the stages', and then what differs from that."""
    kinds = {stage: getattr(recipe, stage).kind for stage in STAGES}
    alike = [p for p in PRESETS.values() if all(getattr(p, s).kind == kinds[s] for s in STAGES)]
    parts = [getattr(recipe, stage).part for stage in STAGES[1:]]
    labels = [part.label for part in parts if not part.does_nothing]
    plain = Preset(label=" + ".join(labels), about="").changed(kinds)
    names = ([base.label, *_differences(recipe, base)] for base in alike or [plain])
    return ", ".join(sorted(names, key=len)[0])


def _differences(recipe: Recipe, base: Recipe) -> Iterator[str]:
    before = base.flat()
    for stage in STAGES:
        settings = [
            s for s in recipe.settings(stage) if s.applies and s.value != before.get(s.path)
        ]
        implied = {f"{stage}.{s.param.when[0]}" for s in settings if s.param.when}
        for path, param, _, value, *_ in settings:
            if path not in implied:
                label = (
                    param.label
                    if param.label[1:2].isupper()
                    else param.label[0].lower() + param.label[1:]
                )
                yield label if value is True else f"{label} {param.show(value)}"


_NAMES = {tuple(preset.flat().items()): name for name, preset in PRESETS.items()}
