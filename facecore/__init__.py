"""Classical face recognition: data sets, methods, experiments and a gallery to identify against."""

from facecore.classifiers import Classifier
from facecore.contract import check_method
from facecore.data import FaceSet, load_faces, read_image
from facecore.errors import InputError, Question
from facecore.evaluation.parallel import run_all
from facecore.evaluation.result import Result
from facecore.evaluation.runner import Runner, run
from facecore.experiment import Experiment, Recipe
from facecore.extractors import Extractor
from facecore.identification.gallery import Gallery, use_verifier
from facecore.identification.verifier import Verifier
from facecore.parts import param
from facecore.plugins import load_plugin
from facecore.presets import PRESETS, add_preset
from facecore.projections import Projection

__all__ = [
    "PRESETS",
    "Classifier",
    "Experiment",
    "Extractor",
    "FaceSet",
    "Gallery",
    "InputError",
    "Projection",
    "Question",
    "Recipe",
    "Result",
    "Runner",
    "Verifier",
    "add_preset",
    "check_method",
    "load_faces",
    "load_plugin",
    "param",
    "read_image",
    "run",
    "run_all",
    "use_verifier",
]
