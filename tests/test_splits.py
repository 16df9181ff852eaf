import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facecore import Experiment, FaceSet, InputError, Runner, load_faces, run
from facecore.parts import SECTIONS
from facecore.splits import AllImages, FirstN


def made_up(counts, pool=10_000, seed=0, **more):
    """People with these numbers of images, drawn from a pool that may be small enough to repeat."""
    rng = np.random.default_rng(seed)
    labels = np.repeat([f"p{i}" for i in range(len(counts))], counts)
    images = np.stack(
        [
            np.random.default_rng(s).integers(256, size=(8, 8), dtype="u1")
            for s in rng.integers(pool, size=len(labels))
        ]
    )
    return FaceSet("made up", images, labels, np.arange(len(labels)).astype(str), **more)


def folds(faces, **changes):
    paths = {name.replace("__", "."): value for name, value in changes.items()}
    return Runner(faces).folds(Experiment().changed(paths))


@given(
    counts=st.lists(st.integers(1, 9), min_size=2, max_size=7),
    kind=st.sampled_from(
        [split.kind for split in SECTIONS["split"] if not split.tests_training_images]
    ),
    strangers=st.integers(0, 2),
    pool=st.sampled_from([12, 10_000]),
    seed=st.integers(0, 99),
)
def test_no_picture_stands_on_both_sides(counts, kind, strangers, pool, seed):
    is_test = np.random.default_rng(seed).random(sum(counts)) < 0.5
    faces = made_up(counts, pool, seed, is_test=is_test)
    experiment = Experiment(seed=seed).changed({"split": kind, "people.strangers": strangers})
    try:
        result = run(experiment, faces)
    except InputError:
        return
    assert 0 <= result.interval[0] <= result.accuracy <= result.interval[1] <= 1
    assert 0 <= result.equal_error_rate <= 1 and result.cmc[-1] == 1
    for fold in Runner(faces).folds(experiment):
        assert not {i.tobytes() for i in faces.images[fold.train]} & {
            i.tobytes() for i in faces.images[fold.test]
        }


def test_yales_identical_pairs_never_straddle_a_split(data):
    faces = load_faces(data / "yale", crop=False)
    assert (~faces.distinct).sum() == 9
    for fold in folds(faces, split="random", split__repeats=10):
        assert not set(faces.original[fold.train]) & set(faces.original[fold.test])


def test_copies_are_kept_only_on_request_and_that_is_optimistic():
    faces = made_up([6, 6], pool=9)
    (strict,) = folds(faces, split="odd-even")
    (lenient,) = folds(faces, split="odd-even", split__keep_copies=True)
    assert len(strict.pool) <= 9 and len(lenient.train) == len(lenient.test) == 6
    assert not set(lenient.train) & set(lenient.test)
    assert FirstN(keep_copies=True).optimistic and AllImages().optimistic
    assert not FirstN().optimistic


def test_fixed_splits(orl):
    assert set(orl.number[folds(orl, split__train=6)[0].test]) == {7, 8, 9, 10}
    assert set(orl.number[folds(orl, split="odd-even")[0].train]) == {1, 3, 5, 7, 9}
    (everything,) = folds(orl, split="all")
    assert (len(everything.train), len(everything.test)) == (200, 400)


@pytest.mark.parametrize(("kind", "count"), [("k-fold", 5), ("leave-one-out", 400)])
def test_cross_validation_tests_each_face_once(orl, kind, count):
    tests = [fold.test for fold in folds(orl, split=kind)]
    assert len(tests) == count and sorted(np.concatenate(tests)) == list(range(400))
    assert all(np.ptp(np.unique(orl.person[test], return_counts=True)[1]) == 0 for test in tests)


def test_random_splits_follow_the_seed(orl):
    def keys(seed, repeats):
        return [fold.key for fold in folds(orl, split="random", split__repeats=repeats, seed=seed)]

    assert keys(1, 3) == keys(1, 5)[:3]
    assert len({*keys(1, 5), *keys(2, 5)}) == 10


@pytest.mark.parametrize("count", [32, None])
def test_strangers_are_the_other_people(orl, count):
    (fold,) = folds(orl, people__count=count, people__strangers=8)
    assert set(orl.person[fold.train]) == set(range(32))
    assert (orl.person[fold.test] >= 32).sum() == 80


def test_people_with_too_few_images_are_named():
    result = run(Experiment(), made_up([8, 3, 8, 5]))
    assert any("p1, p3" in note for note in result.notes)
    assert len(result.trials[0].people) == 4


def test_people_only_in_the_test_folder_are_strangers():
    faces = made_up([2, 2, 2], is_test=np.array([0, 1, 0, 1, 1, 1], bool))
    records = run(Experiment().changed({"split": "folders"}), faces).records
    assert records["stranger"].tolist() == [False, False, True, True]
