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
    first, second = np.repeat([[1, 0, 1], [0, 1, 1]], [11, 3, 50], axis=1).astype(bool)
    close(statistics.mcnemar(first, second), stats.binomtest(3, 14).pvalue)
    assert statistics.mcnemar(first, first) == 1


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


def test_open_set_figures():
    result = run(Experiment().changed({"people.strangers": 10}))
    records, counts = result.records, result.counts(0.05)
    assert counts.falsely_accepted == 5 and counts.turned_away == 95
    assert counts.right + counts.wrong + counts.rejected == result.tested == 150
    genuine, impostor = metrics.genuine(records), metrics.impostor(records)
    false, true, _ = roc_curve(
        [1] * 150 + [0] * 100, np.r_[genuine, impostor], drop_intermediate=False
    )
    close(result.equal_error_rate, false[np.abs(1 - true - false).argmin()], atol=0.01)
    close(result.roc[metrics.FALSE_ACCEPT_RATES == 0.1], true[false <= 0.1].max())
    assert result.cmc[0] == result.accuracy and (np.diff(result.cmc) >= 0).all()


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
