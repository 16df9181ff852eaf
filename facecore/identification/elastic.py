"""The verifier: elastic matching, learned once from ORL. Enrolling a photo fits nothing.

docs/identify.md says how its constants were chosen.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from threading import Condition

import numpy as np
from cachetools import cached

from facecore.arrays import resize
from facecore.classifiers.elastic import Lattice, Whitening, matched_parts
from facecore.exhibits import Pictures
from facecore.extractors.jets import jets
from facecore.identification.background import training_people
from facecore.identification.verifier import People, Scores, Verifier
from facecore.presets import PRESETS

LATTICE = Lattice((38, 32))
RIVALS, OWN, CAMERA = 0.6, 0.25, 0.5
"""The weights of the three things that are taken off a person's similarity."""
CAUTIOUS, USUAL, LEAST = 0.75, 0.6, 0.4
"""How alike a person's own photos are: a guess where it is not measured, a usual value, and a
floor, so that a stray photo of someone else does not open the door to everyone."""
SAME_PERSON = 0.7
"""A similarity that other people's photos do not reach."""
LATEST = 4
"""How many of a person's photos are compared with each other."""
BATCH = 256


@dataclass(frozen=True, eq=False)
class Template:
    """graph: (nodes, 128). `own` remembers `own_similarity` of the photos that end in this one."""

    crop: np.ndarray
    graph: np.ndarray
    own: dict[int, float] = field(default_factory=dict)


class ElasticVerifier(Verifier):
    """The `elastic` preset, with its whitening learned from ORL and a rule for strangers."""

    label, recipe = PRESETS["elastic"].label, PRESETS["elastic"].recipe

    def template(self, crop: np.ndarray) -> Template:
        return Template(crop, whitening()(LATTICE.patches(jets(crop[None])[0], LATTICE.nodes)))

    def scores(self, crop: np.ndarray, people: People, samples: People) -> Scores:
        alike = compare(probe(crop), [*people, *samples])
        rows, count = [own[None] for own in alike], len(people)
        found = likeness(rows[:count], rows[count:], lambda p: own_similarity(people[p][-LATEST:]))
        return Scores(found[0] - tightness(crop), np.array([own.argmax() for own in alike]))

    def threshold(self, rate: float) -> float:
        """Strangers' likenesses have an exponential tail. The line leaves a margin above it."""
        return float(0.093 + 0.016 * np.log(0.01 / rate))

    def explain(self, crop: np.ndarray, enrolled: np.ndarray) -> tuple[Pictures, str]:
        images = matched_parts(LATTICE, probe(crop), self.template(enrolled).graph, crop, enrolled)
        return Pictures(images, ["This face", "Enrolled photo"]), (
            "Each node of the enrolled photo's lattice moves to where this face, or its mirror "
            "image, is most like it. Blue discs matched well; orange rings did not."
        )


def likeness(
    people: list[np.ndarray], samples: list[np.ndarray], own_of: Callable[[int], float]
) -> np.ndarray:
    """(faces, people + samples): each one's similarity, less what a stranger's would have reached.

    The lists hold each person's (faces, photos) similarities. `own_of` gives the `own_similarity`
    of an enrolled person.
    """
    ordered, count = [np.sort(own) for own in (*people, *samples)], len(people)
    best = np.column_stack([own[:, -1] for own in ordered])
    score = (best + 2 * np.column_stack([own[:, -3:].mean(axis=1) for own in ordered])) / 3
    score[:, :count] -= luck(np.array([own.shape[1] for own in people]))
    # The second most alike person is no rival: they may be the first under another name.
    found = score - RIVALS * np.sort(best)[:, -7:-2].mean(axis=1, keepdims=True)
    found[:, count:] -= OWN * CAUTIOUS + CAMERA * camera_guess(CAUTIOUS)
    if people:
        leader = score[:, :count].argmax(axis=1)
        own = np.maximum([own_of(person) for person in leader], LEAST)
        # For a photo of a sample person, the rivals share the camera and show what it adds.
        own = np.where(best[:, count:].max(axis=1) > SAME_PERSON, np.minimum(own, USUAL), own)
        camera = camera_bonus(people, samples, leader, camera_guess(own))
        found[:, :count] -= (OWN * own + CAMERA * camera)[:, None]
    return found


