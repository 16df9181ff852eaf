import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV

from dashboard.runtime import links
from facecore import PRESETS, Experiment, FaceSet, InputError, Runner, run
from facecore.evaluation.tuning import inner_folds
from facecore.presets import describe

PATH, VALUES = "projection.components", [1, 3, 8, 20]
TUNED = Experiment().tuned(PATH, VALUES)


@pytest.fixture(scope="module")
def small(orl):
    return FaceSet("", orl.images[:150, ::4, ::4], orl.labels[:150], orl.files[:150])


def test_it_chooses_as_a_grid_search_on_the_training_faces_does(small):
    experiment = TUNED.changed({"split": "random", "split.repeats": 3})
    result = run(experiment, small)
    for split, fold in enumerate(Runner(small).folds(experiment)):
        inner = [(f.train, f.test) for f in inner_folds(small, fold, 0)]
        assert sorted(np.concatenate([test for _, test in inner])) == fold.train.tolist()
        model, grid = PRESETS["eigenfaces"].build(), {"projection__components": VALUES}
        search = GridSearchCV(model, grid, cv=inner, refit=False).fit(small.images, small.labels)
        assert result.chosen[split] == search.best_params_["projection__components"]
        plain = run(result.experiment_in(split), small)
        assert result.accuracies[split] == plain.accuracies[split]


def test_the_test_faces_have_no_say(small):
    images = small.images.copy()
    images[small.number > 5] = 255 - images[small.number > 5]
    other = FaceSet("", images, small.labels, small.files)
    damaged = TUNED.changed({"corruption": "noise", "corruption.strength": 150})
    assert run(TUNED, other).chosen == run(damaged, small).chosen == run(TUNED, small).chosen


def test_on_shuffled_labels_it_stays_at_chance_and_the_best_point_does_not(orl):
    tuned, best, counts = [], [], range(1, 40, 3)
    for seed in range(20):
        labels = np.random.default_rng(seed).permutation(orl.labels[:100])
        runner = Runner(FaceSet("", orl.images[:100, ::8, ::8], labels, orl.files[:100]))
        experiment = Experiment().tuned(PATH, counts)
        tuned.append(runner.run(experiment).accuracy)
        best.append(max(runner.run(one).accuracy for one in experiment.candidates.values()))
    error = np.sqrt(0.1 * 0.9 / 1000)
    assert abs(np.mean(tuned) - 0.1) < 2.5 * error < np.mean(best) - 0.1


def test_a_tuned_method_goes_in_links_files_and_comparisons():
    assert links.from_query(links.to_query(TUNED)) == TUNED
    assert Experiment.model_validate_json(TUNED.model_dump_json()) == TUNED
    assert Experiment().using(links.unpack(links.pack(TUNED))) == TUNED
    assert describe(TUNED) == "Eigenfaces, components tuned"
    assert "tuning" not in Experiment().model_dump_json()


@pytest.mark.parametrize(
    ("changes", "stays"),
    [
        ({PATH: 4}, False),
        ({"projection.energy": 0.5}, False),
        ({"projection": "lda"}, False),
        ({"projection.drop": 1}, True),
        ({"classifier": "svm"}, True),
    ],
)
def test_setting_it_by_hand_ends_the_tuning(changes, stays):
    assert bool(TUNED.changed(changes).tuning.path) == stays


def test_a_kind_can_be_tuned_and_a_value_that_cannot_run_is_left_out(small):
    assert run(Experiment().tuned("projection", ["pca", "lda"]), small).chosen == ["lda"]
    result = run(
        Experiment().changed({"projection.energy": 0.3}).tuned("projection.drop", [20, 0]), small
    )
    assert result.chosen == [0] and "left out" in result.notes[0]


@pytest.mark.parametrize(
    ("path", "values", "message"),
    [
        ("split.train", [1, 2], "four stages"),
        (PATH, [], "values to try"),
        (PATH, [0, 1], "greater than"),
        ("classifier.hidden", [1, 2], "no setting"),
    ],
)
def test_what_cannot_be_tuned_is_refused(path, values, message):
    with pytest.raises(InputError, match=message):
        Experiment().tuned(path, values)


def test_one_training_image_leaves_nothing_to_tune_on(small):
    with pytest.raises(InputError, match="at least two"):
        run(TUNED.changed({"split.train": 1}), small)
