"""The five papers' rows, and how their verdicts are reached."""

import re
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from facecore import FaceSet, Runner, load_faces
from facecore.published import PAPERS, gabor_nmf
from facecore.published.rows import figure, first_is_best
from facecore.published.sets import could_be_yale, credit, is_yale
from facecore.published.verdicts import Sample, Verdict, above
from tests.conftest import ROOT


@pytest.mark.parametrize(
    ("paper", "verdict"),
    [
        (89.9, Verdict.EXCEEDED),
        (90, Verdict.REPRODUCED),
        (94, Verdict.REPRODUCED),
        (94.1, Verdict.NOT_REPRODUCED),
    ],
)
def test_a_verdict_follows_from_the_numbers(paper, verdict):
    assert figure("", paper, []).judge({"Ours": Sample(np.array([90.0, 94.0]))}).verdict is verdict


def test_a_gap_is_too_close_to_call_when_a_paired_t_test_says_so():
    rng, seen = np.random.default_rng(0), set()
    for _ in range(100):
        first, second = rng.normal(90, 1, (2, 10)) + rng.normal(0, 0.7, (2, 1))
        verdict = above(Sample(first, over_splits=True), Sample(second, over_splits=True))
        test = stats.ttest_rel(first, second)
        clear = Verdict.REPRODUCED if test.statistic > 0 else Verdict.NOT_REPRODUCED
        assert verdict is (clear if test.pvalue < 0.05 else Verdict.TOO_CLOSE)
        seen.add(verdict)
    assert len(seen) == 3


def test_a_claim_is_as_weak_as_its_weakest_part():
    def verdict(*means):
        return first_is_best({m: Sample(m + np.array([-1.0, 0, 1, 0])) for m in means})

    assert verdict(90, 80, 70) is Verdict.REPRODUCED
    assert verdict(90, 80, 89.9) is Verdict.TOO_CLOSE
    assert verdict(90, 99, 89.9) is Verdict.NOT_REPRODUCED


def test_only_yale_is_taken_for_yale(orl, data):
    files = np.array(sorted(f"yale/{path.name}" for path in (data / "yale").glob("subject*")))
    yale = FaceSet("yale", orl.images[:165], np.repeat(range(15), 11), files)
    other = replace(yale, files=np.array([f"class/{i}.png" for i in range(len(yale))]))
    assert is_yale(yale) and "Belhumeur" in credit("", yale)
    assert could_be_yale(other) and not is_yale(other) and "Belhumeur" not in credit("", other)


def numbers(text):
    return [float(number) for number in re.findall(r"\d+\.?\d*", text)]


@pytest.mark.parametrize("paper", PAPERS, ids=lambda paper: paper.short_title)
def test_published_rows_give_the_documented_figures(paper, orl, data):
    """A network's training differs between processors and BLAS builds, so it gets more room."""
    documented = (ROOT / "docs" / "results.md").read_text("utf-8").partition(paper.title)[2]
    runners = Runner(orl), Runner(load_faces(data / "yale_cropped", images_per_person=11))
    rows = paper.rows
    if paper is gabor_nmf.PAPER:  # its slow rows come twice; of those on ORL, one will do
        rows = [rows[0], *(row for row in rows if row.yale)]
    for row in rows:
        assert len(row.experiments) == sum(map(len, row.variants.values()))
        found = row.finding(runners[row.yale].run)
        line = documented.partition(f"| {row.title} | {row.paper} | ")[2].splitlines()[0]
        ours, verdict = line.removesuffix(" |").split(" | ")
        if "seeds" in ours or "deviation" in ours:
            assert numbers(found.ours) == pytest.approx(numbers(ours), abs=5), row.title
        elif " ms" not in ours:
            assert numbers(found.ours) == pytest.approx(numbers(ours), abs=0.4), row.title
            assert found.verdict.value == verdict or found.ours != ours, row.title
