"""The peers, the large test set, and timing."""

import os
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from facecore import FaceSet, Runner, load_faces
from tests.benchmarks.course_peers import SAME_RECIPE

ROOT = Path(__file__).parents[2]
DATA = Path(os.environ.get("FACELAB_TEST_DATA", ROOT.parent / "shared" / "data"))
OPENCV = {"OpenCV Eigenfaces": "Eigen", "OpenCV Fisherfaces": "Fisher", "OpenCV LBPH": "LBPH"}

threadpool_limits(1)
cv2.setNumThreads(1)


class Work(NamedTuple):
    train: np.ndarray
    labels: np.ndarray
    test: np.ndarray
    truth: np.ndarray


def work_of(experiment, faces):
    """Each split of an experiment as plain arrays, so that peers get the very same faces."""
    damage = experiment.corruption.build(experiment.seed)
    for fold in Runner(faces).folds(experiment):
        test = damage.apply(faces.images[fold.test], fold.test)
        yield Work(
            faces.images[fold.train], faces.person[fold.train], test, faces.person[fold.test]
        )


def _scikit_learn(work, *steps):
    """At its quickest: float32, and a randomised PCA that is told how many components to find."""
    flat = FunctionTransformer(lambda images: images.reshape(len(images), -1).astype(np.float32))
    room = len(work.labels) - len(set(work.labels))  # LDA needs far fewer components than this
    pca = PCA(min(71, room // 2), svd_solver="randomized", random_state=0, copy=False)
    return make_pipeline(flat, pca, *steps)


SCIKIT_LEARN = {
    "scikit-learn PCA + 1-NN": lambda: [KNeighborsClassifier(1)],
    "scikit-learn PCA + LDA + 1-NN": lambda: [
        LinearDiscriminantAnalysis(),
        KNeighborsClassifier(1),
    ],
    "scikit-learn PCA + SVM": lambda: [SVC(kernel="linear")],
    "scikit-learn PCA + MLP": lambda: [
        MinMaxScaler((-1, 1)),
        MLPClassifier((100,), activation="tanh", max_iter=5000, random_state=0),
    ],
}


@cache
def _opencv_python():
    """`cv2.face` is in a package that cannot be installed beside ours."""
    folder = ROOT / ".venv-opencv"
    python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
    if not folder.exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    install = [python, "-m", "pip", "install", "-q", "opencv-contrib-python-headless>=4.10,<5"]
    subprocess.run(install, check=True, capture_output=True)
    return python


def run_peer(name, work):
    """Seconds for a cold fit and predict, and the accuracy."""
    if name in SAME_RECIPE:
        return run_estimator(SAME_RECIPE[name], work)
    if name in SCIKIT_LEARN:
        return run_estimator(_scikit_learn(work, *SCIKIT_LEARN[name]()), work)
    with tempfile.TemporaryDirectory() as folder:
        np.savez(file := Path(folder, "work.npz"), **work._asdict())
        command = [_opencv_python(), Path(__file__).with_name("opencv_peer.py"), file, OPENCV[name]]
        printed = subprocess.check_output(command, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
    return tuple(map(float, printed.split()))


def run_estimator(model, work):
    start = time.perf_counter()
    predicted = model.fit(work.train, work.labels).predict(work.test)
    return time.perf_counter() - start, np.mean(predicted == work.truth)


def seconds(function, repeats=5):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def large_set(people=400):
    """Ten images each. A "person" is a blend of two ORL people: for timing, not for accuracy."""
    orl = load_faces("orl").images.reshape(40, 10, 112, 92)
    blends = [orl[i % 40] // 2 + orl[(i % 40 + 1 + i // 40) % 40] // 2 for i in range(people)]
    labels = np.repeat([f"p{i}" for i in range(people)], 10)
    return FaceSet("large", np.concatenate(blends), labels, np.arange(len(labels)).astype(str))


def print_table(columns, rows):
    print("\n| " + " | ".join(columns) + " |\n|" + "---|" * len(columns))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
