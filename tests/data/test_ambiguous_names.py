import io

import pytest
from PIL import Image

from facecore import InputError, Question, load_faces, read_image
from tests.data.helpers import tiles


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
