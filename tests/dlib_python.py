"""Running Face Lab beside dlib, which is built for a Python of its own."""

import os
import site
import subprocess
from pathlib import Path

ROOT = Path(__file__).parent.parent
PYTHON = os.environ.get("FACELAB_DLIB_PYTHON")
PLUGIN = ROOT / "docs" / "dlib_resnet.py"


def with_dlib(*arguments, **options):
    """That Python, of our version, with our packages and the folder of the test weights."""
    models = next(
        Path(PYTHON).parents[1].glob("lib/python3.*/site-packages/face_recognition_models")
    )
    paths = os.pathsep.join([str(ROOT), *site.getsitepackages()])
    env = os.environ | {"PYTHONPATH": paths, "DLIB_MODELS": str(models / "models")}
    return subprocess.run([PYTHON, *arguments], env=env, check=True, text=True, **options).stdout
