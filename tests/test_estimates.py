"""Estimates and limits. How near the times come is a benchmark; here the clock is a fake."""

import tracemalloc

import numpy as np
import pytest

from facecore import PRESETS, Experiment, InputError, Runner, resources
from facecore.classifiers import KNN
from facecore.evaluation import job as jobs
from facecore.evaluation.job import Job
from facecore.resources import OutOfTime, allowing


@pytest.fixture
def now(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(resources, "clock", lambda: now[0])
    return now


@pytest.mark.parametrize("power", [1, 2])
def test_a_stages_growth_is_carried_on(orl, now, monkeypatch, power):
    def learn(self, X):
        now[0] += 5 * (len(X) / 200) ** power

    monkeypatch.setattr(KNN, "_learn", learn)
    experiment = Experiment().changed({"split": "random", "split.repeats": 4})
    estimate = Runner(orl).estimate(experiment)
    assert (estimate.longest, estimate.seconds) == pytest.approx((5, 20), rel=0.1)
    assert now[0] < 1


@pytest.mark.parametrize("preset", ["eigenfaces", "dct-svm", "gabor-lda", "patch-vote"])
def test_memory_is_estimated_within_three_times(orl, preset):
    experiment = Experiment().using(PRESETS[preset])
    estimate = Runner(orl).estimate(experiment).memory
    tracemalloc.start()
    Runner(orl).run(experiment)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak / 3 < estimate < peak * 3


@pytest.mark.parametrize("changes", [{"classifier": "bp"}, {"extractor": "nmf"}])
def test_a_long_loop_is_stopped_at_the_time_limit(orl, monkeypatch, changes):
    ticks = iter(np.arange(10_000.0))
    monkeypatch.setattr(resources, "clock", lambda: next(ticks))
    model = Experiment().changed(changes).build()
    with allowing(seconds=15), pytest.raises(OutOfTime):
        model.fit(orl.images[:100], orl.labels[:100])


@pytest.mark.parametrize(
    "changes",
    [
        {"extractor": "gabor", "extractor.stride": 1},
        {"extractor": "gabor-nmf", "extractor.stride": 1, "extractor.cell": 1},
        {"projection": "none", "classifier": "bp", "classifier.hidden": 500},
    ],
)
def test_a_large_array_is_refused_before_it_is_made(orl, changes):
    tracemalloc.start()
    with allowing(memory=100e6), pytest.raises(InputError, match="limit here is 100 MB"):
        Runner(orl).run(Experiment().changed(changes))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6


def test_a_job_keeps_the_reason_for_each_failure_and_runs_the_rest(orl):
    good, bad = Experiment(), Experiment().changed({"projection": "fld", "split.train": 1})
    runner = Runner(orl)
    job = Job([good, bad], lambda _: runner)
    assert job.estimate(lambda _: None).seconds > 0 and "two training" in job.outcomes[bad]
    assert list(job.steps()) == [True] and job.outcomes[good].accuracy == 0.885


def test_a_tuned_experiment_is_estimated_with_its_inner_fits(orl):
    tuned, runner = Experiment().tuned("classifier.k", [1, 3]), Runner(orl)
    seconds = Job([tuned], lambda _: runner).estimate(lambda _: None).seconds
    assert seconds > 3 * runner.estimate(Experiment()).seconds


def refusing(seconds):
    def check(estimate):
        if estimate.longest > seconds:
            raise InputError("Too slow.")

    return check


def test_every_slow_method_in_a_job_is_refused(orl, now, monkeypatch):
    def learn(self, X):
        now[0] += len(X) / 20 if self.metric == "cosine" else 0

    monkeypatch.setattr(KNN, "_learn", learn)
    monkeypatch.setattr(jobs, "SAMPLING", 0)
    base = Experiment().changed({"classifier": "bp-knn", "classifier.epochs": 10})
    quick = [base.changed({"classifier.k": k}) for k in range(1, 9)]
    slow = [
        base.changed({"classifier.metric": "cosine", "classifier.beta": b}) for b in (0, 0.5, 1)
    ]
    runner = Runner(orl)
    (job := Job([*quick, *slow], lambda _: runner)).estimate(refusing(5))
    assert job.unfinished == quick


def test_a_method_that_needs_more_faces_than_the_sample_is_not_refused(orl, monkeypatch):
    monkeypatch.setattr(KNN, "_learn", lambda self, X: X[50])
    assert Runner(orl).estimate(Experiment()).seconds > 0
