"""`facelab run`: saved experiments to a report, with no browser."""

import hashlib
import io
import os
import re
import sys
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dashboard.export import report
from facecore import Experiment, FaceSet, InputError, Result, Runner, load_faces, run_all
from facecore.experiment import DataSet
from facecore.plugins import LOADED
from facecore.presets import describe

REPORT_FILE = re.compile(
    r"report\.html|predictions\.csv|experiment(-\d+)?\.json|loading\.json|reproduce\.py|plugin-\d+-.*"
)
CHECKSUMS = ".facelab-checksums"
SPLITS_DONE = "{done:,} of {total:,} splits done"
UNPAIRED = "<p>These experiments were not tested on the same faces, so they cannot be paired.</p>"


def run_files(
    files: list[Path], out: Path, faces: FaceSet | None, loading: Mapping[str, Any], jobs: int
) -> None:
    """Print each file's accuracy and write the report. `faces` is None for ORL."""
    experiments = {file: _opened(file, faces) for file in files}
    inputs = [*files, *LOADED]
    _earlier_report(out, inputs)  # to refuse before the work, as well as after it
    progress = _count_up if sys.stderr.isatty() else EachTenth(SPLITS_DONE)
    results = run_all(list(experiments.values()), faces or load_faces("orl"), progress, jobs)
    for file, result in zip(experiments, results):
        print(f"{file}: {result}")
        for note in result.notes:
            print(f"  {note}")
    contents = zipfile.ZipFile(io.BytesIO(_bundle(dict(zip(experiments, results)), loading)))
    for file in _earlier_report(out, inputs):
        file.unlink()
    contents.extractall(out)
    (out / CHECKSUMS).write_text("\n".join(_checksum(out / name) for name in contents.namelist()))
    print(f"The report is {out / 'report.html'}")


def _opened(file: Path, faces: FaceSet | None) -> Experiment:
    """One that was set up on ORL runs on any set that is given. Any other needs its own."""
    try:
        experiment = Experiment.model_validate_json(file.read_bytes())
        if experiment.data.id not in ("orl", faces and faces.digest):
            raise InputError(
                f"It was set up on the set “{experiment.data.name}”. Give those same files with "
                "--data, read in the same way."
            )
        if faces:
            data = DataSet(id=faces.digest, name=faces.name[:300])
            experiment = experiment.model_copy(update={"data": data})
        Runner(faces or load_faces("orl")).folds(experiment)
    except InputError as error:
        raise InputError(f"{file}: {error}") from error
    return experiment


def _earlier_report(out: Path, inputs: list[Path]) -> list[Path]:
    """The files that the new report replaces. One that a user added or edited is refused."""
    out.mkdir(parents=True, exist_ok=True)
    files = [file for file in out.iterdir() if REPORT_FILE.fullmatch(file.name)]
    written = (out / CHECKSUMS).read_text().split() if (out / CHECKSUMS).exists() else []
    for file in files:
        if _checksum(file) not in written or any(file.samefile(given) for given in inputs):
            raise InputError(f"The report would replace {file}. Choose another folder for --out.")
    return files


def _checksum(file: Path) -> str:
    return hashlib.sha256(os.fsencode(file.name) + file.read_bytes()).hexdigest()


class EachTenth:
    """Progress that suits a log: a line of `text`, with {done} and {total}, for each tenth."""

    def __init__(self, text: str) -> None:
        self.text, self.tenths = text, 0

    def __call__(self, done: int, total: int) -> None:
        before, self.tenths = self.tenths, 10 * done // total
        if self.tenths != before:
            print(self.text.format(done=done, total=total), file=sys.stderr, flush=True)


def _count_up(done: int, total: int) -> None:
    """Progress that suits a terminal: one line, written over."""
    text = SPLITS_DONE.format(done=done, total=total)
    print(f"\r{text}", end="\n" if done == total else "", file=sys.stderr, flush=True)


def _bundle(results: Mapping[Path, Result], loading: Mapping[str, Any]) -> bytes:
    methods = [describe(result.experiment) for result in results.values()]
    named = {
        method if methods.count(method) == 1 else f"{method} ({file})": result
        for method, (file, result) in zip(methods, results.items())
    }
    if len(named) == 1:
        title, blocks = methods[0], report.experiment_blocks(*named.values())
    elif len({_test_of(result) for result in named.values()}) == 1:
        title, blocks = "A comparison of methods", report.comparison_blocks(named)
    else:
        title, blocks = "Several experiments", iter([("No significance tests", UNPAIRED)])
    return report.bundle(title, named, blocks, loading, with_plugins=True)


def _test_of(result: Result) -> tuple:
    folds = Runner(result.faces).folds(result.experiment)
    return tuple(fold.key for fold in folds)
