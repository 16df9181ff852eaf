"""Estimates beside the real time of one split: `python -m tests.benchmarks.estimates`."""

from facecore import PRESETS, Runner, load_faces
from facecore.published.rows import variant
from tests.benchmarks.common import DATA, print_table, seconds


def ratio(preset, faces):
    (experiment,) = variant(preset, 1)
    estimate = Runner(faces).estimate(experiment).seconds
    return f"{estimate / seconds(lambda: Runner(faces).run(experiment), 3):.2f}x"


if __name__ == "__main__":
    sets = load_faces("orl"), load_faces(DATA / "CroppedYale.zip")
    rows = ([f"`{name}`", *(ratio(name, faces) for faces in sets)] for name in PRESETS)
    print_table(["Estimate over real time", "ORL", "Extended Yale B"], rows)
