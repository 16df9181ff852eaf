import numpy as np
import pytest
from scipy.io import loadmat

from facecore.data import load_faces
from facecore.errors import InputError, Question


@pytest.mark.parametrize(
    ("path", "options", "people", "each", "shape"),
    [
        ("orl", {}, 40, 10, (112, 92)),
        ("yale", {}, 15, 11, (112, 92)),
        ("yale_cropped", {"images_per_person": 11}, 15, 11, (100, 100)),
        ("layouts/flat_jpg.zip", {}, 40, 10, (112, 92)),
        ("layouts/nested_jpg.zip", {}, 40, 10, (112, 92)),
        ("layouts/opencv_csv.zip", {}, 40, 10, (112, 92)),
        ("layouts/train_test.zip", {}, 40, 10, (112, 92)),
        ("mat/ORL_skfeature.mat", {}, 40, 10, (32, 32)),
        ("mat/ORL_32x32_SGSSC.mat", {"variable": "Xn10"}, 40, 10, (32, 32)),
    ],
)
def test_people_and_counts(data, path, options, people, each, shape):
    faces = load_faces(data / path, **options)
    assert np.bincount(faces.person).tolist() == [each] * people
    assert faces.images.shape[1:] == shape and not faces.skipped
    assert faces.cropped == (path == "yale")
    assert (faces.is_test is not None) == ("train_test" in path)


def test_orl_by_name_is_laid_out_like_its_folder(data, orl):
    assert load_faces("orl") is orl
    assert load_faces(data / "orl").files.tolist() == orl.files.tolist()
    assert load_faces("orl", shape=(56, 46)).images.shape == (400, 56, 46)


def test_extended_yale_b(data):
    faces = load_faces(data / "CroppedYale.zip")
    assert (faces.images.shape, len(faces.people)) == ((2414, 192, 168), 38)
    reasons = " ".join(entry.reason for entry in faces.skipped)
    assert (reasons.count("ambient"), reasons.count("as bad")) == (38, 18)


@pytest.mark.parametrize("name", ["ORL", "Yale", "YaleB"])
def test_mat_files_agree_with_scipy(data, name):
    path = data / "mat" / f"{name}_32x32.mat"
    faces, reference = load_faces(path), loadmat(path)
    order = np.argsort(reference["gnd"].ravel(), kind="stable")
    assert np.array_equal(faces.images, reference["fea"][order].reshape(-1, 32, 32).swapaxes(1, 2))
    assert np.array_equal(faces.labels.astype(int), reference["gnd"][order, 0])


def test_questions_and_messages(data):
    for path, first in [("yale_cropped", 11), ("mat/ORL_32x32_SGSSC.mat", "X")]:
        with pytest.raises(Question) as asked:
            load_faces(data / path)
        assert asked.value.options[0] == first
    with pytest.raises(InputError, match=r"v7\.3.*'-v7'"):
        load_faces(data / "mat/ORL_32x32_RONMF.mat")
