import cv2
import numpy as np
import pytest

from facecore import PRESETS, InputError, load_faces
from facecore.data import crop_face
from facecore.evaluation.cache import Cache
from facecore.identification.background import orl_crops, orl_person
from facecore.identification.calibration import HEAD, Strangers, dressed, evened, exceeded_by
from facecore.identification.matcher import Matcher, needs

DEFAULT = PRESETS["gabor-lda"]
PERSON, PHOTO = np.divmod(np.arange(400), 10)
STARTING = (PERSON < 36) & (PHOTO < 5)
SHARED = Cache(10**8)


def matcher(crops, names, recipe=DEFAULT):
    return Matcher(recipe, crops, np.asarray(names), Cache(10**8), SHARED)


def answers(fitted, crops, rate=0.01):
    """Each crop's first person, and whether it is given that name."""
    outputs = fitted.outputs(crops)
    top = outputs.scores.argmax(axis=1)
    return fitted.people[top], outputs.likeness[np.arange(len(top)), top] > fitted.threshold(rate)


def upside_down(count):
    """Crops that are not of ORL photos, and need no other data."""
    return orl_crops()[:count, ::-1]


@pytest.fixture(scope="module")
def placed(orl):
    """Each ORL person's last photo, scaled and tilted in a larger picture, then cropped."""
    rng, crops = np.random.default_rng(0), []
    for image in orl.images[9::10]:
        matrix = cv2.getRotationMatrix2D((46, 56), rng.uniform(-12, 12), rng.uniform(0.8, 2))
        matrix[:, 2] += 110, 70
        crops.append(crop_face(cv2.warpAffine(image, matrix, (320, 260), borderValue=120)))
    return np.stack(crops)


@pytest.fixture(scope="module")
def yale(data):
    faces = load_faces(data / "yale")
    return faces.images[faces.distinct], faces.person[faces.distinct]


def test_the_stored_poses_agree_with_the_detector(orl):
    assert orl_crops().shape == (400, 112, 92) and orl_crops().dtype == np.uint8
    for image, crop in zip(orl.images[::33], orl_crops()[::33]):
        difference = np.abs(crop_face(image).astype(int) - crop).mean()
        assert difference < 2, "run facecore.identification.background.save_poses()"


def test_orl_photos_are_known_again_and_no_others(placed, yale):
    assert np.array_equal(orl_person(placed), np.arange(40))
    assert (orl_person(yale[0]) == -1).all()


def test_evening_removes_a_side_light():
    face, other = orl_crops()[[0, 10]]
    lit = (face * np.linspace(0.3, 1, 92)).astype(np.uint8)
    alike = np.corrcoef([evened(crop).ravel() for crop in (face, lit, other)])[0]
    assert alike[1] > 0.95 and alike[2] < 0.4
    assert (evened(np.zeros_like(face)) == 128).all()


def test_a_dressed_face_keeps_its_features_and_takes_the_wall():
    face, model = orl_crops()[0], orl_crops()[200] // 2
    made, head = dressed(face, model), HEAD > 0.99
    assert np.corrcoef(made[head], face[head])[0, 1] > 0.9
    assert made.max() <= model.max()
    assert np.abs(made.astype(int) - model)[HEAD < 0.01].max() <= 1


def test_a_dressed_face_takes_the_padding_of_a_tight_crop():
    model = np.pad(orl_crops()[200][35:], ((35, 0), (0, 0)), mode="edge")
    assert np.array_equal(dressed(orl_crops()[0], model)[:35], model[:35])


def test_a_dressed_face_takes_the_focus():
    face, model = orl_crops()[[0, 200]]
    sharp, soft = (dressed(face, m) for m in (model, cv2.GaussianBlur(model, (0, 0), 2)))
    detail = [
        np.abs(cv2.Laplacian(crop, cv2.CV_32F))[24:-16, 18:-18].mean() for crop in (sharp, soft)
    ]
    assert detail[1] < detail[0] / 2


@pytest.mark.parametrize("rate", [0.001, 0.01, 0.1, 0.5])
def test_the_tail_is_exact_for_exponential_values(rate):
    values = np.random.default_rng(0).exponential(size=20_000)
    assert exceeded_by(values, rate) == pytest.approx(-np.log(rate), rel=0.05)


