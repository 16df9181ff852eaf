import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import roc_curve

from facecore import PRESETS, Experiment, InputError, Runner, run
from facecore.evaluation import comparison, metrics, statistics

close = np.testing.assert_allclose


def test_wilson_matches_scipy():
    close(
        statistics.wilson(177 / 200, 200), stats.binomtest(177, 200).proportion_ci(method="wilson")
    )


def test_mcnemar_is_an_exact_binomial_test():
    close(statistics.mcnemar(np.repeat([1, -1, 0], [11, 3, 50])), stats.binomtest(3, 14).pvalue)
    assert statistics.mcnemar(np.zeros(5, int)) == 1
    leads = np.array([5, 3, 3, -1, 2, 0, -2, 4])
    flipped = stats.permutation_test([leads], np.sum, permutation_type="samples")
    close(statistics.mcnemar(leads), flipped.pvalue)


@pytest.mark.parametrize("each", [5, 32])
def test_equally_good_methods_are_rarely_told_apart_when_errors_cluster(each):
    rng = np.random.default_rng(0)
    first, second = rng.binomial(each, rng.beta(0.9 * 2.33, 0.1 * 2.33, (2, 500, 40)))
    assert np.mean([statistics.mcnemar(leads) < 0.05 for leads in first - second]) < 0.065


def test_the_corrected_t_test_is_the_plain_one_made_stricter():
    gaps = np.array([0.02, 0.01, 0.035, -0.005, 0.02])
    close(statistics.corrected_t_test(gaps, 0), stats.ttest_1samp(gaps, 0).pvalue)
    t = stats.ttest_1samp(gaps, 0).statistic / np.sqrt(1 + 5 * 0.25)
    close(statistics.corrected_t_test(gaps, 0.25), 2 * stats.t.sf(t, 4))


def test_holm():
    close(statistics.holm(np.array([0.01, 0.04, 0.03, 0.005])), [0.03, 0.06, 0.06, 0.02])


@given(st.lists(st.integers(-5, 5), min_size=1, max_size=60), st.floats(0, 1))
def test_a_threshold_never_lets_more_through_than_asked(scores, rate):
    impostors = np.array(scores, float)
    threshold = metrics.threshold_at(impostors, rate)
    assert (impostors > threshold).mean() <= rate + 1e-9
    assert threshold == -np.inf or (impostors >= threshold).mean() > rate


def test_verification_counts_every_face_against_every_person(orl):
    train = orl.number <= 5
    model = PRESETS["eigenfaces"].build().fit(orl.images[train], orl.labels[train])
    likeness = model.outputs(orl.images[~train]).likeness.ravel()
    genuine = (orl.labels[~train, None] == model.classes_).ravel()
    false, true, _ = roc_curve(genuine, likeness, drop_intermediate=False)

    result = run(Experiment())
    assert round(100 * result.equal_error_rate, 1) == 6.4
    close(result.equal_error_rate, false[np.abs(1 - true - false).argmin()], atol=0.002)
    close(result.roc, [true[false <= rate + 1e-9].max() for rate in metrics.FALSE_ACCEPT_RATES])


@pytest.mark.parametrize("strangers", [0, 1, 10])
def test_open_set_figures(strangers):
    """Each person's faces meet a threshold that was set without them."""
    result = run(Experiment().changed({"people.strangers": strangers}))
    records, expected = result.records, []
    for record in records:
        others = records[records["person"] != record["person"]]
        outsiders = others["likeness"][others["stranger"]]
        scores = sorted(outsiders if len(outsiders) else others["rival_likeness"], reverse=True)
        expected.append(record["likeness"] > scores[int(0.05 * len(scores))])
    assert result.accepted(0.05).tolist() == expected
    counts = result.counts(0.05)
    assert counts.falsely_accepted == records["stranger"][expected].sum()
    assert counts.right + counts.wrong + counts.rejected == result.tested
    assert result.open_set_curve[-1] == pytest.approx(result.accuracy) == result.cmc[0]


def test_false_accepts_are_measured_and_not_the_rate_said_back():
    changes = {"people.strangers": 10, "split": "random", "split.repeats": 10}
    counts = run(Experiment().changed(changes)).counts(0.01)
    assert (
        15 < counts.falsely_accepted < 60 and counts.falsely_accepted + counts.turned_away == 1000
    )


@pytest.mark.parametrize(("people", "each"), [(15, 6), (40, 5), (38, 58)])
@pytest.mark.parametrize("accuracy", [0.7, 0.9, 0.98])
@pytest.mark.parametrize("correlation", [0.001, 0.2, 0.5])
def test_the_interval_covers_the_truth_when_errors_cluster(people, each, accuracy, correlation):
    rng, size, intervals = np.random.default_rng(0), 1 / correlation - 1, []
    for _ in range(300):
        own = rng.beta(accuracy * size, (1 - accuracy) * size, (people, 1))
        right = (rng.random((people, each)) < own).ravel()
        intervals.append(statistics.clustered_interval(right, np.arange(people).repeat(each)))
    low, high = np.transpose(intervals)
    assert np.mean((low <= accuracy) & (accuracy <= high)) >= 0.91
    one_each = statistics.wilson(accuracy, people)  # as if a person's faces were all one
    assert np.mean(high - low) < 0.9 * np.ptp(one_each)


def test_a_results_interval_is_wider_than_for_independent_faces():
    low, high = run(Experiment()).interval
    assert high - low > 1.2 * np.ptp(statistics.wilson(0.885, 200))


@pytest.mark.parametrize(("split", "test"), [("first", "McNemar"), ("k-fold", "resampled")])
def test_a_comparison(orl, split, test):
    runner, base = Runner(orl), Experiment().changed({"split": split})
    results = {
        "weak": runner.run(base.changed({"projection.energy": 0.3})),
        "strong": runner.run(base.using(PRESETS["lbph"])),
        "same": runner.run(base.using(PRESETS["lbph"])),
    }
    tie, real, _ = comparison.differences(results)
    assert "equally accurate" in tie.sentence and not tie.is_real
    assert real.is_real and test in real.test and (real.better, real.worse) == ("strong", "weak")
    gained = len(comparison.only_right(results["strong"], results["weak"]))
    assert gained + len(comparison.missed_by_all(results)) == results["weak"].errors
    with pytest.raises(InputError, match="same splits"):
        comparison.paired_test(results["weak"], runner.run(base.changed({"split": "odd-even"})))


@pytest.mark.parametrize("repeats", [2, 3])
def test_a_few_repeats_leave_no_more_doubt_than_one(repeats):
    base = Experiment().changed({"split": "random", "split.repeats": repeats})
    results = {"all": run(base), "three": run(base.changed({"projection.components": 3}))}
    assert comparison.differences(results)[0].p < 0.001 and np.ptp(results["all"].interval) < 0.12


@pytest.mark.parametrize("rate", [-1, 1, 5])
def test_a_rate_that_is_no_share_is_refused(rate):
    with pytest.raises(InputError, match=r"0\.05"):
        run(Experiment()).counts(rate)
