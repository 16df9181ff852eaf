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
from facecore.evaluation.comparison import ranked
from facecore.experiment import DataSet
from facecore.plugins import LOADED
from facecore.presets import describe

REPORT_FILE = re.compile(
    r"report\.html|predictions\.csv|experiment(-\d+)?\.json|loading\.json|reproduce\.py|plugin-\d+-.*"
)
CHECKSUMS = ".facelab-checksums"
UNPAIRED = "<p>These experiments were not tested on the same faces, so they cannot be paired.</p>"


def run_files(
    files: list[Path], out: Path, faces: FaceSet | None, loading: Mapping[str, Any], jobs: int
) -> None:
    """Print each file's accuracy and write the report. `faces` is None for ORL."""
    experiments = {file: _opened(file, faces) for file in files}
    inputs = [*files, *LOADED]
    _earlier_report(out, inputs)  # to refuse before the work, as well as after it
    results = run_all(list(experiments.values()), faces or load_faces("orl"), _progress, jobs)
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


def _progress(done: int, total: int) -> None:
    """One line that counts up in a terminal; in a log, a line for each tenth."""
    text = f"{done:,} of {total:,} splits done"
    if sys.stderr.isatty():
        print(f"\r{text}", end="\n" if done == total else "", file=sys.stderr, flush=True)
    elif 10 * done // total > 10 * (done - 1) // total:
        print(text, file=sys.stderr, flush=True)


def _bundle(results: Mapping[Path, Result], loading: Mapping[str, Any]) -> bytes:
    methods = [describe(result.experiment) for result in results.values()]
    named = {
        method if methods.count(method) == 1 else f"{method} ({file})": result
        for method, (file, result) in zip(methods, results.items())
    }
    if len(named) == 1:
        title, blocks = methods[0], report.experiment_blocks(*named.values())
    elif len({_test_of(result) for result in named.values()}) == 1:
        title, blocks = "A comparison of methods", report.comparison_blocks(ranked(named))
    else:
        title, blocks = "Several experiments", iter([("No significance tests", UNPAIRED)])
    return report.bundle(title, named, blocks, loading, with_plugins=True)


def _test_of(result: Result) -> tuple:
    folds = Runner(result.faces).folds(result.experiment)
    return tuple(fold.key for fold in folds)
