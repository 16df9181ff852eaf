import io

import pytest
from PIL import Image

from facecore import InputError, Question, load_faces, read_image
from tests.data.helpers import encoded, tiles


@pytest.mark.parametrize(
    ("stems", "answer", "count"),
    [
        (["Li Wei", "Li Na", "Wang Fang", "Wang Lei"], "the whole name", 4),
        (
            [f"{a}_{b}_{n}" for a in ("li", "wang") for b in ("wei", "na") for n in "12"],
            "the whole name",
            4,
        ),
        ([f"0{n}_{name}" for n in "123" for name in ("ada", "bob")], "the last word", 2),
        (["ada_beach", "ada_park", "bob_beach", "bob_home"], "the first word", 2),
    ],
)
def test_names_that_group_in_two_ways_are_asked_about(stems, answer, count):
    files = tiles([f"{stem}.jpg" for stem in stems])
    with pytest.raises(Question) as asked:
        load_faces(files)
    assert answer in asked.value.options
    assert len(load_faces(files, label_variable=answer).people) == count


def test_a_lower_pixel_limit_spares_a_jpeg_that_is_reduced():
    files = {kind: io.BytesIO() for kind in ("PNG", "JPEG")}
    for kind, file in files.items():
        Image.new("RGB", (2000, 1000)).save(file, kind)
    assert read_image(files["JPEG"].getvalue(), 500, 10**6).shape == (250, 500, 3)
    with pytest.raises(InputError, match="megapixels"):
        read_image(files["PNG"].getvalue(), 500, 10**6)


@pytest.mark.parametrize("shots", [("1", "2", "3"), ("happy", "sad", "wink")])
def test_a_picture_named_unlike_the_rest_is_not_taken_for_a_person(orl, shots):
    files = tiles(["logo.png"])
    for person, name in enumerate(["ada", "bob", "cy"]):
        for place, shot in enumerate(shots):
            files[f"{name}_{shot}.png"] = encoded(orl.images[10 * person + place])
    with pytest.raises(Question) as asked:
        load_faces(files)
    without, with_it = (load_faces(files, label_variable=one) for one in asked.value.options[:2])
    assert without.people.tolist() == ["ada", "bob", "cy"]
    assert [entry.file for entry in without.skipped] == ["logo.png"]
    assert with_it.people.tolist() == ["ada", "bob", "cy", "logo"]


def test_trn_and_tst_are_a_split_and_not_two_people():
    files = tiles([f"{'trn' if n % 3 else 'tst'}/{n}.png" for n in range(1, 10)])
    with pytest.raises(Question):
        load_faces(files)
    faces = load_faces(files, images_per_person=3)
    assert faces.labels.tolist() == list("111222333")
    assert faces.is_test.tolist() == [False, False, True] * 3


def test_a_count_that_starts_again_in_the_test_folder_is_not_the_person(orl):
    def files(**sides):
        return {
            f"{side}/{number}.png": encoded(orl.images[face])
            for side, faces in sides.items()
            for number, face in enumerate(faces, 1)
        }

    with pytest.raises(Question):
        load_faces(files(train=[0, 1, 10, 11, 20, 21], test=[2, 12, 22]))
    one_each = load_faces(files(train=range(0, 120, 10), test=range(1, 100, 10)))
    assert len(one_each.people) == 12
