"""Large sets, loading and large photos: `python -m tests.benchmarks.scale` (Linux)."""

import io
import zipfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from PIL import Image
from sklearn.datasets import load_sample_image

from facecore import PRESETS, Gallery, load_faces, read_image, run
from facecore.published.rows import variant
from facecore.resources import OutOfTime, allowing
from tests.benchmarks.common import (
    DATA,
    large_set,
    print_table,
    run_estimator,
    run_peer,
    seconds,
    work_of,
)

LONGEST = 60  # seconds for one preset on one set
MLP, LBPH = "scikit-learn PCA + MLP", "OpenCV LBPH"
PEERS = {
    "eigenfaces": ("scikit-learn PCA + 1-NN", ""),
    "fisherfaces": ("scikit-learn PCA + LDA + 1-NN", ""),
    "pca-bp": (MLP, "4x"),
    "pca-bp-knn": (MLP, "4x"),
    "dct-svm": ("scikit-learn PCA + SVM", ""),
    "gabor-nmf-svm": (LBPH, ""),
    "lbph": (LBPH, ""),
    "gabor-lda": (LBPH, ""),
    "patch-vote": (LBPH, "4x"),
    "elastic": (LBPH, ""),
}


def large_peer(name, work):
    """Seconds and accuracy. LBPH takes a minute, face by face, so it gets every ninth face."""
    if name != LBPH:
        return run_peer(name, work)
    one, ninth = (work._replace(test=work.test[s], truth=work.truth[s]) for s in np.s_[:1, ::9])
    (least, _), (more, accuracy) = run_peer(name, one), run_peer(name, ninth)
    return least + (more - least) * (len(work.test) - 1) / (len(ninth.test) - 1), accuracy


def against_peers():
    (work,) = work_of(*variant("eigenfaces", 1), large_set())
    peers = {}
    for name, (peer, goal) in PEERS.items():
        if peer not in peers:
            peers[peer] = large_peer(peer, work)
        ours, theirs = run_estimator(PRESETS[name].build(), work), peers[peer]
        cells = [f"{taken:.1f} s, {accuracy:.1%}" for taken, accuracy in (ours, theirs)]
        yield f"`{name}`", cells[0], peer, cells[1], f"**{theirs[0] / ours[0]:.1f}x**", goal


def alone(preset, large):
    """In a process of its own, so that the peak memory is this preset's."""
    faces = large_set() if large else load_faces(DATA / "CroppedYale.zip")
    try:
        with allowing(LONGEST):
            taken = seconds(lambda: run(*variant(preset, 1), faces), 1)
    except OutOfTime:
        return f"over {LONGEST} s"
    peak = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    return f"{taken:.1f} s, {peak / 1000:.0f} MB"


def presets():
    (work,) = work_of(*variant("eigenfaces", 1), load_faces("orl"))
    tenfold = np.tile(work.test, (10, 1, 1))
    for name, preset in PRESETS.items():
        with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
            sets = list(pool.map(alone, [name] * 2, [False, True]))
        model = preset.build().fit(work.train, work.labels)
        few = seconds(partial(model.predict, work.test), 3)
        many = seconds(partial(model.predict, tenfold), 1)
        yield f"`{name}`", *sets, f"{many / few:.1f}x"


def pillow_loop(path):
    if path.is_dir():
        files = [f for f in path.rglob("*") if f.is_file() and "readme" not in f.name.lower()]
    else:
        archive = zipfile.ZipFile(path)
        files = (
            io.BytesIO(archive.read(n)) for n in archive.namelist() if n.endswith((".pgm", ".jpg"))
        )
    return [np.asarray(Image.open(file).convert("L")) for file in files]


def loading():
    sets = {
        name: {}
        for name in ("orl", "CroppedYale.zip", "layouts/flat_jpg.zip", "layouts/opencv_csv.zip")
    }
    sets |= {"yale_cropped": {"images_per_person": 11}, "yale": {"crop": False}}
    for name, options in [*sets.items(), ("yale", {"crop": True})]:
        ours = seconds(
            lambda n=name, o=options: load_faces(DATA / n, **o), 1 if options.get("crop") else 7
        )
        bare = seconds(lambda n=name: pillow_loop(DATA / n), 7)
        label = {True: ", finding the faces", False: ", uncropped"}.get(options.get("crop"), "")
        yield f"`{name}`{label}", f"{1000 * ours:.0f}", f"{ours / bare:.2f}x"


def large_photo():
    scene = Image.fromarray(load_sample_image("china.jpg")).resize((4000, 3000))
    scene.paste(Image.fromarray(load_faces("orl").images[57]).resize((920, 1120)), (1500, 900))
    grain = np.random.default_rng(0).normal(0, 3, (3000, 4000, 1))
    Image.fromarray(np.clip(scene + grain, 0, 255).astype(np.uint8)).save(
        file := io.BytesIO(), "JPEG", quality=92
    )
    gallery, jpeg = Gallery(with_orl=True), file.getvalue()
    decode = seconds(lambda: Image.open(io.BytesIO(jpeg)).load(), 9)
    for label, side in (
        ("reduced as it is decoded, as on the page", 2000),
        ("decoded in full", None),
    ):
        assert gallery.identify(read_image(jpeg, side))[0].name == "ORL s6"
        ours = seconds(lambda s=side: gallery.identify(read_image(jpeg, s)), 9)
        yield label, f"{1000 * ours:.0f}", f"{ours / decode:.1f}x"


if __name__ == "__main__":
    print_table(["On 400 people", "Ours", "Peer", "Its", "Speed", "Goal"], against_peers())
    print_table(["Set", "ms", "Time over a bare Pillow loop's"], loading())
    print_table(
        ["Identifying a 12-megapixel JPEG", "ms", "Time over Pillow's decode"], large_photo()
    )
    print_table(
        ["Preset", "Extended Yale B", "4,000 images, 400 people", "10x the test faces"], presets()
    )
