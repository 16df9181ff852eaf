"""Gao's fusion: trust the network where it is sure, and ask k-NN where it is not."""

from collections.abc import Iterator

import numpy as np

from facecore.classifiers.fusion import Fusion
from facecore.classifiers.knn import KNN
from facecore.classifiers.network import Network
from facecore.exhibits import Bars, Case, Exhibit
from facecore.parts import like, param


class NetworkKNN(Fusion, kind="bp-knn", label="BP network + k-NN"):
    """The network answers where its largest output exceeds β. Otherwise k-NN does."""

    member_labels = ("the network", "k-NN")

    k: int = like(KNN, "k", 3)
    metric: str = like(KNN, "metric")
    p: float = like(KNN, "p")
    hidden: int = like(Network, "hidden")
    goal: float = like(Network, "goal")
    epochs: int = like(Network, "epochs")
    inputs: str = like(Network, "inputs")
    loss: str = like(Network, "loss")
    beta: float = param(
        0.5,
        "Trust threshold (β)",
        "The network decides when its largest output is above this. At 0 it decides every face; "
        "at 1, k-NN does. Moving it retrains nothing.",
        low=0.0,
        high=1.0,
        step=0.05,
        refits=False,
    )
    random_state: int = 0

    def _enrol(self, X: np.ndarray) -> None:
        self.network_ = self._fitted(self.member(Network), X)
        self.knn_ = self._fitted(self.member(KNN), X)

    def _compare(self, X: np.ndarray) -> np.ndarray:
        return self.knn_._compare(X)

    def _members(self, X: np.ndarray, alike: np.ndarray) -> dict[str, np.ndarray]:
        return {"first": self.network_.respond(X), "second": self.knn_._rank(X, alike)}

    def _referred(self, members: dict[str, np.ndarray]) -> np.ndarray:
        return members["first"].max(axis=1) <= self.beta

    @property
    def likeness_label(self) -> str:
        return self.member(KNN).likeness_label

    def show_score(self, score: float, referred: bool = False) -> str:
        return self.member(KNN if referred else Network).show_score(score)

    def _explain_ranking(self, face: np.ndarray, case: Case) -> Iterator[Exhibit]:
        yield from self.network_._explain_ranking(face, case)
        yield from self.knn_._explain_ranking(face, case)
        largest = self.network_.respond(face).max()
        yield Exhibit(
            "Who decides",
            f"The largest output is {largest:.2f} and β is {self.beta:g}, so "
            f"{self.member_labels[int(largest <= self.beta)]} decides this face.",
            r"\hat y = \begin{cases} \arg\max_c o_c & \text{if } \max_c o_c > \beta \\"
            r"\text{k-NN}(x) & \text{otherwise} \end{cases}",
            Bars(["Largest output", "β"], np.array([largest, self.beta]), "Output"),
        )
