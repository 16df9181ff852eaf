"""The tables of docs/results.md: `python -m tests.benchmarks.accuracy`."""

import numpy as np

from facecore import PRESETS, Experiment, InputError, Runner, load_faces
from facecore.evaluation.breakdown import by_attribute
from facecore.published import PAPERS
from facecore.published.rows import variant
from facecore.rounding import rounded
from tests.benchmarks.common import DATA, OPENCV, SCIKIT_LEARN, print_table, run_peer, work_of

ORL = Runner(load_faces("orl"))
YALE = Runner(load_faces(DATA / "yale_cropped", images_per_person=11))
YALE_B = Runner(load_faces(DATA / "mat" / "YaleB_32x32.mat"))

SETS = {
    "ORL": (ORL, 50, {}),
    "Yale A": (YALE, 10, {}),
    "Extended Yale B": (YALE_B, 10, {}),
    "ORL, one image": (ORL, 10, {"split__train": 1}),
}
HIDDEN = {
    f"{area:.0%} {name}": (
        ORL,
        10,
        {"corruption": "square", "corruption__strength": area, "corruption__fill": fill},
    )
    for area in (0.2, 0.4)
    for name, fill in (("black", "black"), ("photo", "texture"))
}


def cell(method, runner, splits, changes):
    (experiment,) = variant(method if method in PRESETS else "eigenfaces", splits, **changes)
    if method in PRESETS:
        try:
            return rounded(100 * runner.run(experiment).accuracy)
        except InputError:
            return "-"
    if "split__train" in changes and (method in SCIKIT_LEARN or "Fisher" in method):
        return "-"
    peers = [run_peer(method, work)[1] for work in work_of(experiment, runner.faces)]
    return rounded(100 * np.mean(peers))


def table(columns, presets):
    methods = [*presets, *OPENCV, *SCIKIT_LEARN]
    rows = (
        [f"`{m}`" if m in PRESETS else m, *(cell(m, *c) for c in columns.values())] for m in methods
    )
    print_table(["Method", *columns], rows)


def unseen_light():
    runner = Runner(load_faces(DATA / "CroppedYale.zip"))
    split = {"split": "attribute", "split.attribute": "subset", "split.train_values": ["1"]}
    for name in ("tan-triggs-gabor", "gabor-lda", "lbph", "fisherfaces", "eigenfaces"):
        result = runner.run(Experiment().using(PRESETS[name]).changed(split))
        figures = [*by_attribute(result, "subset")["Accuracy (%)"], 100 * result.accuracy]
        yield f"`{name}`", *(rounded(figure) for figure in figures)


def strangers():
    for name in ("gabor-lda", "patch-vote", "lbph", "fisherfaces", "eigenfaces"):
        result = ORL.run(*variant(name, 10, people__strangers=10))
        counts = result.counts(0.01)
        accepted = counts.falsely_accepted / (counts.falsely_accepted + counts.turned_away)
        figures = counts.identification_rate, accepted, result.equal_error_rate
        yield f"`{name}`", *(rounded(100 * figure) for figure in figures)


def published(paper):
    for row in paper.rows:
        found = row.finding((YALE if row.yale else ORL).run)
        yield row.title, row.paper, found.ours, found.verdict.value


if __name__ == "__main__":
    table(SETS, PRESETS)
    print_table(["Preset", "Subset 2", "3", "4", "5", "All four"], unseen_light())
    table(HIDDEN, ["patch-vote", "lbph", "gabor-lda", "eigenfaces"])
    print_table(["Preset", "Identified", "Strangers accepted", "Equal error rate"], strangers())
    for number, paper in enumerate(PAPERS, 1):
        print(f"\n### {number}. {paper.title}\n\n{paper.remarks}")
        print_table(["Result", "Paper", "Ours", "Verdict"], published(paper))
