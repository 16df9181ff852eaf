"""The back-propagation network of Gao's report: tanh hidden units, and an output a person."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from facecore.arrays import TINY, or_one
from facecore.classifiers.base import Classifier
from facecore.classifiers.scg import minimise
from facecore.classifiers.sgd import descend
from facecore.exhibits import Case, Curves, Exhibit
from facecore.parts import param
from facecore.resources import check_limits

MANY_PEOPLE = 100
SHARPER = 1.5  # after so few epochs, plain softmax outputs understate how often they are right


def layers(weights: np.ndarray, inputs: int, hidden: int) -> tuple[np.ndarray, np.ndarray]:
    """Views of one weight vector as two matrices. The last row of each is its bias."""
    cut = (inputs + 1) * hidden
    return weights[:cut].reshape(inputs + 1, hidden), weights[cut:].reshape(hidden + 1, -1)


def forward(weights: np.ndarray, X: np.ndarray, hidden: int) -> tuple[np.ndarray, np.ndarray]:
    """The hidden activations (n, hidden), and the sums that reach the outputs (n, people)."""
    first, second = layers(weights, X.shape[1], hidden)
    active = np.tanh(X @ first[:-1] + first[-1])
    return active, active @ second[:-1] + second[-1]


def backward(
    weights: np.ndarray, X: np.ndarray, active: np.ndarray, at_output: np.ndarray
) -> np.ndarray:
    """The error's gradient by the weights, from that by the sums at the outputs (n, people)."""
    _, second = layers(weights, X.shape[1], active.shape[1])
    at_hidden = (at_output @ second[:-1].T) * (1 - active**2)
    parts = X.T @ at_hidden, at_hidden.sum(axis=0), active.T @ at_output, at_output.sum(axis=0)
    return np.concatenate(parts, axis=None)


def logistic(sums: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * sums)


def squared_error(
    weights: np.ndarray, X: np.ndarray, targets: np.ndarray, hidden: int
) -> tuple[float, np.ndarray]:
    """The mean squared error over all images and logistic outputs, and its gradient."""
    active, sums = forward(weights, X, hidden)
    outputs = logistic(sums)
    miss = outputs - targets
    at_output = miss * outputs * (1 - outputs) * (2 / miss.size)
    return float(np.vdot(miss, miss)) / miss.size, backward(weights, X, active, at_output)


def cross_entropy(
    weights: np.ndarray, X: np.ndarray, person: np.ndarray, hidden: int
) -> tuple[float, np.ndarray]:
    """The mean of -log(the right person's softmax output), and its gradient."""
    active, sums = forward(weights, X, hidden)
    outputs = softmax(sums, axis=1)
    right = np.arange(len(X)), person
    error = -float(np.log(outputs[right] + TINY).mean())
    miss = outputs.copy()
    miss[right] -= 1  # The target is 1 for the right person, and 0 for the rest.
    return error, backward(weights, X, active, miss / len(X))


class Network(Classifier, kind="bp", label="BP network"):
    """A neural network with one hidden layer and an output for each person. The largest wins."""

    hidden: int = param(100, "Hidden units", "The width of the one hidden layer.", 1, 500)
    goal: float = param(
        0.0006,
        "Error goal",
        "Training stops when the mean squared error is under this, or the cross-entropy under "
        "100 times this.",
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
    loss: str = param(
        "squared",
        "Loss",
        "The paper lowers the squared error. With many people that takes minutes and learns "
        "badly; the cross-entropy is quick at any number.",
        choices={
            "squared": "Squared error",
            "entropy": "Cross-entropy",
            "by-people": f"Squared error up to {MANY_PEOPLE} people",
        },
    )
    random_state: int = 0

    def _learn(self, X: np.ndarray) -> None:
        self.extremes_ = X.min(axis=0), X.max(axis=0)
        many = self.loss == "by-people" and len(self.classes_) > MANY_PEOPLE
        if many:
            self.notes_.append(
                f"With more than {MANY_PEOPLE} people, the network lowers the cross-entropy, not "
                "the paper's squared error."
            )
        self.softmax_ = many or self.loss == "entropy"
        self.goal_ = 100 * self.goal if self.softmax_ else self.goal
        train = self._lower_cross_entropy if self.softmax_ else self._lower_squared_error
        self.weights_, self.errors_ = train(self._scaled(X), self._start(X.shape[1]))
        if self.errors_[-1] >= self.goal_:
            self.notes_.append("The network stopped before it reached its error goal.")

    def _lower_squared_error(self, X: np.ndarray, start: np.ndarray) -> tuple[np.ndarray, list]:
        right = np.equal.outer(self.person_, np.arange(len(self.classes_)))
        targets = np.where(right, 0.9, 0.1).astype(np.float32)
        objective = partial(squared_error, X=X, targets=targets, hidden=self.hidden)
        return minimise(objective, start, self.goal_, self.epochs)

    def _lower_cross_entropy(self, X: np.ndarray, start: np.ndarray) -> tuple[np.ndarray, list]:
        def objective(weights: np.ndarray, batch: np.ndarray) -> tuple[float, np.ndarray]:
            return cross_entropy(weights, X[batch], self.person_[batch], self.hidden)

        return descend(objective, start, len(X), self.goal_, self.epochs, self.random_state)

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
        _, sums = forward(self.weights_, self._scaled(X), self.hidden)
        return softmax(SHARPER * sums, axis=1) if self.softmax_ else logistic(sums)

    def show_score(self, score: float, referred: bool = False) -> str:
        return f"output {score:.2f}"

    def _explain_ranking(self, face: np.ndarray, case: Case) -> Iterator[Exhibit]:
        errors = np.array(self.errors_)
        words = CROSS_ENTROPY if self.softmax_ else SQUARED_ERROR
        yield Exhibit(
            "The training curve",
            f"The weights start at random, and {words.training} "
            f"Training took {len(errors) - 1} epochs.",
            words.error_formula,
            Curves(
                np.arange(len(errors)),
                {"Training error": errors, "Goal": np.full(len(errors), self.goal_)},
                "Epoch",
                words.error,
                log_y=True,
            ),
        )
        yield Exhibit(
            "The network's outputs",
            f"One output for each person; the largest is the network's answer. {words.outputs}",
            r"z = W_2 \tanh(W_1 x + b_1) + b_2 \qquad " + words.output_formula,
            self._bars(self.respond(face)[0], "Output"),
        )


class Words(NamedTuple):
    """How the Inside page tells of a loss."""

    error: str
    error_formula: str
    training: str
    output_formula: str
    outputs: str


SQUARED_ERROR = Words(
    "Mean squared error",
    r"E = \frac{1}{nC} \sum_{i,c} (o_{ic} - t_{ic})^2",
    "scaled conjugate gradient lowers the error until it meets the goal. The targets are 0.9 for "
    "the right person and 0.1 for the rest.",
    r"o = \sigma(z)",
    "An output near 0.9 looks like the training faces did, but it is not a probability.",
)
CROSS_ENTROPY = Words(
    "Cross-entropy",
    r"E = -\frac{1}{n} \sum_i \log o_{i y_i}",
    "stochastic gradient descent lowers the error, a few faces at a time, until it meets the goal. "
    "The error is small when the right person's output is near 1.",
    rf"o = \operatorname{{softmax}}({SHARPER}\,z)",
    f"The outputs sum to 1, even for a stranger. Training leaves out the factor {SHARPER}.",
)
