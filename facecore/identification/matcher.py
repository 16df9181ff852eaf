"""Open-set matching: who a face is most like, and whether that is alike enough for a name."""

import numpy as np

from facecore.arrays import as_images
from facecore.classifiers.base import Outputs
from facecore.data.orl import EACH, PEOPLE
from facecore.detection import CROP_SHAPE
from facecore.errors import InputError
from facecore.evaluation.cache import Cache
from facecore.evaluation.estimate import Estimate
from facecore.experiment import Recipe
from facecore.identification.background import SHIFTS, orl_crops, orl_person, shifted
from facecore.identification.calibration import Strangers, dressed, evened
from facecore.recogniser import Recogniser

Shifts = tuple[tuple[float, float, float], ...]

BACKGROUND_EACH = 5
FEW_PHOTOS = 40
"""Up to this many photos are each learned at every shift."""
FOLDS = 4
STRANGERS = 40
"""The most photos of each kind of stranger in a fold."""
CALIBRATION_SECONDS = 4
"""A method or gallery too slow for all the folds in this time gets fewer."""
EVENED = ("gabor", "dct")
"""Extractors that gain from `evened`. The others lose more of the face than of the camera."""


class Matcher:
    """A method fitted to (n, 112, 92) enrolled crops and to ORL, with a threshold for the two.

    ORL is the background: a method that has seen only two people cannot tell a third from them.
    The threshold comes from refits that each leave some people out, to play the strangers.
    `cache` gets descriptions of the enrolled crops, and `shared` only those of ORL.
    """

    def __init__(
        self, recipe: Recipe, crops: np.ndarray, names: np.ndarray, cache: Cache, shared: Cache
    ) -> None:
        if not len(crops) or len(crops) != len(names):
            raise InputError("Enrol at least one photo, and give each photo a name.")
        crops, self._recipe = _checked(crops), recipe
        self.people, person = np.unique(names, return_inverse=True)
        origin, orl = orl_person(crops), np.arange(PEOPLE)
        crowd = orl[~np.isin(orl, origin)]  # No one has to compete with their own ORL self.
        if len(crowd) < PEOPLE // 2:  # The enrolled are a crowd; the rest can stay true strangers.
            crowd = orl[:0]
        copies = _copies(origin < 0)

        def fit(kept: np.ndarray, crowd: np.ndarray) -> Recogniser:
            others = _photos_of(crowd, BACKGROUND_EACH)
            own = [self._shifted(c[None], SHIFTS[:n]) for c, n in zip(crops[kept], copies[kept])]
            images = np.concatenate(
                [*own, *(self._shifted(c[None], SHIFTS[:1]) for c in orl_crops()[others])]
            )
            labels = np.r_[person[kept].repeat(copies[kept]), len(self.people) + others // EACH]
            return recipe.build().fit(images, labels)

        made, real = [], [np.empty(0)]
        pool = crowd if len(crowd) else orl
        visitors = np.unique(person[origin < 0])
        for fold in range(FOLDS):
            absent = pool[fold::FOLDS]
            unknown = np.isin(person, visitors[fold::FOLDS]) & (origin < 0) & (len(visitors) > 1)
            kept = ~unknown & ~np.isin(origin, absent)
            model = fit(kept, np.setdiff1d(crowd, absent))
            faces = _spread(orl_crops()[_photos_of(absent, EACH)], STRANGERS)
            if len(looks := crops[kept & (origin < 0)]):
                looks = _spread(np.roll(looks, fold, axis=0), len(faces))
                faces = np.stack([dressed(f, looks[i % len(looks)]) for i, f in enumerate(faces)])
            made.append(_top_likeness(self._outputs(model, faces)))
            if unknown.any():
                real.append(_top_likeness(self._outputs(model, _spread(crops[unknown], STRANGERS))))
            del model  # or two fits would be held at once
        self._strangers = Strangers(np.concatenate(made), np.concatenate(real))
        self._model = fit(np.ones(len(crops), bool), crowd)
        self._photo = np.arange(len(crops)).repeat(copies)

    def outputs(self, crops: np.ndarray) -> Outputs:
        """Columns follow `people`, and `nearest` indexes the enrolled crops."""
        found = self._outputs(self._model, _checked(crops))
        return Outputs(found.scores, found.likeness, self._photo[found.nearest])

    def threshold(self, rate: float) -> float:
        """The likeness above which about this share of strangers' photos would get a name."""
        return self._strangers.threshold(rate)

    def _outputs(self, model: Recogniser, crops: np.ndarray) -> Outputs:
        """Each crop at the shift that matches best, without the background's columns."""
        people, parts = np.searchsorted(model.classes_, len(self.people)), []
        for start in range(0, len(crops), 16):
            found = model.outputs(self._shifted(crops[start : start + 16], SHIFTS))
            arrays = found.scores, found.likeness, found.nearest
            scores, likeness, nearest = (array[:, :people] for array in arrays)
            best = _top_likeness(Outputs(scores, likeness, nearest)).reshape(-1, len(SHIFTS))
            rows = best.argmax(axis=1) + len(SHIFTS) * np.arange(len(best))
            parts.append(Outputs(scores[rows], likeness[rows], nearest[rows]))
        return Outputs.join(parts)

    def _shifted(self, crops: np.ndarray, shifts: Shifts) -> np.ndarray:
        """A row for each shift of each crop."""
        faces = map(evened, crops) if self._recipe.extractor.kind in EVENED else crops
        return np.stack([shifted(face, *shift) for face in faces for shift in shifts])


def needs(recipe: Recipe, photos: int, people: int) -> Estimate:
    """Rough seconds and peak bytes of making a `Matcher`, with nothing in either cache."""
    return Estimate(1 + photos / 100, 1 + photos / 500, 1e8 + 2e5 * photos)


def _copies(foreign: np.ndarray) -> np.ndarray:
    """At how many shifts each photo is learned. Those not from ORL have the first claim."""
    few = len(foreign) <= FEW_PHOTOS or foreign & (foreign.sum() <= FEW_PHOTOS)
    return np.where(few, len(SHIFTS), np.ones(len(foreign), int))


def _checked(crops: np.ndarray) -> np.ndarray:
    crops = as_images(crops)
    if crops.shape[1:] != CROP_SHAPE:
        raise InputError("Faces must be 92 × 112 crops, as `find_faces` and `crop_face` give.")
    return crops


def _photos_of(people: np.ndarray, each: int) -> np.ndarray:
    """The indices of these ORL people's first photos."""
    return np.add.outer(people * EACH, np.arange(each)).ravel()


def _spread(rows: np.ndarray, most: int) -> np.ndarray:
    return rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).astype(int)]


def _top_likeness(outputs: Outputs) -> np.ndarray:
    return outputs.likeness[np.arange(len(outputs.scores)), outputs.scores.argmax(axis=1)]
