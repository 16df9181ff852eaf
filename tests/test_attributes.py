import numpy as np
import pytest

from dashboard.runtime import links
from facecore import PRESETS, Experiment, FaceSet, InputError, Runner, load_faces, run
from facecore.evaluation.breakdown import by_attribute
from facecore.evaluation.cache import Cache


def with_days(orl, days):
    attributes = {"day": np.resize(days, 100), "Person": orl.number[:100]}
    return FaceSet.from_arrays(orl.images[:100], orl.labels[:100], attributes=attributes)


def by_day(**settings):
    changes = {f"split.{name}": value for name, value in settings.items()}
    return Experiment().changed({"split": "attribute"} | changes)


def test_some_values_train_and_others_test(orl):
    faces = with_days(orl, ["1", "2", "10", "a,b", "2"])
    days = faces.attributes["day"].to_numpy()
    (fold,) = Runner(faces).folds(by_day())
    assert set(days[fold.train]) == {"1"} and set(days[fold.test]) == {"2", "10", "a,b"}
    experiment = by_day(attribute="day", train_values=[2, "a,b"], test_values=[10])
    (fold,) = Runner(faces).folds(experiment)
    assert set(days[fold.train]) == {"2", "a,b"} and set(days[fold.test]) == {"10"}
    assert links.from_query(links.to_query(experiment)) == experiment


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"attribute": "light"}, "no attribute “light”"),
        ({"train_values": [3]}, "No face has the day “3”"),
        ({"train_values": [1], "test_values": [1, 2]}, "both trained and tested"),
        ({"train_values": [1, 2]}, "Leave one"),
    ],
)
def test_a_split_that_cannot_be_made_is_refused(orl, settings, cause):
    with pytest.raises(InputError, match=cause):
        run(by_day(**settings), with_days(orl, [1, 2]))


def test_the_same_faces_with_other_attributes_share_no_result(orl):
    caches = Cache(10**8), Cache(10**8)
    first, second = (Runner(with_days(orl, days), *caches) for days in ([1, 2], [2, 1]))
    tested = [set(runner.run(by_day()).records["face"]) for runner in (first, second)]
    assert first.faces.digest == second.faces.digest and not tested[0] & tested[1]


def test_accuracy_by_attribute_agrees_with_the_predictions(orl):
    result = run(Experiment().changed({"split.train": 1}), with_days(orl, [-5, 10, 2, "", 2]))
    table, predictions = by_attribute(result, "day"), result.predictions()
    assert table["Value"].tolist() == ["-5", "2", "10", "not given"]
    assert table["Right"].sum() == result.tested - result.errors < result.tested
    assert table["Accuracy (%)"][1] == pytest.approx(
        100 * predictions["Correct"][predictions["day"] == "2"].mean()
    )
    assert predictions["Person"][0] == "s1" and predictions["Person (attribute)"][0] == "2"


def test_yale_b_trained_in_frontal_light(data):
    faces = load_faces(data / "CroppedYale.zip")
    sizes = faces.attributes["subset"].value_counts().sort_index()
    assert sizes.tolist() == [263, 456, 380, 601, 714]
    result = run(
        by_day(attribute="subset", train_values=[1]).using(PRESETS["tan-triggs-gabor"]), faces
    )
    assert result.tested == 2151 and result.accuracy >= 0.985
