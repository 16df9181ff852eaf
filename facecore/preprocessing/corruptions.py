"""Damage done to test faces, to see how a method holds up. Training faces never get it."""

from functools import cache
from typing import Any

import cv2
import numpy as np
from sklearn.datasets import load_sample_image

from facecore.arrays import resize, to_grey_levels
from facecore.parts import Part, param


class Corruption(Part):
    """Subclasses write `_corrupt`, and have a `strength`."""

    section = "corruption"

    def apply(self, images: np.ndarray, ids: np.ndarray) -> np.ndarray:
        """Corrupt (n, h, w) faces. A face's damage depends only on the seed and its id."""
        seed = getattr(self, "random_state", 0)
        result = np.empty_like(images)
        for i, (image, face) in enumerate(zip(images, ids)):
            rng = np.random.default_rng([seed, face])
            result[i] = to_grey_levels(self._corrupt(image.astype(np.float32), rng))
        return result

    def _corrupt(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Damage one (h, w) float image, in place or not."""
        raise NotImplementedError


def share(default: float, label: str, help: str, high: float = 1.0) -> Any:
    return param(default, label, help, 0.0, high, 0.05, percent=True)


@cache
def _photo() -> np.ndarray:
    return cv2.cvtColor(load_sample_image("china.jpg"), cv2.COLOR_RGB2GRAY)


def _window(shape: tuple[int, ...], side: int, rng: np.random.Generator) -> tuple[slice, slice]:
    top, left = (rng.integers(length - side + 1) for length in shape)
    return slice(top, top + side), slice(left, left + side)


class Clean(Corruption, kind="none", label="None"):
    """Test faces are left as they are."""

    does_nothing = True

    def apply(self, images: np.ndarray, ids: np.ndarray) -> np.ndarray:
        return images


class Square(Corruption, kind="square", label="Square occluder"):
    """Hides a square of the face, at a random place."""

    strength: float = share(0.2, "Area hidden", "The share of the image under the square.", 0.8)
    fill: str = param(
        "black",
        "Filled with",
        "What hides the face.",
        choices={"black": "Black", "noise": "Noise", "texture": "Texture (part of a photo)"},
    )
    random_state: int = 0

    def _corrupt(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        side = min(round((self.strength * image.size) ** 0.5), *image.shape)
        hidden = image[_window(image.shape, side, rng)]
        if self.fill == "texture" and side:
            piece = _photo()[_window(_photo().shape, min(side, *_photo().shape), rng)]
            hidden[:] = resize(piece, side, side)
        else:
            hidden[:] = rng.integers(256, size=hidden.shape) if self.fill == "noise" else 0
        return image


class EyeBand(Corruption, kind="eyes", label="Eye band"):
    """A black band across the eyes, like dark glasses."""

    strength: float = share(0.2, "Band height", "Around the eyes, as a share of the image's.", 0.8)

    def _corrupt(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        top = round((0.43 - self.strength / 2) * len(image))
        image[top : top + round(self.strength * len(image))] = 0
        return image


class LowerBand(Corruption, kind="lower", label="Lower-face band"):
    """A black band from the chin upward, like a scarf or a mask."""

    strength: float = share(0.35, "Band height", "From the chin, as a share of the image's.", 0.8)

    def _corrupt(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        image[round((1 - self.strength) * len(image)) :] = 0
        return image


class SideLight(Corruption, kind="side-light", label="Side light"):
    """Brightens one side of the face, left or right at random, and darkens the other."""

    strength: float = share(0.6, "Light imbalance", "At 100% the far edge is black.")
    random_state: int = 0

    def _corrupt(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        ramp = np.linspace(-1, 1, image.shape[1]) * rng.choice([-1, 1])
        return image * (1 + self.strength * ramp)


class Backlight(Corruption, kind="backlight", label="Backlight"):
    """Darkens the face and lets glare in from the edges, like a window behind the person."""

    strength: float = share(0.4, "Backlight strength", "At 100% the face is nearly a silhouette.")

    def _corrupt(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        y, x = np.meshgrid(*(np.linspace(-1, 1, side) for side in image.shape), indexing="ij")
        glare = np.clip(np.hypot(x, y) - 0.4, 0, 1) ** 2
        return image * (1 - 0.9 * self.strength) + 255 * self.strength * glare


class Noise(Corruption, kind="noise", label="Noise"):
    """Adds Gaussian noise, like a cheap sensor in the dark."""

    strength: float = param(25.0, "Noise level", "Standard deviation in grey levels.", 0, 150, 5)
    random_state: int = 0

    def _corrupt(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return image + rng.normal(0, self.strength, image.shape)


class Blur(Corruption, kind="blur", label="Blur"):
    """Blurs the face, like a lens out of focus."""

    strength: float = param(2.0, "Blur radius", "The Gaussian's σ, in pixels.", 0, 12, 0.5)

    def _corrupt(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return cv2.GaussianBlur(image, (0, 0), self.strength) if self.strength else image


class Rotation(Corruption, kind="rotation", label="Rotation"):
    """Tilts the face, to the left or right at random."""

    strength: float = param(10.0, "Tilt", "In degrees.", 0, 45, 1)
    random_state: int = 0

    def _corrupt(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        height, width = image.shape
        centre = (width - 1) / 2, (height - 1) / 2
        turn = cv2.getRotationMatrix2D(centre, self.strength * rng.choice([-1, 1]), 1)
        return cv2.warpAffine(image, turn, (width, height), borderMode=cv2.BORDER_REPLICATE)


class LowResolution(Corruption, kind="low-resolution", label="Low resolution"):
    """Shrinks the face and enlarges it again, like someone far from the camera."""

    strength: float = param(4.0, "Shrunk by", "The factor on width and height.", 1, 20, 1)

    def _corrupt(self, image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        height, width = image.shape
        small = (max(1, round(side / self.strength)) for side in (width, height))
        return resize(resize(image, *small), width, height)
