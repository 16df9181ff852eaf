"""Classical face recognition: data sets, methods, experiments and a gallery to identify against."""

from facecore.data import FaceSet, load_faces, read_image
from facecore.errors import InputError, Question
from facecore.evaluation.result import Result
from facecore.evaluation.runner import Runner, run
from facecore.experiment import Experiment, Recipe
from facecore.identification.gallery import Gallery
from facecore.presets import PRESETS

__all__ = [
    "PRESETS",
    "Experiment",
    "FaceSet",
    "Gallery",
    "InputError",
    "Question",
    "Recipe",
    "Result",
    "Runner",
    "load_faces",
    "read_image",
    "run",
]