def test_real_strangers_raise_the_threshold_but_a_few_only_so_far():
    made = np.random.default_rng(0).normal(size=200)
    groups = [-9], [], [0, 0, 99], [9, 9, 9]
    low, alone, few, all_ = (Strangers(made, np.array(real)).threshold(0.01) for real in groups)
    assert low == alone < few < 5 and all_ == 9


def test_the_starting_gallery_knows_its_people_in_larger_pictures(placed):
    fitted = matcher(orl_crops()[STARTING], PERSON[STARTING])
    first, named = answers(fitted, placed)
    assert (first[:36] == np.arange(36)).mean() > 0.97
    assert named[:36].mean() > 0.8 and not named[36:].any()


def test_an_enrolled_orl_person_does_not_compete_with_the_background(placed):
    assert answers(matcher(placed[1:2], ["Ada"]), orl_crops()[10:20])[1].mean() >= 0.8


def test_the_threshold_holds_for_another_camera(yale):
    """Too few draws to measure the rates: the bounds catch a calibration that has broken."""
    (crops, person), rng = yale, np.random.default_rng(0)
    right, wrong = [], []
    for people, beside_orl in [(1, False), (2, False), (8, False), (2, True)] * 2:
        extra = STARTING & beside_orl
        chosen = rng.permutation(15)[:people]
        own = np.concatenate([rng.permutation(np.flatnonzero(person == p))[:3] for p in chosen])
        gallery = np.concatenate([crops[own], orl_crops()[extra]])
        fitted = matcher(gallery, np.r_[person[own], 100 + PERSON[extra]])
        rest = np.setdiff1d(np.arange(len(crops)), own)
        first, named = answers(fitted, crops[rest])
        known = np.isin(person[rest], chosen)
        right.extend((named & (first == person[rest]))[known])
        wrong.extend(named[~known])
    assert np.mean(right) >= 0.8 and np.mean(wrong) <= 0.04


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_works_from_one_photo(preset):
    recipe = PRESETS[preset]
    if recipe.build().extractor.learns:
        recipe = recipe.changed({"preprocessing.width": 16, "preprocessing.height": 20})
    crops = upside_down(1)
    fitted = matcher(crops, ["s1"], recipe)
    assert fitted.people.tolist() == ["s1"]
    assert answers(fitted, np.stack([crops[0], orl_crops()[55]]))[1].tolist() == [True, False]
    thresholds = [fitted.threshold(rate) for rate in np.geomspace(0.001, 0.5, 30)]
    assert np.isfinite(thresholds).all() and (np.diff(thresholds) <= 0).all()


def test_names_are_any_text_and_nearest_indexes_the_crops():
    crops, names = upside_down(40)[[0, 10, 1, 20]], ["s2", "0", "s2", "Zoë / 李"]
    fitted = matcher(crops, names)
    outputs = fitted.outputs(crops)
    top = outputs.scores.argmax(axis=1)
    assert fitted.people[top].tolist() == names
    assert outputs.nearest[np.arange(4), top].tolist() == [0, 1, 2, 3]
    again = Matcher(DEFAULT, crops, np.array(names), Cache(1), Cache(1))
    assert again.threshold(0.01) == pytest.approx(fitted.threshold(0.01), abs=1e-4)


def test_all_of_orl_can_be_enrolled():
    fitted = matcher(orl_crops()[PHOTO < 2], PERSON[PHOTO < 2], PRESETS["eigenfaces"])
    assert len(fitted.people) == 40 and np.isfinite(fitted.threshold(0.01))


@pytest.mark.parametrize(("shape", "names"), [((0, 112, 92), 0), ((2, 112, 92), 1), ((1, 9, 9), 1)])
def test_bad_galleries_are_refused(shape, names):
    with pytest.raises(InputError):
        matcher(np.zeros(shape, np.uint8), ["a"] * names)


def test_needs_grow_with_the_gallery():
    small, large = needs(DEFAULT, 6, 2), needs(DEFAULT, 4000, 400)
    assert 0 < small.seconds < 3 < large.seconds
    assert 0 < small.memory < 150e6 < large.memory
