"""Support vector machines, one against one. LIBSVM trains them; matrix products apply them."""

import warnings
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from sklearn.svm import SVC

from facecore.arrays import or_one, squares
from facecore.classifiers.base import Classifier
from facecore.classifiers.knn import tie_break
from facecore.errors import InputError
from facecore.exhibits import Case, Exhibit
from facecore.parts import param
from facecore.resources import check_limits

# One or two images a person is normal for faces, and is no sign of a regression problem.
warnings.filterwarnings("ignore", "The number of unique classes is greater than 50%")


class SVM(Classifier, kind="svm", label="Support vector machine"):
    """A machine for each pair of people finds their widest boundary; most duels won wins."""

    kernel: str = param(
        "linear",
        "Kernel",
        "The shape that a boundary may take. With many features and few faces, linear is enough.",
        choices={"linear": "Linear", "poly": "Polynomial", "rbf": "RBF", "sigmoid": "Sigmoid"},
    )
    c: float = param(
        1.0, "Penalty (C)", "The price of a training face inside the margin.", 1e-3, 1e3, log=True
    )
    gamma: float = param(
        1.0,
        "Kernel gamma",
        "In units of 1 / features. Higher values bend the boundary more tightly.",
        low=1e-2,
        high=1e2,
        when=("kernel", ("poly", "rbf", "sigmoid")),
        log=True,
    )
    degree: int = param(3, "Degree", "The polynomial's power.", 2, 5, when=("kernel", ("poly",)))
    offset: float = param(
        1.0,
        "Kernel offset",
        "The constant added to the scaled dot product.",
        low=-2.0,
        high=2.0,
        step=0.1,
        when=("kernel", ("poly", "sigmoid")),
    )
    scaling: str = param(
        "overall",
        "Feature scaling",
        "Features are divided by a standard deviation from the training faces.",
        choices={"overall": "One scale for all", "each": "Standardise each feature"},
    )

    def _enrol(self, X: np.ndarray) -> None:
        variances = X.var(axis=0)
        self.scale_ = or_one(np.sqrt(variances if self.scaling == "each" else variances.mean()))
        super()._enrol(X / self.scale_)

    def _learn(self, X: np.ndarray) -> None:
        people = len(self.classes_)
        if people < 2:
            raise InputError("An SVM needs at least two people. Add more, or choose k-NN.")
        check_limits(24 * len(X) ** 2)  # three float64 copies of the kernel
        kernel = self._kernel(X)
        size = max(np.abs(kernel).max(), 1.0)  # LIBSVM keeps kernel values in float32
        machines = SVC(C=self.c * size, kernel="precomputed", max_iter=20_000)
        machines.fit(kernel / size, self.person_)
        self.spans_ = [slice(*ends) for ends in pairwise([*self.starts_.tolist(), len(X)])]
        sign = -1 if people == 2 else 1  # scikit-learn turns a lone machine round
        # weights_[i, j]: the weight of training image i in its person's duel with person j.
        self.weights_ = np.zeros((len(X), people), np.float32)
        rivals = np.arange(people - 1) + (
            np.arange(people - 1) >= self.person_[machines.support_, None]
        )
        self.weights_[machines.support_[:, None], rivals] = np.abs(machines.dual_coef_.T) / size
        self.biases_ = np.zeros((people, people), np.float32)
        self.biases_[np.triu_indices(people, 1)] = sign * machines.intercept_

    def _kernel(self, X: np.ndarray) -> np.ndarray:
        """(n, training images) kernel values."""
        X = X / self.scale_ - self.centre_
        dots, gamma = (X @ self.train_.T).astype(np.float64), self.gamma / X.shape[1]
        if self.kernel == "poly":
            return (gamma * dots + self.offset) ** self.degree
        if self.kernel == "sigmoid":
            return np.tanh(gamma * dots + self.offset)
        if self.kernel == "rbf":
            squared = squares(X)[:, None] + self.squares_ - 2 * dots
            return np.exp(-gamma * np.maximum(squared, 0))
        return dots

    def _duels(self, kernel: np.ndarray, people: np.ndarray) -> np.ndarray:
        """(n, m, m) margins among m people, above 0 where the row's person beats the column's."""
        kernel = kernel.astype(np.float32)
        pull = np.empty((len(kernel), len(people), len(people)), np.float32)
        for row, person in enumerate(people):
            own = self.spans_[person]
            pull[:, row] = kernel[:, own] @ self.weights_[own, people]
        pull += self.biases_[people[:, None], people]
        return pull - pull.swapaxes(1, 2)

    def _wins(self, kernel: np.ndarray, people: np.ndarray) -> np.ndarray:
        """(n, m) duels won. A tie goes to the larger sum of margins."""
        margins = self._duels(kernel, people)
        return (margins > 0).sum(axis=2) + tie_break(margins.sum(axis=2))

    def _compare(self, X: np.ndarray) -> np.ndarray:
        return super()._compare(X / self.scale_)

    def _rank(self, X: np.ndarray, alike: np.ndarray) -> np.ndarray:
        return self._wins(self._kernel(X), np.arange(len(self.classes_)))

    def _batch_size(self) -> int:
        return int(np.clip(4_000_000 // len(self.classes_) ** 2, 1, 256))

    def show_score(self, score: float, referred: bool = False) -> str:
        return "1 duel won" if int(score) == 1 else f"{int(score)} duels won"

    def _explain_ranking(self, face: np.ndarray, case: Case) -> Iterator[Exhibit]:
        yield Exhibit(
            "The duels",
            "Every pair of people has a machine, which puts the face on one side of its boundary. "
            f"The person who wins most of their {len(self.classes_) - 1} duels is the answer.",
            r"f_{ab}(x) = \sum_i \alpha_i\, y_i\, K(x, x_i) + b",
            self._bars(np.floor(self.apply(face).scores[0]), "Duels won"),
        )
