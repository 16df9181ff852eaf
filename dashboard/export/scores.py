"""Every comparison score as a file."""

import io
import zipfile

from dashboard.export.tables import write_csv
from facecore.evaluation.comparison import Results

MOST_PLAIN = 500_000  # rows; more are zipped as they are written, or they would fill the memory


def file_name(results: Results) -> str:
    rows = sum(trial.likeness.size for result in results.values() for trial in result.trials)
    return "scores.csv" if rows <= MOST_PLAIN else "scores.zip"


def to_file(results: Results) -> bytes:
    buffer = io.BytesIO()
    tables = (
        (name, result.scores(split))
        for name, result in results.items()
        for split in range(1, len(result.trials) + 1)
    )
    if file_name(results).endswith(".csv"):
        write_csv(buffer, tables)
    else:
        with (
            zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
            archive.open("scores.csv", "w", force_zip64=True) as file,
        ):
            write_csv(file, tables)
    return buffer.getvalue()
