"""The pages, timed at the server: `python -m tests.benchmarks.pages`."""

import asyncio
import tempfile
from pathlib import Path

import numpy as np

from facecore import PRESETS, load_faces
from facecore.published.rows import variant
from tests.benchmarks.common import DATA, large_set, print_table, run_peer, work_of
from tests.benchmarks.visitor import visiting
from tests.browser.driver import serving

PAGES = ("compare", "sweep", "inside", "identify", "data", "published")
CHANGES = {
    "A new `eigenfaces` split": ([f"preset=eigenfaces&seed={s}" for s in range(100, 130)], "0.5x"),
    "Returning to a setting": ([f"preset=eigenfaces&seed={s}" for s in range(100, 130)], "0.25x"),
    "Moving the rejection threshold": (
        [
            f"preset=eigenfaces&people.strangers=8&rejection.enabled=true&rejection.rate={r / 100}"
            for r in range(1, 30)
        ],
        "0.25x",
    ),
    "Moving β": ([f"preset=pca-bp-knn&classifier.beta={b / 20}" for b in range(21)], "0.25x"),
}


async def redraws(server):
    peer = np.median(
        [
            run_peer("OpenCV Eigenfaces", work)[0]
            for work in work_of(*variant("eigenfaces", 7), load_faces("orl"))
        ]
    )
    rows = []
    for label, (queries, goal) in CHANGES.items():
        async with visiting(server) as visit:
            taken = np.median([await visit("", query) for query in queries])
        rows.append((label, f"{1000 * taken:.0f}", f"**{taken / peer:.2f}x**", goal))
    print_table(
        ["Change", "ms", f"Time over OpenCV Eigenfaces' ({1000 * peer:.0f} ms)", "Goal"], rows
    )


async def everything(server, key):
    """Each page's and preset's first drawing and its next, with any Run button clicked."""
    stops = {f"`{name}`": ("", f"preset={name}&seed=1") for name in PRESETS}
    stops |= {page.capitalize(): (page, "preset=eigenfaces&seed=2") for page in PAGES}
    cells = {}
    for label, (page, query) in stops.items():
        async with visiting(server) as visit:
            first, again = [await visit(page, f"{query}&data.id={key}") for _ in range(2)]
        cells[label] = f"{first:.2f} / {again:.2f}"
    return cells


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        large = large_set()
        np.savez(Path(folder, "large.npz"), images=large.images, labels=large.labels)
        with serving("--gallery", folder) as server:
            asyncio.run(redraws(server))
            columns = {"ORL": asyncio.run(everything(server, "orl"))}
        for name, path in (
            ("Extended Yale B", DATA / "CroppedYale.zip"),
            ("4,000 images", Path(folder, "large.npz")),
        ):
            with serving("--gallery", folder, "--data", path) as server:
                columns[name] = asyncio.run(everything(server, load_faces(path).digest))
    rows = ([label, *(cells[label] for cells in columns.values())] for label in columns["ORL"])
    print_table(["Seconds: first / again", *columns], rows)
