"""What `facelab --data` does, and what a host can afford."""

import threading
from concurrent.futures import CancelledError
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from dashboard import launcher
from dashboard.runtime import queues, server
from dashboard.views.data import loading
from facecore import FaceSet, load_faces
from facecore.resources import check_limits
from tests.test_pages import figures, visit


def small_set(orl, each):
    chosen = np.flatnonzero((orl.number <= each) & (orl.person < 4))
    return FaceSet.from_arrays(orl.images[chosen], orl.labels[chosen])


def test_the_app_opens_on_the_given_set_with_a_split_that_suits_it(orl, monkeypatch):
    faces = small_set(orl, 3)
    monkeypatch.setattr(server.launch, "data", faces)
    app = visit()
    assert app.session_state.experiment.data.id == faces.digest
    assert "Accuracy" in figures(app)


def test_a_given_set_opens_on_the_split_that_it_came_with(orl, monkeypatch):
    faces = replace(small_set(orl, 3), is_test=np.arange(12) % 3 == 0)
    monkeypatch.setattr(server.launch, "data", faces)
    assert visit().session_state.experiment.split.kind == "folders"


def test_a_link_keeps_its_own_set(orl, monkeypatch):
    monkeypatch.setattr(server.launch, "data", small_set(orl, 3))
    experiment = visit("preset=eigenfaces").session_state.experiment
    assert (experiment.data.id, experiment.split.train) == ("orl", 5)


def test_progress_reaches_a_log_and_ctrl_c_ends_without_a_traceback(monkeypatch, capsys):
    def interrupted(path, progress):
        for done in range(1, 601):
            progress(done, 1000)
        raise KeyboardInterrupt

    monkeypatch.setattr(launcher, "load_faces", interrupted)
    with pytest.raises(SystemExit, match="stopped"):
        launcher.main(["--data", "faces.zip"])
    lines = capsys.readouterr().err.splitlines()
    assert "faces.zip" in lines[0] and lines[-1] == "Reading 600 of 1,000" and len(lines) < 10


def test_a_closed_tab_stops_its_set_and_frees_the_queue(monkeypatch):
    started = threading.Event()

    def endless(files, progress, **options):
        for _ in range(1000):
            started.set()
            progress(1, 2)
            threading.Event().wait(0.01)

    own = SimpleNamespace(gone=False, uploads={"set": {}}, room=lambda: 1, limits=server.SHARED)
    monkeypatch.setattr(loading, "visitor", lambda: own)
    monkeypatch.setattr(loading, "load_faces", endless)
    reading = loading.Reading({})
    assert started.wait(10)
    own.gone = True
    with pytest.raises(CancelledError):
        reading.future.result(20)


def test_a_host_can_afford_eigenfaces_on_extended_yale_b(data, monkeypatch):
    room = server.SHARED.visitor_uploads - (data / "CroppedYale.zip").stat().st_size
    monkeypatch.setattr(server.launch, "data", load_faces(data / "CroppedYale.zip", max_bytes=room))
    app = visit()
    if not app.metric:
        app.button(key="run:experiment").click().run()
    assert not app.error and "Accuracy" in figures(app)


def test_ctrl_c_ends_a_fit_that_is_under_way(monkeypatch):
    fits = []

    def fit():
        for _ in range(500):
            check_limits()
            threading.Event().wait(0.01)

    def serve(args):
        fits.extend(queues.submit(fit, queue) for queue in ("quick", "slow"))
        raise KeyboardInterrupt

    monkeypatch.setattr(queues, "closing", threading.Event())
    monkeypatch.setattr(launcher, "_serve", serve)
    launcher.main(["--host", "127.0.0.1"])
    assert all(isinstance(future.exception(30), CancelledError) for future in fits)
