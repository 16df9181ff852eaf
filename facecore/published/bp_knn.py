"""Paper 1: PCA with k-NN, a BP network, and their fusion."""

from typing import Any

from facecore.experiment import Experiment
from facecore.published.rows import Paper, Samples, claim, figure, first_is_best, variant
from facecore.published.verdicts import above, exactly


def seeds(preset: str, count: int = 20, **changes: Any) -> list[Experiment]:
    return [variant(preset, seed=seed, **changes)[0] for seed in range(count)]


def _components(samples: Samples) -> int:
    return samples["k-NN"].results[0].features


def _errors(samples: Samples) -> int:
    return samples["k-NN"].results[0].errors


KNN, NETWORK, FUSION = {"k-NN": variant("pca-knn")}, seeds("pca-bp"), seeds("pca-bp-knn")

PAPER = Paper(
    "BP + k-NN",
    "PCA with k-NN, a BP network, and their fusion",
    "Gao Hainan, course report on face recognition by BP network and k-NN (in Chinese, undated).",
    variant("pca-bp-knn")[0],
    ["92 × 112 pixels", "PCA to 90%", "BP network", "Largest output above β?", "If not, k-NN"],
    "ORL, images 1-5 train and 6-10 test. The network starts at random, so we train it from 20 "
    "seeds; the report gives one run, and the best of its fusions.",
    [
        claim(
            "Components at 90% energy",
            "71",
            KNN,
            lambda s: exactly(_components(s) == 71),
            lambda s: str(_components(s)),
        ),
        figure("k-NN accuracy", 88.0, KNN["k-NN"]),
        claim(
            "k-NN errors", "24", KNN, lambda s: exactly(_errors(s) == 24), lambda s: str(_errors(s))
        ),
        figure("BP network", 89.0, NETWORK, "(one run)"),
        figure("Fusion, β = 0.5", 90.5, FUSION, "(its highest)"),
        figure("Fusion, β = 0.4", 90.5, seeds("pca-bp-knn", classifier__beta=0.4), "(its highest)"),
        claim(
            "The fusion against its parts",
            "It beats both",
            {"Fusion": FUSION, "Network": NETWORK} | KNN,
            first_is_best,
        ),
        claim(
            "Variation from run to run",
            "The fusion varies less than the network",
            {"Fusion": FUSION, "Network": NETWORK},
            lambda s: above(s["Network"].deviations(), s["Fusion"].deviations()),
            lambda s: "; ".join(
                f"{n}: deviation {v.values.std(ddof=1):.2f} points" for n, v in s.items()
            ),
        ),
        claim(
            "Too few hidden units",
            "Accuracy falls",
            {"100 units": NETWORK, "15 units": seeds("pca-bp", 5, classifier__hidden=15)},
            first_is_best,
        ),
        claim(
            "Too many hidden units",
            "Accuracy falls",
            {"100 units": NETWORK, "400 units": seeds("pca-bp", classifier__hidden=400)},
            first_is_best,
        ),
        claim(
            "Too tight an error goal",
            "Accuracy falls",
            {"Goal 0.0006": NETWORK, "Goal 0.00005": seeds("pca-bp", 10, classifier__goal=5e-5)},
            first_is_best,
        ),
    ],
)
