"""Gao's fusion: trust the network where it is sure, and ask k-NN where it is not."""

from collections.abc import Iterator

import numpy as np

from facecore.classifiers.base import Fusion, Outputs
from facecore.classifiers.knn import KNN
from facecore.classifiers.network import Network
from facecore.exhibits import Bars, Case, Exhibit
from facecore.parts import like, param


class NetworkKNN(Fusion, Network, KNN, kind="bp-knn", label="BP network + k-NN"):
    """The network answers where its largest output exceeds β. Otherwise k-NN does."""

    member_labels = ("the network", "k-NN")

    k: int = like(KNN, "k", 3)
    beta: float = param(
        0.5,
        "Trust threshold (β)",
        "The network decides when its largest output is above this. At 0 it decides every face; "
        "at 1, k-NN does. Moving it retrains nothing.",
        *(0.0, 1.0, 0.05),
        live=True,
    )

    def _members(self, X: np.ndarray, alike: np.ndarray) -> dict[str, np.ndarray]:
        return {"first": self._respond(X), "second": KNN._rank(self, X, alike)}

    def referred(self, outputs: Outputs) -> np.ndarray:
        return outputs.members["first"].max(axis=1) <= self.beta

    def explain(self, case: Case) -> Iterator[Exhibit]:
        yield from super().explain(case)
        largest = self._respond(case.face[None].astype(np.float32)).max()
        yield Exhibit(
            "Who decides",
            f"The largest output is {largest:.2f} and β is {self.beta:g}, so "
            f"{self.member_labels[int(largest <= self.beta)]} decides this face.",
            r"\hat y = \begin{cases} \arg\max_c o_c & \text{if } \max_c o_c > \beta \\"
            r"\text{k-NN}(x) & \text{otherwise} \end{cases}",
            Bars(["Largest output", "β"], np.array([largest, self.beta]), "Output"),
        )
