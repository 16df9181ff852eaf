"""A committee of LDAs on random samples of features or images, after Wang and Tang (2004)."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from facecore.arrays import TINY, unit
from facecore.classifiers.base import Classifier, Outputs
from facecore.classifiers.knn import tie_break
from facecore.exhibits import Case, Exhibit
from facecore.parts import param
from facecore.projections.fld import fisher_axes, spare_images
from facecore.resources import check_limits

RANDOM_FEATURES, RANDOM_IMAGES = ("features", "both"), ("images", "both")


class Member(NamedTuple):
    """The features that it sees, its axes among them, and the training faces at unit length."""

    features: np.ndarray
    axes: np.ndarray
    train: np.ndarray

    def cosines(self, X: np.ndarray) -> np.ndarray:
        return unit(X[:, self.features] @ self.axes) @ self.train.T


class Ensemble(Classifier, kind="ensemble", label="Ensemble of LDAs"):
    """Many LDAs each learn from a random sample, and decide together. Put PCA at 100% before it."""

    is_committee = True

    members: int = param(20, "Members", "How many LDAs are trained.", 1, 100)
    sampling: str = param(
        "features",
        "Members differ by",
        "A random subspace is a draw of the components. A bootstrap sample (bagging) is a draw of "
        "each person's images, with replacement.",
        choices={"features": "Random subspaces", "images": "Bootstrap samples", "both": "Both"},
    )
    leading: int = param(
        25, "Leading components", "Every member gets this many of the first.", 0, 500, cap="images"
    )
    others: int = param(
        50,
        "Further components",
        "Each member gets this many more: at random in a random subspace, or else the next ones.",
        low=1,
        high=500,
        cap="images",
    )
    share: float = param(
        1.0,
        "Bootstrap sample size",
        "Draws from each person, as a share of their images. Fewer make the members differ more.",
        low=0.4,
        high=3.0,
        step=0.2,
        when=("sampling", RANDOM_IMAGES),
        percent=True,
    )
    rule: str = param(
        "sum",
        "Fusion rule",
        "Sum adds the members' cosines. Product multiplies them, moved to run from 0 to 1. "
        "Majority counts first choices, and a tie goes by the sum.",
        choices={"sum": "Sum", "product": "Product", "majority": "Majority vote"},
    )
    random_state: int = 0

    def _enrol(self, X: np.ndarray) -> None:
        spare_images(self.person_)  # refuses too few images for an FLD
        self.centre_ = X.mean(axis=0)
        X = X - self.centre_
        self.members_: list[Member] = []
        random = np.random.default_rng(self.random_state)
        for _ in range(self.members):
            check_limits(4 * self.members * len(X) * len(self.classes_))
            images = self._draw_images(random)
            room = max(len(np.unique(images)) - len(self.classes_), 1)
            features = self._draw_features(random, X.shape[1], room)
            sample = X[np.ix_(images, features)]
            axes = fisher_axes(sample - sample.mean(axis=0), self.person_[images])
            axes = axes.astype(np.float32)
            self.members_.append(Member(features, axes, unit(X[:, features] @ axes)))

    def _draw_images(self, random: np.random.Generator) -> np.ndarray:
        """Drawn person by person, so that every member knows everyone."""
        if self.sampling not in RANDOM_IMAGES:
            return np.arange(len(self.person_))
        owned = np.bincount(self.person_)
        draws = np.maximum(np.rint(self.share * owned), 2).astype(int)
        person = np.repeat(np.arange(len(owned)), draws)
        return self.starts_[person] + random.integers(owned[person])

    def _draw_features(self, random: np.random.Generator, available: int, room: int) -> np.ndarray:
        wanted = self.leading + self.others
        count = min(wanted, available, room)
        if count < wanted:
            self.notes_.append(
                f"Members get fewer than {wanted} components: at most the {available} that the "
                "projection gives, and at most their distinct training images minus people."
            )
        if self.sampling not in RANDOM_FEATURES:
            return np.arange(count)
        if count == available:
            self.notes_.append("Every member gets every component. Keep more in the projection.")
        leading = self.leading * count // wanted
        others = leading + random.choice(available - leading, count - leading, replace=False)
        return np.concatenate([np.arange(leading), others])

    def _compare(self, X: np.ndarray) -> np.ndarray:
        return self._poll(X)[0]

    def _poll(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each training image's mean cosine (for a product, mean log too); each member's choice."""
        X = X - self.centre_
        choices = []
        sums, logs = np.zeros((2, len(X), len(self.person_)), np.float32)
        for member in self.members_:
            cosines = member.cosines(X)
            choices.append(self.person_[cosines.argmax(axis=1)])
            sums += cosines
            if self.rule == "product":
                logs += np.log(np.maximum((1 + cosines) / 2, TINY))
        return sums / self.members, logs / self.members, np.column_stack(choices)

    def _outputs(self, X: np.ndarray) -> Outputs:
        cosines, logs, choices = self._poll(X)
        likeness, nearest = self._best_of_each(cosines)
        votes = np.zeros_like(likeness)
        np.add.at(votes, (np.arange(len(X))[:, None], choices), 1)
        scores = likeness
        if self.rule == "product":  # its root ranks alike, and cannot underflow
            scores = np.exp(np.maximum.reduceat(logs, self.starts_, axis=1))
        elif self.rule == "majority":
            scores = votes + tie_break(likeness)
        return Outputs(scores, likeness, nearest, {"votes": votes})

    @property
    def likeness_label(self) -> str:
        return "the members' mean cosine"

    def show_score(self, score: float, referred: bool = False) -> str:
        votes, product = f"{int(score)} of {self.members} votes", f"geometric mean {score:.3f}"
        return {"sum": "", "product": product, "majority": votes}[self.rule]

    def _explain_ranking(self, face: np.ndarray, case: Case) -> Iterator[Exhibit]:
        formulas = {
            "sum": r"\max_{i \in c} \sum_m \cos_m(x, x_i)",
            "product": r"\max_{i \in c} \prod_m \tfrac12 \big(1 + \cos_m(x, x_i)\big)",
            "majority": r"\#\{\, m : \hat y_m = c \,\}",
        }
        yield Exhibit(
            "The members' choices",
            f"Each of the {self.members} members names the person of its nearest training face. "
            "They err on different faces, so together they err less than most do alone.",
            r"\hat y = \arg\max_c \," + formulas[self.rule],
            self._bars(self.apply(face).members["votes"][0], "Members"),
        )
