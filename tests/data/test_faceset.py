import numpy as np
import pytest

from facecore import FaceSet, InputError


@pytest.mark.parametrize(
    "store", [lambda x: x, lambda x: x / np.float32(255), lambda x: np.stack([x / 255] * 3, -1)]
)
def test_arrays_as_scikit_learn_gives_them(orl, store):
    faces = FaceSet.from_arrays(store(orl.images[:30]), orl.person[:30] * 1.0)
    assert np.array_equal(faces.images, orl.images[:30])
    assert faces.people.tolist() == ["0", "1", "2"]
    assert faces.attributes.shape == (30, 0)


def test_faulty_arrays_are_named(orl):
    for images, labels, cause in [
        (orl.images.reshape(400, -1), orl.labels, "Reshape"),
        (orl.images, orl.labels[:5], "400 images"),
        ([orl.images[0], orl.images[0, :9]], [1, 2], "same size"),
        (orl.images[:2], [1, np.nan], "Image 2 has no label"),
    ]:
        with pytest.raises(InputError, match=cause):
            FaceSet.from_arrays(images, labels)


def test_attributes_change_the_key_and_not_the_digest(orl):
    a, b = (
        FaceSet.from_arrays(orl.images[:2], ["x", "y"], attributes={"day": days})
        for days in ([1, 2], [2, 1])
    )
    assert a.digest == b.digest and a.key != b.key


def test_a_set_prints_as_a_summary(orl):
    assert repr(orl) == "<FaceSet 'ORL': 400 faces of 40 people, 92 x 112 pixels>"
