"""Rebuilding faces from a few axes, and what is left over: the distance from face space."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from facecore.arrays import flat, in_batches, squares, to_grey_levels
from facecore.exhibits import Bars, Case, Curves, Dial, Exhibit, Pictures, Probe
from facecore.spectrum import decompose


class Space(NamedTuple):
    """The training faces' (d,) mean, all (r, d) principal axes, and the variance along each."""

    mean: np.ndarray
    axes: np.ndarray
    variances: np.ndarray


def mean_face(case: Case) -> np.ndarray:
    return flat(case.train).mean(axis=0, dtype=np.float32)


def principal_space(case: Case) -> Space:
    mean = case.once(mean_face)
    centred = flat(case.train) - mean
    spectrum = decompose(centred)
    axes = spectrum.directions(centred, np.eye(len(spectrum.values)))
    return Space(mean, axes, squares(spectrum.coordinates.T) / len(centred))


def rebuild(face: np.ndarray, mean: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """The nearest point to a face in the span of orthonormal (k, d) axes through the mean."""
    return (mean + (axes @ (face.ravel() - mean)) @ axes).reshape(face.shape)


def errors(faces: np.ndarray, mean: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """(n, k + 1) each face's squared error when it is rebuilt from the first 0, 1, ... k axes."""

    def of_batch(rows: np.ndarray) -> np.ndarray:
        centred = rows - mean
        weights = centred @ axes.T
        outside = squares(centred - weights @ axes)
        outside[outside < 1e-8 * squares(centred)] = 0  # only float32's rounding
        return outside[:, None] + tail_sums(weights**2)

    return in_batches(of_batch, flat(faces))


def tail_sums(values: np.ndarray) -> np.ndarray:
    """Along the last axis, the sum of what follows the first 0, 1, ... all of the values."""
    padded = np.append(values, np.zeros((*values.shape[:-1], 1)), axis=-1)
    return np.flip(np.flip(padded, -1).cumsum(-1), -1)


def like_face(picture: np.ndarray, face: np.ndarray) -> np.ndarray:
    """In grey levels if the face is, so that both are drawn to one scale."""
    return to_grey_levels(picture) if face.dtype == np.uint8 else picture


def rebuilding(axes: np.ndarray, case: Case) -> Exhibit:
    """axes: (k, d), orthonormal, in the order of use."""
    rank, rebuilt = len(axes), _rebuilder(axes, case)
    return Exhibit(
        "Rebuilding the face",
        "The mean, plus a weighted sum of the first axes. The error is the sum of the squared "
        "differences from the original, and RMS is the root of their mean. All the eigenfaces give "
        "a training face back exactly, but never a test face.",
        r"\hat x = \mu + \sum_{i \le k} \big(u_i^\top (x - \mu)\big)\, u_i"
        r"\qquad \text{error} = \lVert x - \hat x \rVert^2",
        Dial("Components used", rank, min(rank, 30), lambda k: rebuilt([k])),
    )


def rebuilding_errors(axes: np.ndarray, kept: range, case: Case) -> Iterator[Exhibit]:
    """kept: those of the axes that the method goes on with."""
    if case.face.ndim == 2:
        yield _step_by_step(axes, case)
    yield _error_curves(case.once(principal_space), axes, case)
    yield _face_space(case.once(mean_face), axes[kept.start : kept.stop], case)


def _groups(case: Case) -> dict[str, np.ndarray]:
    groups = {"training": case.train, "test": case.test()}
    return {name: faces for name, faces in groups.items() if len(faces)}


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{value:.3g}"


def _rebuilder(axes: np.ndarray, case: Case) -> Callable[[list[int]], Pictures]:
    """Draws the face from each of some numbers of axes."""
    face, mean = case.face, case.once(mean_face)
    error = errors(face[None], mean, axes)[0]

    def rebuilt(counts: list[int]) -> Pictures:
        images = [like_face(rebuild(face, mean, axes[:k]), face) for k in counts]
        captions = [
            f"From {k}\nerror {_number(error[k])}\nRMS {np.sqrt(error[k] / face.size):.2f}"
            for k in counts
        ]
        return Pictures([*images, face], [*captions, "Original"])

    return rebuilt


def _step_by_step(axes: np.ndarray, case: Case) -> Exhibit:
    rank = len(axes)
    sizes = np.unique(np.ceil(rank * np.linspace(0.07, 1, 9) ** 2)).astype(int).tolist()
    return Exhibit(
        "Rebuilding step by step",
        "The outline comes first, and what makes the person recognisable comes later.",
        "",
        Dial("Numbers of components", rank, sizes, _rebuilder(axes, case)),
    )


def _error_curves(space: Space, axes: np.ndarray, case: Case) -> Exhibit:
    def means(case: Case) -> dict[str, np.ndarray]:
        return {
            f"{name.capitalize()} faces": errors(faces, space.mean, axes).mean(axis=0)
            for name, faces in _groups(case).items()
        }

    counts = np.arange(len(axes) + 1)
    lines = case.once(means) | {
        "Sum of the discarded eigenvalues": tail_sums(space.variances).take(counts, mode="clip"),
        "This face": errors(case.face[None], space.mean, axes)[0],
    }
    return Exhibit(
        "The reconstruction error",
        f"The mean error of the {len(case.train):,} training faces (any mirror images included) "
        f"and of the {len(case.test()):,} that were held out. With principal components, the "
        "training error is exactly the sum of the discarded eigenvalues. Any other axes, such as "
        "LDA's, leave more. Test faces keep an error, because part of each lies outside all that "
        "the training faces span.",
        r"\frac1n \sum_j \lVert x_j - \hat x_j \rVert^2 \;\ge\; \sum_{i > k} \lambda_i",
        Curves(counts, lines, "Components", "Squared error"),
    )


def _face_space(mean: np.ndarray, axes: np.ndarray, case: Case) -> Exhibit:
    def distances(faces: np.ndarray) -> np.ndarray:
        return np.sqrt(errors(faces, mean, axes)[:, -1])

    def landmarks(case: Case) -> dict[str, float]:
        found = {name: distances(faces) for name, faces in _groups(case).items()}
        return {
            f"{word} {name}": float(summary(values))
            for name, values in found.items()
            for word, summary in (("Median", np.median), ("Farthest", np.max))
        }

    known, face, image, prepare = case.once(landmarks), case.face, case.image, case.prepare

    def draw(own: Mapping[str, np.ndarray]) -> tuple[Pictures, Bars]:
        faces = {"This face": face} | {name: prepare(p[None])[0] for name, p in own.items()}
        found = dict(zip(faces, distances(np.array(list(faces.values())))))
        pictures = {}
        for name, picture in ({"This face": image} | dict(own)).items():
            pictures[f"{name}\ndistance {_number(found[name])}"] = picture
            if face.ndim == 2:
                pictures[f"{name}, rebuilt"] = like_face(rebuild(faces[name], mean, axes), face)
        bars = known | found
        return (
            Pictures(list(pictures.values()), list(pictures)),
            Bars(list(bars), np.array(list(bars.values())), "Distance from face space"),
        )

    return Exhibit(
        "Distance from face space",
        f"Face space is all that the {len(axes)} axes kept here can rebuild. A picture that lies "
        "farther from it than any test face is probably no face, or one framed or lit in another "
        "way. Being near proves less: a blank or blurred picture is easy to rebuild too.",
        r"\varepsilon = \lVert x - \hat x \rVert",
        Probe(draw),
    )
