"""Size and light: what happens to every face before features are taken."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, Self

import cv2
import numpy as np
from sklearn.base import TransformerMixin

from facecore.arrays import TINY, as_images, in_batches, resize, to_grey_levels
from facecore.errors import InputError
from facecore.exhibits import Case, Exhibit, Pictures
from facecore.parts import param
from facecore.stage import Stage


def tan_triggs(image: np.ndarray, inner: float = 1.0, outer: float = 2.0) -> np.ndarray:
    """Tan and Triggs (2010): gamma 0.2, a difference of Gaussians, then contrast equalisation."""
    alpha, tau = 0.1, 10.0
    compressed = cv2.LUT(image, np.arange(256, dtype=np.float32) ** 0.2)
    band = cv2.GaussianBlur(compressed, (0, 0), inner) - cv2.GaussianBlur(compressed, (0, 0), outer)
    band[np.abs(band) < 1e-5] = 0  # or rounding noise on a flat image would be blown up
    band /= np.mean(np.abs(band) ** alpha) ** (1 / alpha) + TINY
    band /= np.mean(np.minimum(np.abs(band), tau) ** alpha) ** (1 / alpha) + TINY
    return to_grey_levels(127.5 + 127.5 * np.tanh(band / tau))


class Step(NamedTuple):
    name: str
    formula: str
    apply: Callable[[np.ndarray], np.ndarray]


class Preprocessing(TransformerMixin, Stage, kind="steps", label="Preprocessing"):
    """Brings every face to one size and evens out its light.

    (n, h, w) uint8 in and out.
    """

    section = "preprocessing"
    timed_as = "extract"
    learns = False

    size: str = param(
        "original",
        "Image size",
        "Smaller images are quicker, and often just as accurate.",
        choices={"original": "As it is", "scaled": "A share of it", "fixed": "Width and height"},
    )
    scale: float = param(
        0.5,
        "Resolution",
        "Width and height, as a share of the original's.",
        low=0.05,
        high=1.0,
        step=0.05,
        when=("size", ("scaled",)),
        percent=True,
    )
    width: int = param(92, "Width", "In pixels.", 4, 200, when=("size", ("fixed",)))
    height: int = param(112, "Height", "In pixels.", 4, 200, when=("size", ("fixed",)))
    equalise: bool = param(
        False, "Equalise the histogram", "Spreads each face's grey levels evenly from 0 to 255."
    )
    clahe: bool = param(
        False, "Equalise locally (CLAHE)", "Equalises 4 × 4 tiles one by one, with limited gain."
    )
    clip: float = param(
        2.0,
        "CLAHE contrast limit",
        "Higher values lift local contrast, and noise, further.",
        low=0.5,
        high=10.0,
        step=0.5,
        when=("clahe", (True,)),
    )
    gamma: float = param(
        1.0, "Gamma", "Below 1 lifts shadows; 1 changes nothing; above 1 darkens.", 0.1, 3.0, 0.05
    )
    tan_triggs: bool = param(
        False, "Normalise light (Tan-Triggs)", "Removes shading and keeps edges. For harsh light."
    )
    normalise_first: bool = param(
        False,
        "Normalise before resizing",
        "Applies Tan-Triggs at 112 × 128, the size that its filters were made for.",
        when=("tan_triggs", (True,)),
    )
    mirror: bool = param(
        False, "Train on mirror images too", "Adds each training face again, flipped left to right."
    )

    def apply(self, X: np.ndarray) -> np.ndarray:
        steps = list(self._steps(X.shape[1:]))

        def prepare(images: np.ndarray) -> np.ndarray:
            for step in steps:
                images = np.stack([step.apply(image) for image in images])
            return images

        return in_batches(prepare, X) if steps else X

    def augment(self, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if self.mirror:
            return np.concatenate([X, X[:, :, ::-1]]), np.concatenate([y, y])
        return X, y

    def fit(self, images: np.ndarray, y: object = None) -> Self:
        self.start_fit()
        if self.mirror:
            raise InputError(
                "This method trains on mirror images too, which a scikit-learn Pipeline cannot "
                "add. Use the whole estimator that `build()` gives, or set `mirror=False`."
            )
        return self

    def transform(self, images: np.ndarray) -> np.ndarray:
        return self.apply(as_images(images))

    def shape(self, original: tuple[int, ...]) -> tuple[int, ...]:
        """The (h, w) that faces of the original shape come out with."""
        if self.size == "scaled":
            return tuple(max(2, round(side * self.scale)) for side in original)
        return (self.height, self.width) if self.size == "fixed" else original

    def _steps(self, original: tuple[int, ...]) -> Iterator[Step]:
        height, width = self.shape(original)
        normalised = Step("Tan-Triggs", r"I' = \tanh\big(c\,(G_1 - G_2) * I^{0.2}\big)", tan_triggs)
        if self.normalise_first:
            yield Step("Resized to 112 × 128", "", partial(resize, width=112, height=128))
            yield normalised
        if self.normalise_first or (height, width) != original:
            shrink = partial(resize, width=width, height=height)
            yield Step(f"Resized to {width} × {height}", "", shrink)
        if self.equalise:
            yield Step("Equalised", r"I' = 255\,\mathrm{cdf}(I)", cv2.equalizeHist)
        if self.clahe:
            clahe = cv2.createCLAHE(self.clip, (4, 4))
            yield Step("CLAHE", r"I' = 255\,\mathrm{cdf}_{\text{tile}}(I)", clahe.apply)
        if self.gamma != 1:
            table = to_grey_levels(255 * np.linspace(0, 1, 256) ** self.gamma)
            yield Step(
                f"Gamma {self.gamma:g}", r"I' = 255\,(I/255)^\gamma", partial(cv2.LUT, lut=table)
            )
        if self.tan_triggs and not self.normalise_first:
            yield normalised

    def explain(self, case: Case) -> Iterator[Exhibit]:
        steps = list(self._steps(case.face.shape))
        images = [case.face]
        for step in steps:
            images.append(step.apply(images[-1]))
        yield Exhibit(
            "The face, step by step",
            "Training and test faces go through the same steps, so that size and light differ less "
            "than people do. Nothing here is learned."
            if steps
            else "This experiment takes each face as it is: a table of grey levels from 0 to 255.",
            r"\qquad ".join(step.formula for step in steps if step.formula),
            Pictures(images, ["As given", *(step.name for step in steps)]),
        )