def luck(photos: np.ndarray) -> np.ndarray:
    """What a stranger gains by picking the best of more than three photos.

    The greatest of n normal draws grows as the root of ln n.
    """
    return 0.1 * (np.sqrt(np.log(np.maximum(photos, 3))) - np.sqrt(np.log(3)))


def camera_guess(own: np.ndarray | float) -> np.ndarray | float:
    """A cautious `camera_bonus`, for a gallery with too few people to show it."""
    return (own - 0.48) / 4


def camera_bonus(
    people: list[np.ndarray],
    samples: list[np.ndarray],
    leader: np.ndarray,
    guess: np.ndarray | float,
) -> np.ndarray:
    """(faces,): how much more each is like the enrolled, its leader aside, than like the samples.

    The guess counts as two more people.
    """
    means = np.column_stack([own.mean(axis=1) for own in people])
    bonus = means - np.hstack(samples).mean(axis=1, keepdims=True)
    bonus[np.arange(len(bonus)), leader] = 0
    return (np.maximum(bonus.sum(axis=1), 0) + 2 * guess) / (len(people) + 1)


@cached({}, condition=Condition())
def whitening() -> Whitening:
    """Learned at first use, in a second or two."""
    return Whitening.learn(LATTICE.patches(jets(own), LATTICE.nodes) for own in training_people())


def probe(crop: np.ndarray) -> np.ndarray:
    """(2, places, 128): the patches of a face and its mirror image; zero outside its photo."""
    patches = whitening()(LATTICE.patches(jets(np.stack([crop, crop[:, ::-1]])), LATTICE.places))
    outside = resize(padding(crop).astype(np.float32), *LATTICE.grid[::-1])[..., None]
    shares = LATTICE.patches(np.stack([outside, outside[:, ::-1]]), LATTICE.places).mean(axis=-1)
    patches[shares > 0.3] = 0
    return patches


def padding(crop: np.ndarray) -> np.ndarray:
    """True where the crop ran past its photo, whose edge was then repeated in streaks."""
    padded = np.zeros(crop.shape, bool)
    for turn in range(4):
        steps = np.abs(np.diff(np.rot90(crop, turn).astype(np.float32), axis=0))
        # A row of streaks hardly differs from the next; a row of a face does, somewhere.
        streaked = np.logical_and.accumulate(steps.mean(axis=1) < 1)
        np.rot90(padded, turn)[:-1] |= streaked[:, None]
    return padded


def tightness(crop: np.ndarray) -> float:
    """What comes off the likeness of a face that was cut tight: its photo's edges are alike too.

    An ordinary photo's crop is under a tenth padding.
    """
    return 0.2 * max(float(padding(crop).mean()) - 0.1, 0)


def compare(patches: np.ndarray, people: People) -> list[np.ndarray]:
    """For each person, the similarity of a probe's patches to each of their photos."""
    graphs = [template.graph for own in people for template in own]
    batches = (np.stack(graphs[i : i + BATCH]) for i in range(0, len(graphs), BATCH))
    alike = np.concatenate([LATTICE.similarity(patches[None], batch)[0] for batch in batches])
    return np.split(alike, np.cumsum([len(own) for own in people])[:-1])


def own_similarity(templates: Sequence[Template]) -> float:
    """How alike one person's photos are. It is high where a camera makes everyone alike."""
    key, known = hash(tuple(t.crop.tobytes() for t in templates)), templates[-1].own
    if key not in known:
        rows = [compare(probe(t.crop), [templates])[0] for t in templates]
        known[key] = mean_of_pairs(np.array(rows))
    return known[key]


def mean_of_pairs(alike: np.ndarray) -> float:
    """Of a (photos, photos) table. One pair may be unlike by chance, so it is not fully trusted."""
    if len(alike) == 1:
        return CAUTIOUS
    mean = float(alike[~np.eye(len(alike), dtype=bool)].mean())
    return mean + 0.2 * max(CAUTIOUS - mean, 0) if len(alike) == 2 else mean
