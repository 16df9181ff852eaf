"""Which methods can be told apart, and the words for it."""

from itertools import combinations

import pytest

from facecore import Experiment, Runner
from facecore.evaluation import comparison
from facecore.evaluation.comparison import Difference


@pytest.mark.parametrize("split", ["first", "k-fold"])
def test_two_methods_share_a_tie_exactly_when_they_do_not_differ(orl, split):
    runner, base = Runner(orl), Experiment().changed({"split": split, "projection.keep": "count"})
    counts = (1, 2, 3, 4, 6, 9, 20, 60)
    results = {str(n): runner.run(base.changed({"projection.components": n})) for n in counts}
    groups = [set(group) for group in comparison.ties(results)]
    found = comparison.differences(results)
    assert {d.is_real for d in found} == {True, False}
    for d in found:
        assert d.is_real != any({d.better, d.worse} <= group for group in groups)
    assert not any(a <= b or b <= a for a, b in combinations(groups, 2))


def test_a_smaller_gap_that_counts_where_a_larger_does_not_is_explained():
    steady = Difference("A", "B", 0.02, "", 0.002, 0.001, 0.002, True)
    noisy = Difference("A", "C", 0.05, "", 0.04, 0.3, 0.3, False)
    reason = comparison.why_a_smaller_gap_counts([steady, noisy])
    assert "A over B (2.0 points, standard error 0.2) is significant" in reason
    assert not comparison.why_a_smaller_gap_counts([steady, noisy._replace(gap=0.01)])
