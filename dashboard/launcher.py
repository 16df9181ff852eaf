"""The `facelab` command."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from platformdirs import user_data_path
from streamlit.web import cli

from dashboard.runtime import server
from facecore import FaceSet, InputError, Question, load_faces

HERE = Path(__file__).parent


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("facelab", description="Start Face Lab in your browser.")
    add = parser.add_argument
    add("--port", type=int, metavar="N", help="default: 8501, or the next that is free")
    add("--host", metavar="ADDRESS", help="serve other machines too, such as 0.0.0.0 for a class")
    add("--no-browser", action="store_true", help="do not open a browser")
    add("--data", type=Path, metavar="PATH", help="a face set to offer beside ORL")
    add("--gallery", type=Path, metavar="DIR", help="where enrolled people are saved")
    answers = parser.add_argument_group("for a --data set that can be read in several ways")
    answers.add_argument("--images-per-person", type=int, metavar="N")
    answers.add_argument("--variable", metavar="NAME", help="the matrix that holds the images")
    answers.add_argument("--label-variable", metavar="NAME", help="what holds the people")
    answers.add_argument("--shape", type=int, nargs=2, metavar=("HEIGHT", "WIDTH"))
    return parser


def _load(args: argparse.Namespace) -> FaceSet:
    names = ("images_per_person", "variable", "label_variable", "shape")
    server.launch.loading = {name: getattr(args, name) for name in names}
    try:
        return load_faces(args.data, **server.launch.loading)
    except Question as question:
        sys.exit(f"facelab: {question} Answer with --{question.parameter.replace('_', '-')}.")
    except InputError as error:
        sys.exit(f"facelab: {error}")


def main(argv: Sequence[str] | None = None) -> None:
    args = parser().parse_args(argv)
    if args.data:
        server.launch.data = _load(args)
    if args.host is None:
        server.launch.gallery = (args.gallery or user_data_path("facelab", False)).resolve()
    elif args.gallery:
        print(
            "facelab: with --host each visitor has a gallery of their own; --gallery is not used."
        )
    options = [f"--server.address={args.host or '127.0.0.1'}"]
    options += [f"--server.port={args.port}"] * (args.port is not None)
    options += ["--server.headless=true"] * args.no_browser
    # A wheel has the config beside the script. A checkout has it at the top, for hosting.
    os.chdir(HERE if (HERE / ".streamlit").is_dir() else HERE.parent)
    server.prepare()
    cli.main(["run", str(HERE / "app.py"), *options], prog_name="facelab")
