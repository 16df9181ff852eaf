"""The five papers' rows, and how their verdicts are reached."""

import numpy as np
import pytest

from facecore import Runner, load_faces
from facecore.published import PAPERS
from facecore.published.rows import Sample, Verdict, figure


@pytest.fixture(scope="module")
def runner(orl):
    return Runner(orl)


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
    assert (
        figure("", paper, []).judge({"Ours": Sample(np.array([90.0, 94.0]), [])}).verdict is verdict
    )


@pytest.mark.parametrize("paper", PAPERS[:4], ids=lambda paper: paper.title)
def test_published_rows_run(paper, runner, data):
    yale = Runner(load_faces(data / "yale_cropped", images_per_person=11))
    findings = [row.finding((yale if row.yale else runner).run) for row in paper.rows]
    assert all(finding.ours for finding in findings)
    assert Verdict.REPRODUCED in [finding.verdict for finding in findings]
