"""Every curve and rate, against `sklearn.metrics` on the scores that a user would download."""

import io
import tracemalloc
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import ndtr
from sklearn import metrics as reference

from dashboard.charts import verdicts
from dashboard.charts import verification as charts
from dashboard.export import scores
from dashboard.export import tables as files
from dashboard.views.sweep.sweeps import MEASURES
from dashboard.widgets.verification import SCORED_BY
from facecore import PRESETS, Experiment, run
from facecore.evaluation import tables, verification
from facecore.evaluation.metrics import Pairs
from tests.test_pages import visit

TESTS = {
    "one split": {},
    "repeats with strangers": {"split": "random", "split.repeats": 3, "people.strangers": 5},
    "leave one out": {"split": "leave-one-out", "people.count": 6, "projection.components": 2},
}


@pytest.fixture(scope="module", params=TESTS)
def result(request):
    return run(Experiment().changed(TESTS[request.param]))


def downloaded(result):
    """Whether each pair is genuine, and its likeness, for each split that is scored by itself."""
    table = pd.read_csv(io.BytesIO(scores.to_file({"A": result})))
    parts = (
        [part for _, part in table.groupby("Split", observed=True)]
        if len(result.rounds) > 1
        else [table]
    )
    return [(part["Genuine"], part["Likeness"]) for part in parts]


def fnmr_at(genuine, likeness, limits):
    fmr, accepted, _ = reference.roc_curve(genuine, likeness, drop_intermediate=False)
    return np.array([1 - accepted[fmr <= limit + 1e-12].max() for limit in limits])


def precision_at(genuine, likeness, recalls):
    precision, recall, _ = reference.precision_recall_curve(genuine, likeness)
    return np.array([precision[recall >= wanted - 1e-12][-1] for wanted in recalls])


def test_scores_has_every_test_face_against_every_enrolled_person(result):
    table, predictions = result.scores(), result.predictions()
    assert len(table) == len(predictions) * len(result.trials[0].people)
    assert (table["Genuine"] == (table["Person"] == table["Compared with"])).all()
    best = table.loc[
        table.groupby(["Split", "File"], observed=True, sort=False)["Likeness"].idxmax()
    ]
    assert best["Compared with"].tolist() == predictions["Predicted"].tolist()


def test_the_curves_agree_with_scikit_learn(result):
    splits = downloaded(result)
    roc, det = charts.roc({"": result}).data[0], charts.det({"": result}).data[0]
    missed = np.mean([fnmr_at(*split, np.array(roc.x) / 100) for split in splits], axis=0)
    assert roc.y == pytest.approx(100 * (1 - missed))
    assert ndtr([det.x, det.y]) == pytest.approx(np.array([roc.x / 100, missed]), abs=1e-8)
    curve = charts.precision_recall({"": result}).data[0]
    precision = np.mean([precision_at(*split, curve.x / 100) for split in splits], axis=0)
    assert curve.y == pytest.approx(100 * precision)


def test_the_figures_that_a_sweep_plots_agree_with_scikit_learn(result):
    for number, split in enumerate(downloaded(result)):
        found = [MEASURES[name].of_splits(result)[number] for name in ("fnmr-1", "fnmr-0.1")]
        assert found == pytest.approx(100 * fnmr_at(*split, [0.01, 0.001]))
        fmr, fnmr, _ = reference.det_curve(*split)
        crossing = np.interp(0, fnmr - fmr, fnmr)
        assert MEASURES["eer"].of_splits(result)[number] == pytest.approx(100 * crossing)


def test_a_sweep_says_why_votes_leave_the_equal_error_rate_flat():
    app = visit("sweep.x=classifier.k&sweep.x.values=1,3&sweep.y=eer", "sweep")
    assert SCORED_BY in [caption.value for caption in app.caption]


tied = st.lists(st.integers(0, 6).map(np.float32), min_size=1, max_size=30).map(np.array)


