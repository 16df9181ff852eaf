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


@pytest.mark.parametrize("mark", "/_")
def test_trn_and_tst_are_a_split_and_not_two_people(mark):
    files = tiles([f"{'trn' if n % 3 else 'tst'}{mark}{n}.png" for n in range(1, 10)])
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


def counted(orl, pattern, people, train, test):
    """Each side numbers its files from 1, and goes through the same people."""
    files = {}
    for side, shots in (("train", range(train)), ("test", range(5, 5 + test))):
        faces = [10 * person + shot for person in range(people) for shot in shots]
        for number, face in enumerate(faces, 1):
            files[pattern.format(side, number)] = encoded(orl.images[face], "PPM")
    return files


@pytest.mark.parametrize(
    ("pattern", "people", "each"),
    [("{}/{}.pgm", 3, 2), ("{}/img{}.pgm", 8, 5), ("{}_{}.pgm", 2, 3)],
)
def test_equal_counts_in_train_and_test_are_not_people(orl, pattern, people, each):
    with pytest.raises(Question):
        load_faces(counted(orl, pattern, people, each, each))
    assert len(load_faces(counted(orl, pattern, 10, 1, 1)).people) == 10


@pytest.mark.parametrize("pattern", ["{}/{}.pgm", "{}_{}.pgm"])
def test_runs_go_through_train_and_test_in_step(orl, pattern):
    files = counted(orl, pattern, 3, 4, 2)
    del files[pattern.format("test", 2)]
    faces = load_faces(files, images_per_person=6)
    truth = [*range(4), 5, *range(10, 14), 15, 16, *range(20, 24), 25, 26]
    people = {orl.images[face].tobytes(): str(face // 10 + 1) for face in truth}
    assert faces.labels.tolist() == [people[image.tobytes()] for image in faces.images]
    assert len(faces) == 17 and faces.is_test.sum() == 5


@pytest.mark.parametrize("shots", [("1", "2", "3"), ("happy", "sad", "wink")])
def test_a_folder_of_other_pictures_is_not_taken_for_a_person(shots):
    files = tiles([f"{name}/{shot}.png" for name in ("ada", "bob", "cy") for shot in shots])
    assert "di" in load_faces(files | tiles([f"di/{shots[0]}.png"])).people
    files |= tiles(["docs/logo.png", "docs/plot.png"])
    with pytest.raises(Question) as asked:
        load_faces(files)
    assert set(asked.value.options[:2]) == {"the folder", "the folder, without docs"}
    without = load_faces(files, label_variable="the folder, without docs")
    assert without.people.tolist() == ["ada", "bob", "cy"] and len(without.skipped) == 2
    assert "docs" in load_faces(files, label_variable="the folder").people
