"""Runs the experiments beside this file again, and prints their accuracies.

Needs Face Lab installed. For a set other than ORL, give its path:

    python reproduce.py [PATH]
"""

import json
import sys
from pathlib import Path

import facecore

if __name__ == "__main__":
    here = Path(__file__).parent
    options = json.loads((here / "loading.json").read_text("utf-8"))
    faces = facecore.load_faces(sys.argv[1] if sys.argv[1:] else "orl", **options)
    runner = facecore.Runner(faces)
    for path in sorted(here.glob("experiment*.json")):
        experiment = facecore.Experiment.model_validate_json(path.read_bytes())
        if experiment.data.id not in (faces.digest, None if sys.argv[1:] else "orl"):
            sys.exit(f"These experiments ran on the set {experiment.data.name!r}. Give its path.")
        result = runner.run(experiment)
        print(f"{path.name}: accuracy {result.accuracy:.2%}, {result.errors} errors")
