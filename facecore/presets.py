"""Named methods. A preset fills in the stages; it says nothing of the data or the split."""

from collections.abc import Iterator, Mapping
from typing import Any

from facecore.classifiers import (
    KNN,
    KNNSVM,
    SVM,
    Elastic,
    Ensemble,
    Network,
    NetworkKNN,
    PatchVote,
    Subspaces,
)
from facecore.errors import InputError
from facecore.experiment import STAGES, Recipe, Setting
from facecore.extractors import LBP, BlockDCT, Gabor, GaborNMF, Jets, Wavelet
from facecore.parts import Spec
from facecore.preprocessing import Preprocessing
from facecore.projections import FLD, PCA, KernelLDA, KernelPCA, NoProjection, RegularisedLDA

GROUPS = CLASSICS, PAPERS, OURS, PLUGINS = "The classics", "The five papers", "Ours", "Plugins"


class Preset(Recipe):
    label: str
    about: str
    group: str = PAPERS


def _at(width: int, height: int, **more: Any) -> Spec:
    return Preprocessing.spec(size="fixed", width=width, height=height, **more)


PRESETS = {
    "eigenfaces": Preset(
        group=CLASSICS,
        label="Eigenfaces",
        about="The classic. Principal component analysis (PCA) boils each face down to a few "
        "numbers, and the nearest known face gives the name.",
    ),
    "fisherfaces": Preset(
        group=CLASSICS,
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
        classifier=Network.spec(loss="by-people"),
    ),
    "pca-bp-knn": Preset(
        label="PCA + BP + k-NN",
        about="Paper 1: the network where it is sure, and k-NN where it is not.",
        classifier=NetworkKNN.spec(loss="by-people"),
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
        about="Paper 5: stripes and edges (Gabor), rebuilt from learned parts (NMF), compressed "
        "(2DPCA) and told apart by a support vector machine.",
        preprocessing=_at(32, 40),
        extractor=GaborNMF.spec(accelerate=True, iterations=25),
        projection=NoProjection.spec(),
        classifier=SVM.spec(),
    ),
    "lbph": Preset(
        group=CLASSICS,
        label="LBP histograms",
        about="Counts of tiny local patterns, matched by cosine. Nothing is learned.",
        preprocessing=_at(48, 56, mirror=True),
        extractor=LBP.spec(),
        projection=NoProjection.spec(),
        classifier=KNN.spec(metric="cosine"),
    ),
    "subspaces": Preset(
        group=CLASSICS,
        label="Nearest subspace",
        about="Eigenfaces for each person. The set that rebuilds a face best gives the name.",
        projection=NoProjection.spec(),
        classifier=Subspaces.spec(),
    ),
    "kernel-pca": Preset(
        group=CLASSICS,
        label="Kernel PCA",
        about="Eigenfaces in the curved space of a radial basis kernel, then the nearest face.",
        projection=KernelPCA.spec(components=71),
    ),
    "kernel-lda": Preset(
        group=CLASSICS,
        label="Kernel LDA",
        about="The axes that best part people in a radial basis kernel's space, matched by cosine.",
        projection=KernelLDA.spec(),
        classifier=KNN.spec(metric="cosine"),
    ),
    "random-lda": Preset(
        group=CLASSICS,
        label="Random-subspace LDA",
        about="A committee of twenty Fisherfaces, each on its own draw of principal components.",
        projection=PCA.spec(energy=1.0),
        classifier=Ensemble.spec(),
    ),
    "gabor-lda": Preset(
        group=OURS,
        label="Gabor + LDA",
        about="Stripes and edges (Gabor), then the axes that best part people (LDA). The most "
        "accurate here on most sets, also from one photo a person.",
        preprocessing=_at(48, 48, gamma=0.2, mirror=True),
        extractor=Gabor.spec(),
        projection=RegularisedLDA.spec(),
        classifier=KNN.spec(metric="cosine"),
    ),
    "tan-triggs-gabor": Preset(
        group=OURS,
        label="Tan-Triggs + Gabor + LDA",
        about="For light that the training images never showed: shading is removed first.",
        preprocessing=_at(64, 72, tan_triggs=True, normalise_first=True, mirror=True),
        extractor=Gabor.spec(scales=4),
        projection=RegularisedLDA.spec(),
        classifier=KNN.spec(metric="cosine"),
    ),
    "patch-vote": Preset(
        group=OURS,
        label="Patch vote",
        about="Small patches vote one by one, so a partly hidden face is still known.",
        preprocessing=_at(50, 60),
        extractor=LBP.spec(radius=2, rows=12, columns=10),
        projection=NoProjection.spec(),
        classifier=PatchVote.spec(),
    ),
    "elastic": Preset(
        group=OURS,
        label="Elastic matching",
        about="Each part of a face may move a little to find its match. For everyday photos, with "
        "turned heads and changing expressions.",
        extractor=Jets.spec(),
        projection=NoProjection.spec(),
        classifier=Elastic.spec(),
    ),
}


def add_preset(name: str, label: str, about: str, settings: Mapping[str, Any]) -> None:
    """Offer a plugin's method by name. `settings` change eigenfaces, as in `Recipe.changed`."""
    if name in PRESETS and PRESETS[name].group != PLUGINS:
        raise InputError(f"There is a preset called “{name}” already. Give yours another name.")
    PRESETS[name] = Preset(label=label, about=about, group=PLUGINS).changed(settings)


def grouped() -> dict[str, list[str]]:
    """The presets' names, under each group that has any."""
    groups = {group: [n for n, p in PRESETS.items() if p.group == group] for group in GROUPS}
    return {group: names for group, names in groups.items() if names}


def preset_of(recipe: Recipe) -> str | None:
    """The name of the preset that does the same as a recipe, if there is one."""
    return next((n for n, p in _alike(recipe).items() if p.flat() == recipe.recipe.flat()), None)


def _alike(recipe: Recipe) -> dict[str, Preset]:
    """The presets that have the same kinds of stage."""
    return {name: preset for name, preset in PRESETS.items() if _kinds(preset) == _kinds(recipe)}


def _kinds(recipe: Recipe) -> dict[str, str]:
    return {stage: getattr(recipe, stage).kind for stage in STAGES}


def describe(recipe: Recipe) -> str:
    """The nearest preset's label, or else the stages', and then what differs from that."""
    parts = [getattr(recipe, stage).part for stage in STAGES[1:]]
    labels = [part.label for part in parts if not part.does_nothing]
    plain = Preset(label=" + ".join(labels), about="").changed(_kinds(recipe))
    names = (
        [base.label, *_differences(recipe, base)] for base in _alike(recipe).values() or [plain]
    )
    return ", ".join(sorted(names, key=len)[0])


def _differences(recipe: Recipe, base: Recipe) -> Iterator[str]:
    before, tuned = base.flat(), recipe.tuning.path
    for stage in STAGES:
        if stage == tuned:
            yield f"{stage} tuned"
        settings = [s for s in recipe.settings(stage) if s.applies]
        changed = [s for s in settings if s.value != before.get(s.path) or s.path == tuned]
        implied = {f"{stage}.{s.param.when[0]}" for s in changed if s.param.when}
        for setting in changed:
            if setting.path not in implied:
                yield _in_words(setting, setting.path == tuned)


def _in_words(setting: Setting, tuned: bool) -> str:
    label = setting.param.label
    if not label[1:2].isupper():  # "CLAHE" keeps its capital
        label = label[0].lower() + label[1:]
    if tuned:
        return f"{label} tuned"
    return label if setting.value is True else f"{label} {setting.param.show(setting.value)}"
