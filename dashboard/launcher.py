"""The `facelab` command."""

import argparse
import os
import shlex
import sys
import webbrowser
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from threading import Thread

import streamlit as st
from platformdirs import user_data_path, user_state_path
from streamlit import net_util

from dashboard.batch import EachTenth, run_files
from dashboard.runtime import queues, server
from dashboard.runtime.owner import Owner
from facecore import FaceSet, InputError, Question, load_faces, load_plugin
from facecore.data.read.options import ANSWERS

HERE = Path(__file__).parent


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "facelab",
        description="Start Face Lab in your browser.",
        epilog="To run saved experiments with no browser, see facelab run --help.",
    )
    add = parser.add_argument
    add("--version", action="version", version=f"Face Lab {version('facelab')}")
    add("--port", type=int, metavar="N", help="default: 8501, or the next that is free")
    add("--host", metavar="ADDRESS", help="serve other machines too, such as 0.0.0.0 for a class")
    add("--no-browser", action="store_true", help="do not open a browser")
    add("--gallery", type=Path, metavar="DIR", help="where enrolled people are saved")
    return _with_inputs(parser, "a face set to offer beside ORL")


def run_parser() -> argparse.ArgumentParser:
    about = "Run saved experiments, and write their report. Several make a comparison."
    parser = argparse.ArgumentParser("facelab run", description=about)
    add = parser.add_argument
    add("files", type=Path, nargs="+", metavar="EXPERIMENT.json", help="from a report or a script")
    add("--out", type=Path, metavar="DIR", required=True, help="where the report's files go")
    add("--jobs", type=int, default=0, metavar="N", help="how many cores to use; default: all")
    return _with_inputs(parser, "the face set to run them on; default: ORL")


def _with_inputs(parser: argparse.ArgumentParser, data: str) -> argparse.ArgumentParser:
    add, plugin = parser.add_argument, "a Python file of your own methods; may be repeated"
    add("--data", type=Path, metavar="PATH", help=data)
    add("--plugin", type=Path, action="append", default=[], metavar="FILE", help=plugin)
    answers = parser.add_argument_group("for a --data set that can be read in several ways")
    answers.add_argument("--images-per-person", type=int, metavar="N")
    answers.add_argument("--variable", metavar="NAME", help="the matrix that holds the images")
    answers.add_argument("--label-variable", metavar="NAME", help="what holds the people")
    answers.add_argument(
        "--split-variable", metavar="NAME", help="what says train or test, or none"
    )
    answers.add_argument("--shape", type=int, nargs=2, metavar=("HEIGHT", "WIDTH"))
    answers.add_argument("--crop", action=argparse.BooleanOptionalAction, help="cut the faces out")
    answers.add_argument(
        "--name-encoding", metavar="PAGE", help="of an archive's names, such as gbk"
    )
    answers.add_argument("--list-encoding", metavar="PAGE", help="of a list, such as cp1251")
    return parser


def _load(args: argparse.Namespace) -> FaceSet:
    given = {name: getattr(args, name) for name in ANSWERS}
    server.launch.loading = {name: value for name, value in given.items() if value is not None}
    print(f"Opening {args.data}", file=sys.stderr)
    progress = EachTenth("Reading {done:,} of {total:,}")
    try:
        faces = load_faces(args.data, progress=progress, **server.launch.loading)
    except Question as question:
        flags = [_flag(question.parameter, option) for option in question.options[:25]]
        sys.exit("\n  ".join([f"facelab: {question} Answer with one of:", *flags]))
    print(f"Loaded {faces.name}: {len(faces):,} faces of {len(faces.people):,} people.")
    return faces


def _flag(parameter: str, answer: object) -> str:
    name = parameter.replace("_", "-")
    if isinstance(answer, bool):
        return f"--{name}" if answer else f"--no-{name}"
    words = answer if isinstance(answer, tuple) else [answer]
    return shlex.join([f"--{name}", *map(str, words)])


def _keep_gallery(args: argparse.Namespace) -> None:
    if args.host is None:
        server.launch.gallery = (args.gallery or user_data_path("facelab", False)).resolve()
        server.launch.owner = Owner(user_state_path("facelab", False) / "secret")
    elif args.gallery:
        print(
            "facelab: with --host each visitor has a gallery of their own; --gallery is not used."
        )


@asynccontextmanager
async def _announce(args: argparse.Namespace, _: st.App) -> AsyncIterator[None]:
    """Once the port is known, say where the app is, and open it."""
    port, owner = st.get_option("server.port"), server.launch.owner
    server.send_without_delay(port)
    everywhere = args.host in ("0.0.0.0", "::")
    host = "localhost" if everywhere else args.host
    if owner:
        owner.claim_localhost(port)
        host = owner.host
    address = f"http://{host}:{port}"
    print(f"Face Lab is at {owner.address(port) if owner else address}", flush=True)
    if owner:
        print("That address opens your saved gallery, so keep it to yourself.")
        print(f"A browser that has opened it once needs only {address}")
    if everywhere:
        print(f"On this network it is at http://{net_util.get_internal_ip()}:{port}")
    print("Press Ctrl-C to stop.", flush=True)
    if not args.no_browser:
        opened = owner.single_use_address(port) if owner else address
        Thread(target=webbrowser.open, args=[opened], daemon=True).start()
    yield


def _serve(args: argparse.Namespace) -> None:
    config = {"server.address": args.host or "127.0.0.1", "logger.hideWelcomeMessage": True}
    if args.port is not None:
        config["server.port"] = args.port
    # A wheel has the config beside the script. A checkout has it at the top, for hosting.
    os.chdir(HERE if (HERE / ".streamlit").is_dir() else HERE.parent)
    server.warm_up()
    routes = [server.launch.owner.route] if server.launch.owner else []
    st.App(HERE / "app.py", routes=routes, lifespan=partial(_announce, args)).run(config=config)


def _start(argv: list[str]) -> None:
    is_run = argv[:1] == ["run"]
    args = run_parser().parse_args(argv[1:]) if is_run else parser().parse_args(argv)
    for plugin in args.plugin:
        load_plugin(plugin)
    faces = _load(args) if args.data else None
    if is_run:
        run_files(
            args.files, args.out, faces, server.launch.loading if faces else {}, args.jobs or -1
        )
        return
    server.launch.data = faces
    _keep_gallery(args)
    with suppress(KeyboardInterrupt):  # the usual way to end a server
        _serve(args)
    queues.closing.set()


def main(argv: Sequence[str] | None = None) -> None:
    try:
        _start(list(sys.argv[1:] if argv is None else argv))
    except InputError as error:
        sys.exit(f"facelab: {error}")
    except OSError as error:
        sys.exit(f"facelab: {error.filename or 'error'}: {error.strerror}.")
    except KeyboardInterrupt:
        sys.exit("\nfacelab: stopped.")
