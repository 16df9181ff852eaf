from concurrent.futures import ThreadPoolExecutor
from functools import partial

import cv2
import numpy as np
import pytest

from facecore import detection
from facecore.data import crop_face, find_faces, load_faces, read_image
from facecore.errors import InputError
from facecore.identification.background import POSES
from tests.data.helpers import encoded


def placed(face, scale=1.5, tilt=0, centre=(300, 220)):
    matrix = cv2.getRotationMatrix2D((46, 56), -tilt, scale)
    matrix[:, 2] += np.subtract(centre, (46, 56))
    return cv2.warpAffine(face, matrix, (640, 480), borderValue=110)


def likeness(a, b):
    return np.corrcoef(a.ravel(), b.ravel())[0, 1]


def test_tight_crops_show_one_face_each(orl):
    for image in orl.images[::10]:
        (face,) = find_faces(image)
        x, y, width, height = face.box
        assert (face.crop.shape, face.crop.dtype) == ((112, 92), np.uint8)
        assert 0 <= x < x + width <= 92 and 0 <= y < y + height <= 112


@pytest.mark.parametrize(("scale", "tilt"), [(0.6, 0), (1, 12), (2, -20), (3, 20)])
def test_the_crop_is_the_same_at_any_scale_and_tilt(orl, scale, tilt):
    scores = []
    for image in orl.images[::50]:
        (upright,), (moved,) = find_faces(image), find_faces(placed(image, scale, tilt))
        assert moved.angle - upright.angle == pytest.approx(tilt, abs=5)
        scores.append(likeness(moved.crop, upright.crop))
    assert np.mean(scores) > 0.9


def test_faces_come_largest_first_with_their_places(orl):
    small, large = placed(orl.images[0], 1, 0, (120, 120)), placed(orl.images[20], 2, 0, (450, 300))
    faces = find_faces(np.dstack([np.hstack([small[:, :300], large[:, 300:]])] * 3))
    centres = [(x + w / 2, y + h / 2) for x, y, w, h in (face.box for face in faces)]
    assert np.allclose(centres, [(450, 310), (120, 125)], atol=15)


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (300, 400), (480, 640, 3)])
def test_noise_and_blanks_show_no_face(shape):
    noise = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    assert find_faces(noise) == find_faces(np.zeros(shape, np.uint8)) == []
    assert crop_face(noise).shape == (112, 92)


def test_the_portraits_show_no_face(data):
    for file in sorted(data.glob("formats/exif/*.jpg"))[::4]:
        assert find_faces(read_image(file, 1000)) == []


def test_without_a_detection_the_framing_is_alike(orl, monkeypatch):
    found = np.mean([crop_face(image) for image in orl.images[::20]], axis=0)
    monkeypatch.setattr("facecore.detection.largest_face", lambda image: None)
    assert likeness(found, np.mean([crop_face(i) for i in orl.images[::20]], axis=0)) > 0.85


def test_threads_agree(orl):
    photos = [placed(image, 1 + i / 4) for i, image in enumerate(orl.images[::50])]
    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(list(pool.map(crop_face, photos)), list(map(crop_face, photos)))


@pytest.mark.parametrize("photo", [np.zeros((9, 9)), np.zeros((0, 9), np.uint8), b"jpeg"])
def test_other_arrays_are_refused(photo):
    with pytest.raises(InputError, match="uint8"):
        find_faces(photo)


def test_a_set_of_photos_is_cropped_unless_told_not_to(orl):
    files = {orl.files[i]: encoded(placed(orl.images[i])) for i in (0, 1, 10, 11)}
    files["s2/wall.png"] = encoded(np.zeros((480, 640), np.uint8))
    faces, whole = load_faces(files), load_faces(files, crop=False)
    assert faces.cropped and np.array_equal(faces.images[0], crop_face(placed(orl.images[0])))
    assert faces.skipped == (("s2/wall.png", "No face was found in it."),)
    assert not whole.cropped and whole.images.shape == (5, 144, 192)


def test_tight_crops_are_cropped_only_on_request(orl):
    files = {orl.files[i]: encoded(orl.images[i]) for i in (0, 1, 10, 11)}
    assert np.array_equal(load_faces(files).images[0], orl.images[0])
    assert np.array_equal(load_faces(files, crop=True).images[0], crop_face(orl.images[0]))


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_photo_on_its_side_gives_the_upright_face(orl, turns):
    photo = placed(orl.images[100], 2)
    (upright,), (turned,) = find_faces(photo), find_faces(np.rot90(photo, turns))
    assert likeness(turned.crop, upright.crop) > 0.9
    assert (turned.angle - upright.angle + 5) % 360 == pytest.approx(365 - 90 * turns, abs=4)


def test_the_small_faces_of_a_class_are_found(orl):
    photo = np.full((700, 2000), 110, np.uint8)
    for seat, image in enumerate(orl.images[:240:10]):
        row, column = divmod(seat, 12)
        small = cv2.resize(image, (46, 56), interpolation=cv2.INTER_AREA)
        photo[200 + 200 * row :, 100 + 150 * column :][:56, :46] = small
    assert len(find_faces(photo)) == 24


def test_the_cascade_loads_from_any_path(orl, tmp_path, monkeypatch):
    copy = tmp_path / "Zoë 李.xml"
    copy.write_bytes(detection.CASCADE.read_bytes())
    monkeypatch.setattr(detection, "CASCADE", copy)
    monkeypatch.setattr(cv2, "CascadeClassifier", partial(without_a_path, cv2.CascadeClassifier))
    with ThreadPoolExecutor(1) as new_thread:
        assert new_thread.submit(find_faces, orl.images[0]).result()


def without_a_path(make, *path):
    assert not path, "On Windows, OpenCV cannot open a path that is not ASCII."
    return make()


def test_a_sets_faces_stay_where_the_first_release_found_them(orl):
    """Saved experiments know their sets by the pixels. The poses are from that release."""
    for image, pose in zip(orl.images[::57], np.load(POSES)[::57]):
        assert detection.largest_pose(image) == pytest.approx(pose, abs=1e-9)


def test_a_face_is_found_in_a_dark_photo(orl):
    (face,) = find_faces(placed(orl.images[372]) // 6)
    assert face.crop.max() < 50
