"""Every preset against its peers: `python -m tests.benchmarks.speed`."""

import numpy as np

from facecore import PRESETS, load_faces
from facecore.published.rows import variant
from tests.benchmarks.common import (
    OPENCV,
    SCIKIT_LEARN,
    print_table,
    run_estimator,
    run_peer,
    work_of,
)
from tests.benchmarks.course_peers import SAME_RECIPE

EIGEN, LBPH = ["OpenCV Eigenfaces"], ["OpenCV LBPH"]
FISHER = ["OpenCV Fisherfaces", "scikit-learn PCA + LDA + 1-NN"]
MLP = ["scikit-learn PCA + MLP"]
GOALS = {
    "eigenfaces": ([*EIGEN, "scikit-learn PCA + 1-NN"], "4x"),
    "fisherfaces": (FISHER, "4x"),
    "subspaces": (["scikit-learn PCA for each person"], "1x"),
    "kernel-pca": (["scikit-learn KernelPCA + 1-NN"], "1x"),
    "kernel-lda": (["scikit-learn KernelPCA + LDA + 1-NN"], "1x"),
    "random-lda": (["scikit-learn PCA + 20 LDAs"], "1x"),
    "pca-knn": ([*EIGEN, "scikit-learn PCA + 1-NN"], ""),
    "pca-bp": (MLP, "4x"),
    "pca-bp-knn": (MLP, ""),
    "pca-fld": (FISHER, ""),
    "wavelet-knn-svm": (EIGEN, "3x"),
    "dct-svm": (EIGEN, "3x"),
    "dct-nn": (EIGEN, ""),
    "gabor-nmf-svm": (LBPH, "2x"),
    "lbph": (LBPH, "4x"),
    "gabor-lda": (LBPH, "8x"),
    "patch-vote": (LBPH, "5x"),
    "tan-triggs-gabor": (LBPH, ""),
    "elastic": (LBPH, ""),
}

if __name__ == "__main__":
    times = {name: [] for name in (*PRESETS, *OPENCV, *SCIKIT_LEARN, *SAME_RECIPE)}
    for work in work_of(*variant("eigenfaces", 7), load_faces("orl")):
        for name, taken in times.items():
            ours = name in PRESETS
            taken.append(
                (run_estimator(PRESETS[name].build(), work) if ours else run_peer(name, work))[0]
            )
    ms = {name: 1000 * np.median(taken) for name, taken in times.items()}
    rows = []
    for name, (peers, goal) in GOALS.items():
        peer = min(peers, key=ms.get)
        rows.append(
            (
                f"`{name}`",
                f"{ms[name]:.0f}",
                peer,
                f"{ms[peer]:.0f}",
                f"**{ms[peer] / ms[name]:.1f}x**",
                goal,
            )
        )
    print_table(["Preset", "ms", "Fastest peer for it", "ms", "Speed", "Goal"], rows)
