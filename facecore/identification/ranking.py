"""Ranking the enrolled by a chosen method, in the verifier's place."""

import numpy as np

from facecore.data import FaceSet
from facecore.evaluation.cache import Cache
from facecore.evaluation.estimate import Estimate
from facecore.evaluation.runner import Runner
from facecore.experiment import Experiment, Recipe
from facecore.identification.gallery_file import Photo
from facecore.splits import Folders

MOST_PEOPLE, MOST_EACH = 50, 10
"""A method learns this many enrolled people and their latest photos, so its cost has a bound."""


def method_scores(
    recipe: Recipe,
    crops: np.ndarray,
    likeness: np.ndarray,
    people: list[list[Photo]],
    samples: list[list[Photo]],
    fits: Cache,
) -> np.ndarray:
    """The method's scores, given the verifier's likenesses. Whoever is not ranked scores -inf.

    Both are (faces, people), with the sample people last if they are switched on. The method learns
    those in any case, since LDA, say, can learn nothing from one person. The verifier says whether
    a face is ranked among them or among the enrolled, so that they never crowd the enrolled out.
    """
    chosen = _shortlist(likeness[:, : len(people)])
    learned = [people[person][-MOST_EACH:] for person in chosen] + samples
    unfitted = recipe.build()
    classes = tuple(map(type, unfitted.stages))  # One that is defined again is fitted again.
    key = recipe.recipe, classes, tuple(photo.id for own in learned for photo in own)
    model = fits.get(key, lambda: unfitted.fit(*_training(learned)))
    is_sample = np.arange(likeness.shape[1]) >= len(people)
    columns = np.concatenate([chosen, np.flatnonzero(is_sample)])
    scores = np.full(likeness.shape, -np.inf)
    scores[:, columns] = model.outputs(crops).scores[:, : len(columns)]
    best_is_sample = is_sample[likeness.argmax(axis=1)]
    scores[is_sample != best_is_sample[:, None]] = -np.inf
    return scores


def _shortlist(likeness: np.ndarray) -> np.ndarray:
    """The people whom the verifier places highest for any of the faces."""
    places = (-likeness).argsort(axis=1).argsort(axis=1).min(axis=0)
    return np.sort(np.argsort(places)[: max(MOST_PEOPLE, len(likeness))])


def _training(people: list[list[Photo]]) -> tuple[np.ndarray, np.ndarray]:
    crops = np.stack([photo.crop for own in people for photo in own])
    return crops, np.repeat(np.arange(len(people)), [len(own) for own in people])


def estimate(recipe: Recipe, people: list[list[Photo]], samples: list[list[Photo]]) -> Estimate:
    """The most that `method_scores` needs for one fit."""
    largest = sorted((own[-MOST_EACH:] for own in people), key=len)[-MOST_PEOPLE:]
    crops, person = _training(samples + largest)
    number = np.arange(len(crops))
    faces = FaceSet("", crops, person.astype(str), number.astype(str), is_test=number == 0)
    return Runner(faces).estimate(Experiment(split=Folders.spec()).using(recipe))
