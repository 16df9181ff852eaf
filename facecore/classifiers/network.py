"""The back-propagation network of Gao's report: tanh hidden units, a logistic output a person."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from facecore.arrays import or_one
from facecore.classifiers.base import Classifier
from facecore.classifiers.scg import minimise
from facecore.exhibits import Case, Curves, Exhibit
from facecore.parts import param
from facecore.resources import check_limits


def layers(weights: np.ndarray, inputs: int, hidden: int) -> tuple[np.ndarray, np.ndarray]:
    """Views of one weight vector as two matrices. The last row of each is its bias."""
    cut = (inputs + 1) * hidden
    return weights[:cut].reshape(inputs + 1, hidden), weights[cut:].reshape(hidden + 1, -1)


def forward(weights: np.ndarray, X: np.ndarray, hidden: int) -> tuple[np.ndarray, np.ndarray]:
    """The hidden activations (n, hidden) and the outputs (n, people)."""
    first, second = layers(weights, X.shape[1], hidden)
    active = np.tanh(X @ first[:-1] + first[-1])
    return active, 0.5 + 0.5 * np.tanh(0.5 * (active @ second[:-1] + second[-1]))  # logistic


def error_and_gradient(
    weights: np.ndarray, X: np.ndarray, targets: np.ndarray, hidden: int
) -> tuple[float, np.ndarray]:
    """The mean squared error over all images and outputs, and its gradient."""
    active, outputs = forward(weights, X, hidden)
    miss = outputs - targets
    at_output = miss * outputs * (1 - outputs) * (2 / miss.size)
    at_hidden = (at_output @ layers(weights, X.shape[1], hidden)[1][:-1].T) * (1 - active**2)
    parts = X.T @ at_hidden, at_hidden.sum(axis=0), active.T @ at_output, at_output.sum(axis=0)
    return float(np.vdot(miss, miss)) / miss.size, np.concatenate(parts, axis=None)


class Network(Classifier, kind="bp", label="BP network"):
    """A neural network with one hidden layer and an output for each person. The largest wins."""

    hidden: int = param(100, "Hidden units", "The width of the one hidden layer.", 1, 500)
    goal: float = param(
        0.0006,
        "Error goal",
        "Training stops when the mean squared error is under this.",
        low=1e-5,
        high=1e-2,
        log=True,
    )
    epochs: int = param(5000, "Most epochs", "Training stops here at the latest.", 10, 5000, 10)
    inputs: str = param(
        "feature",
        "Input scaling",
        "Inputs are scaled to -1..1. The paper's listing scales each face, on uncentred "
        "projections, and trains about ten times as long.",
        choices={"feature": "Each feature by its extremes", "face": "Each face by its extremes"},
    )
    random_state: int = 0

    def _learn(self, X: np.ndarray) -> None:
        self.extremes_ = X.min(axis=0), X.max(axis=0)
        right = np.equal.outer(self.person_, np.arange(len(self.classes_)))
        targets = np.where(right, 0.9, 0.1).astype(np.float32)
        objective = partial(
            error_and_gradient, X=self._scaled(X), targets=targets, hidden=self.hidden
        )
        self.weights_, self.errors_ = minimise(
            objective, self._start(X.shape[1]), self.goal, self.epochs
        )
        if self.errors_[-1] >= self.goal:
            self.notes_.append("The network stopped before it reached its error goal.")

    def _start(self, inputs: int) -> np.ndarray:
        """Normal weights, scaled by fan-in, and zero biases."""
        size = (inputs + 1) * self.hidden + (self.hidden + 1) * len(self.classes_)
        check_limits(40 * size)  # training holds about ten float32 vectors of that size
        weights = np.random.default_rng(self.random_state).standard_normal(size, np.float32)
        for layer in layers(weights, inputs, self.hidden):
            layer /= np.sqrt(len(layer) - 1)
            layer[-1] = 0
        return weights

    def _scaled(self, X: np.ndarray) -> np.ndarray:
        low, high = self.extremes_
        if self.inputs == "face":
            low, high = X.min(axis=1, keepdims=True), X.max(axis=1, keepdims=True)
        return (2 * X - low - high) / or_one(high - low)

    def _rank(self, X: np.ndarray, alike: np.ndarray) -> np.ndarray:
        return self.respond(X)

    def respond(self, X: np.ndarray) -> np.ndarray:
        return forward(self.weights_, self._scaled(X), self.hidden)[1]

    def show_score(self, score: float, referred: bool = False) -> str:
        return f"output {score:.2f}"

    def _explain_ranking(self, face: np.ndarray, case: Case) -> Iterator[Exhibit]:
        errors = np.array(self.errors_)
        yield Exhibit(
            "The training curve",
            "The weights start at random, and scaled conjugate gradient lowers the error until it "
            "meets the goal. The targets are 0.9 for the right person and 0.1 for the rest. "
            f"Training took {len(errors) - 1} epochs.",
            r"E = \frac{1}{nC} \sum_{i,c} (o_{ic} - t_{ic})^2",
            Curves(
                np.arange(len(errors)),
                {"Training error": errors, "Goal": np.full(len(errors), self.goal)},
                "Epoch",
                "Mean squared error",
                log_y=True,
            ),
        )
        yield Exhibit(
            "The network's outputs",
            "One output for each person; the largest is the network's answer. An output near 0.9 "
            "looks like the training faces did, but it is not a probability.",
            r"o = \sigma\big(W_2 \tanh(W_1 x + b_1) + b_2\big)",
            self._bars(self.respond(face)[0], "Output"),
        )
