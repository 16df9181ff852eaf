"""dlib's ResNet as a Face Lab plugin: a modern yardstick for the classical methods.

Install dlib. Its maker, Davis King, publishes the weights at
https://github.com/davisking/dlib-models. Unpack the two files named below into a folder, and start:

    DLIB_MODELS=that/folder facelab --plugin dlib_resnet.py
"""

import os
from pathlib import Path
from threading import Lock

import dlib
import numpy as np

import facecore
from facecore.arrays import resize, unit
from facecore.identification.verifier import People, Scores


def weights(name: str) -> str:
    path = Path(os.environ.get("DLIB_MODELS", "."), name).expanduser()
    if not path.is_file():
        raise facecore.InputError(f"Set DLIB_MODELS to the folder that holds {name}.")
    return str(path)


landmarks = dlib.shape_predictor(weights("shape_predictor_5_face_landmarks.dat"))
network = dlib.face_recognition_model_v1(weights("dlib_face_recognition_resnet_model_v1.dat"))
lock = Lock()  # The network works on one face at a time.


def embedding(face: np.ndarray) -> np.ndarray:
    """128 numbers of unit length, for a grey face that is framed as ORL's are."""
    padded = np.dstack([np.pad(resize(face, 92, 112), 30, mode="edge")] * 3)
    with lock:
        points = landmarks(padded, dlib.rectangle(34, 52, 118, 136))
        return unit(np.array(network.compute_face_descriptor(padded, points)))


class ResNet(facecore.Extractor, kind="dlib", label="dlib's ResNet"):
    """A deep network that was trained on millions of other people's faces."""

    def _extract(self, images: np.ndarray) -> np.ndarray:
        return np.array([embedding(image) for image in images])


class ResNetVerifier(facecore.Verifier):
    label = "dlib's ResNet"

    def template(self, crop: np.ndarray) -> np.ndarray:
        return embedding(crop)

    def scores(self, crop: np.ndarray, people: People, samples: People) -> Scores:
        """The cosine with each person's mean, less a little for the chance of a lookalike."""
        face, everyone = embedding(crop), [np.array(own) for own in (*people, *samples)]
        cosines = np.array([unit(own.mean(axis=0)) @ face for own in everyone])
        nearest = np.array([np.argmax(own @ face) for own in everyone])
        return Scores(cosines - 0.0035 * np.log(len(everyone)), nearest)

    def threshold(self, rate: float) -> float:
        """Read off half of the people of Georgia Tech, LFW and Yale A: the strictest of each."""
        rates, thresholds = [0.001, 0.01, 0.1, 0.5], [0.953, 0.947, 0.935, 0.892]
        return float(np.interp(np.log(rate), np.log(rates), thresholds))


facecore.add_preset(
    "dlib",
    "dlib's ResNet",
    "A pretrained neural network, then the nearest face by cosine: how far the field has come.",
    {"extractor": "dlib", "projection": "none", "classifier.metric": "cosine"},
)
facecore.use_verifier(ResNetVerifier())
