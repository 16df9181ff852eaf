import threading
import time

from dashboard.runtime import queues
from facecore.resources import check_limits


def test_quick_work_passes_all_slower_work():
    release = threading.Event()
    held = [queues.submit(release.wait, queues.queue_for(s)) for s in (0.3, 0.3, 1, 5, 60)]
    try:
        assert queues.submit(lambda: "done", queues.queue_for(0.05)).result(10) == "done"
    finally:
        release.set()
    assert all(future.result(10) for future in held)


def test_a_slow_fit_pauses_while_a_page_is_answered(monkeypatch):
    monkeypatch.setattr(queues, "PAUSE", 60)
    with queues.answering():
        fit = queues.submit(check_limits, "slow")
        time.sleep(0.1)
        assert not fit.done()
        with queues.answering(False):  # as while that page itself waits for the fit
            fit.result(10)


def test_a_slow_fit_still_ends_on_a_server_that_is_never_idle(monkeypatch):
    monkeypatch.setattr(queues, "PAUSE", 0.05)
    with queues.answering():
        queues.submit(lambda: [check_limits() for _ in range(5000)], "slow").result(10)
