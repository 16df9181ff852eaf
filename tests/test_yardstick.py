"""The example plugin, with the real dlib and its weights."""

import json

from tests.conftest import missing
from tests.dlib_python import PLUGIN, PYTHON, with_dlib

SCRIPT = """
import json, sys
from pathlib import Path
import facecore

facecore.load_plugin(sys.argv[1])
few = facecore.Experiment().using(facecore.PRESETS["dlib"]).changed({"people.count": 4})
gallery, people = facecore.Gallery(), sorted(Path(sys.argv[2]).glob("s*"))[:4]
photos = [[facecore.read_image(f) for f in sorted(p.glob("*.jpg"))[:4]] for p in people]
for person, own in zip("abc", photos):
    for photo in own[:3]:
        gallery.enrol(person, photo, face=0)
names = [gallery.identify(own[3])[0].name for own in photos]
print(json.dumps([facecore.run(few).accuracy, gallery.verifier.label, names]))
"""


def test_it_runs_in_experiments_and_decides_names(data):
    if not PYTHON:
        missing("no dlib: set FACELAB_DLIB_PYTHON to a Python that has it, as .ci/run does")
    printed = with_dlib("-c", SCRIPT, PLUGIN, data / "georgia_tech", capture_output=True)
    assert json.loads(printed) == [1.0, "dlib's ResNet", ["a", "b", "c", None]]