@given(tied, tied, st.integers(-1, 6))
def test_rates_agree_with_scikit_learn_where_scores_tie(genuine, impostor, threshold):
    pairs, likeness = Pairs(genuine, impostor), np.r_[genuine, impostor]
    truth, matches = np.arange(len(likeness)) < len(genuine), likeness > threshold
    (_, fmr), (fnmr, _) = reference.confusion_matrix(truth, matches, normalize="true")
    *expected, _ = reference.precision_recall_fscore_support(
        truth, matches, average="binary", zero_division=np.nan
    )
    found = verification.rates(pairs, np.array(threshold))
    assert found == pytest.approx((fmr, fnmr, *expected), nan_ok=True)
    shares = np.linspace(0.1, 1, 10).round(1)
    assert verification.fnmr_at(pairs, shares) == pytest.approx(fnmr_at(truth, likeness, shares))
    precision = precision_at(truth, likeness, shares)
    assert verification.precision_at(pairs, shares) == pytest.approx(precision)


def test_the_tables_by_person_agree_with_scikit_learn(result):
    known = result.predictions().query("not Stranger")
    matrix, people = tables.confusion(result).set_index("True person"), tables.per_person(result)
    named = known["Person"], known["Predicted"]
    assert (matrix == reference.confusion_matrix(*named, labels=matrix.index)).all(axis=None)
    expected = reference.precision_recall_fscore_support(
        *named, labels=people["Person"], zero_division=np.nan
    )
    found = people[["Precision (%)", "Recall (%)", "F1 (%)"]].to_numpy().T / 100
    assert found == pytest.approx(np.array(expected[:3]), nan_ok=True)


def test_the_worst_pairs_are_the_extremes_whatever_the_classifier():
    result = run(Experiment().changed({"classifier": "svm"}))
    table, records = result.scores(), result.records
    impostors = (
        table[~table["Genuine"]].groupby("File", observed=True)["Likeness"].max().nlargest(200)
    )
    assert records["impostor_likeness"][verification.worst_impostors(records)].tolist() == list(
        impostors
    )
    worst = records[verification.worst_genuine(records)[0]]
    assert worst["own_likeness"] == table["Likeness"][table["Genuine"]].min()
    assert (result.faces.person[records["impostor_match"]] != records["person"]).all()


def test_many_scores_are_zipped(monkeypatch):
    results = {"=A": run(Experiment())}
    plain = scores.to_file(results)
    monkeypatch.setattr(scores, "MOST_PLAIN", 100)
    assert scores.file_name(results) == "scores.zip" and b"\n'=A,1," in plain
    assert zipfile.ZipFile(io.BytesIO(scores.to_file(results))).read("scores.csv") == plain


def test_a_long_table_is_written_a_few_rows_at_a_time(monkeypatch, tmp_path):
    monkeypatch.setattr(files, "ROWS_AT_ONCE", 300)
    table, path = pd.DataFrame({"File": pd.Categorical(["x" * 999] * 4000)}), tmp_path / "scores"
    with path.open("wb") as file:
        tracemalloc.start()
        files.write_csv(file, [("A", table)])
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert path.read_bytes() == files.to_csv(table) and peak < path.stat().st_size


@pytest.mark.parametrize(
    ("changes", "sign"),
    [({"classifier": "bp"}, 1), ({"classifier": "svm"}, 1), ({"classifier": "mean"}, -1), ({}, 1)],
)
def test_a_mistakes_card_never_favours_the_right_person(changes, sign):
    def number(text):
        return next(
            float(w) for w in text.replace("−", "-").replace(",", "").split() if w[-1] < "A"
        )

    result = run(Experiment().changed(changes))
    assert len(result.mistakes) > 10
    for index in result.mistakes:
        _, (taken, right), note = verdicts.decision(result, index)
        lead = sign * (number(taken[2]) - number(right[2]))
        assert lead > 0 or (lead == 0 and "tie-break" in note)


def test_a_fusion_says_which_member_decided_each_face():
    result = run(Experiment().using(PRESETS["pca-bp-knn"]))
    members = result.predictions()["Decided by"]
    assert set(members) == {"the network", "k-NN"}
    for index, member in enumerate(members):
        card = verdicts.decision(result, index)
        assert f"Decided by {member}." in card.note
        assert ("votes" in card.beside[0][2]) == (member == "k-NN")
