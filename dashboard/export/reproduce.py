"""Runs the experiments beside this file again, and prints their accuracies.

Needs Face Lab installed. For a set other than ORL, give its path. Plugins that came with the report
are loaded, unless you name the ones to load.

    python reproduce.py [PATH] [--plugin FILE]
"""

import argparse
import json
import sys
from pathlib import Path

import facecore


def main() -> None:
    parser, here = argparse.ArgumentParser(description=__doc__), Path(__file__).parent
    parser.add_argument("path", nargs="?", default="orl")
    parser.add_argument("--plugin", action="append")
    args = parser.parse_args()
    for plugin in args.plugin or sorted(here.glob("plugin-*.py")):
        facecore.load_plugin(plugin)
    options = json.loads((here / "loading.json").read_text("utf-8"))
    faces = facecore.load_faces(args.path, **options)
    runner = facecore.Runner(faces)
    for path in sorted(here.glob("experiment*.json")):
        experiment = facecore.Experiment.model_validate_json(path.read_bytes())
        if experiment.data.id not in (faces.digest, args.path):
            sys.exit(f"These experiments ran on the set {experiment.data.name!r}. Give its path.")
        result = runner.run(experiment)
        print(f"{path.name}: accuracy {result.accuracy:.2%}, {result.errors} errors\n  {result}")


if __name__ == "__main__":
    try:
        main()
    except facecore.InputError as error:
        sys.exit(str(error))
