"""Which column is the person: the truth or a question, never another reading."""

import tarfile
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from scipy.sparse import eye

from facecore import InputError, Question, load_faces, read_image
from tests.data import layouts
from tests.data.helpers import encoded, mat, npz, tiles, zipped

FOUR_BY_SIX = [6] * 4
FOLDERS = ["ada", "bob", "cy", "dee"]
LETTERED = ["1a", "1b", "1c", "1d"]


@pytest.fixture(scope="module")
def small(orl):
    return orl.images[:, ::2, ::2].reshape(40, 10, 56, 46)


def laid_out(small, pattern, people=4, each=6):
    places = [(p, n) for p in range(people) for n in range(each)]
    return {pattern(p, n): encoded(small[p, n]) for p, n in places}


@pytest.mark.parametrize("lay_out", [layouts.as_files, layouts.as_array])
def test_a_known_set_laid_out_at_random(small, lay_out):
    outcomes = []
    for seed in range(100):
        rng = np.random.default_rng(seed)
        faces = layouts.known_set(rng, small)
        outcomes.append(layouts.outcome(lay_out(rng, faces), faces))
    assert set(outcomes) <= {"right", "asked"} and outcomes.count("right") >= 85


@pytest.mark.parametrize(
    ("name", "answers", "each", "people", "tests"),
    [
        ("person_then_words", {}, FOUR_BY_SIX, ["ab2i", "cd33", "efg", "hijk"], 0),
        ("index_then_person", {}, FOUR_BY_SIX, [f"person_{n}" for n in "1234"], 0),
        ("initials", {}, FOUR_BY_SIX, ["Ada K", "Ada M", "Bob T", "Cy P"], 0),
        ("no_separator", {}, FOUR_BY_SIX, LETTERED, 0),
        ("train_images_ppm", {}, FOUR_BY_SIX, None, 12),
        ("gallery_probe_dirs", {}, FOUR_BY_SIX, None, 12),
        ("same_inner_folder", {}, FOUR_BY_SIX, LETTERED, 0),
        ("faces.tar.gz", {}, FOUR_BY_SIX, LETTERED, 0),
        ("folders_with_other_csv", {}, FOUR_BY_SIX, FOLDERS, 0),
        ("pairs_with_paths", {}, FOUR_BY_SIX, FOLDERS, 0),
        ("list_without_extensions", {}, FOUR_BY_SIX, ["s1", "s2", "s3", "s4"], 0),
        ("list_with_columns", {}, FOUR_BY_SIX, None, 8),
        ("small_wide_frames", {}, FOUR_BY_SIX, None, 0),
        ("names_gbk.zip", {"name_encoding": "gbk"}, [3] * 4, ["丁四", "丙三", "乙二", "甲一"], 0),
        ("stack_last.mat", {"images_per_person": 3}, [3] * 20, None, 0),
        ("pixels_shots_people.mat", {"shape": (48, 40)}, [10] * 8, None, 0),
        ("four_axes.mat", {}, [5] * 8, None, 0),
        ("cell_for_each_person.mat", {}, [6, 8, 5, 7], LETTERED, 0),
        ("cell_people_by_shots.mat", {}, FOUR_BY_SIX, None, 0),
        ("struct_array.mat", {}, FOUR_BY_SIX, None, 0),
        ("counts.mat", {"shape": (56, 46)}, [6, 7, 5, 6], None, 0),
        ("pixel_columns.csv", {}, FOUR_BY_SIX, None, 0),
    ],
)
def test_awkward_sets(data, name, answers, each, people, tests):
    for parameter, answer in answers.items():
        with pytest.raises(Question) as asked:
            load_faces(data / "awkward" / name)
        assert (asked.value.parameter, asked.value.options[0]) == (parameter, answer)
        assert asked.value.examples[answer].groups
    faces = load_faces(data / "awkward" / name, **answers)
    assert np.bincount(faces.person).tolist() == each and not faces.skipped
    assert people in (None, faces.people.tolist())
    assert np.count_nonzero(faces.is_test) == tests


def test_awkward_pictures(data):
    deep = load_faces(data / "awkward/sixteen_bit").images[:6]
    assert deep.mean(axis=(1, 2)) == pytest.approx([128, 77, 39, 33, 31, 13], abs=0.6)
    for name in ("odd_exif.jpg", "no_end_marker.jpg"):
        assert read_image(data / "awkward" / name).shape == (112, 92)
    with pytest.raises(InputError, match="one picture of many faces"):
        load_faces(data / "awkward/montage.gif")


@pytest.mark.parametrize(
    "pattern",
    [
        lambda p, n: f"all/{'abcdef'[n]}{'uvwx'[p]}/photo.png",
        lambda p, n: f"{('train', 'test')[n % 2]}/{6 * p + n}.png",
        lambda p, n: f"{('uno', 'dos')[n % 2]}/{6 * p + n}.png",
        lambda p, n: f"ada/{6 * p + n}.png",
    ],
)
def test_implausible_readings_are_not_taken(small, pattern):
    with pytest.raises(Question):
        load_faces(laid_out(small, pattern))


def test_a_question_shows_each_answers_faces(small):
    files = {name: tiles([""])[""] for name in laid_out(small, lambda p, n: f"{p}/{n}/x.png")}
    with pytest.raises(Question) as asked:
        load_faces(files)
    example = asked.value.examples["folder 2"]
    assert example.people == 6 and [len(faces) for faces in example.groups.values()] == [4] * 3


def test_any_reading_can_be_corrected(small):
    files = laid_out(small, lambda p, n: f"{('train', 'test')[n % 2]}/s{p}/day{n // 2}.png")
    faces = load_faces(files)
    assert faces.attributes["file name"].tolist()[:3] == ["day0", "day1", "day2"]
    assert "file name" in faces.reading["label_variable"].options
    other = load_faces(files, label_variable="file name", split_variable="none")
    assert other.people.tolist() == ["day0", "day1", "day2"] and other.is_test is None


def test_yale_attributes(data):
    conditions = load_faces(data / "yale", crop=False).attributes["condition"]
    assert conditions.value_counts().tolist() == [15] * 11


@pytest.mark.parametrize(("page", "name"), [("cp1251", "Иван"), ("cp932", "山田"), ("gbk", "李雷")])
def test_a_list_in_an_old_code_page(page, name):
    files = tiles(["1.png", "2.png", "3.png"])
    files["list.csv"] = f"1.png,{name}\n2.png,{name}\n3.png,Al".encode(page)
    with pytest.raises(Question) as asked:
        load_faces(files)
    assert list(asked.value.examples[page].groups) == [name]
    assert name in load_faces(files, **{asked.value.parameter: page}).people


def tarred(files, mode):
    with tarfile.open(fileobj=(file := BytesIO()), mode=mode) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, BytesIO(content))
    return file.getvalue()


@pytest.mark.parametrize(("name", "mode"), [("set.tar", "w"), ("set.tgz", "w:gz")])
def test_a_tar_is_read_like_a_zip(small, name, mode):
    files = laid_out(small, lambda p, n: f"./é{p}/{n}.png")
    archive = tarred(files, mode)
    assert load_faces({name: archive}).digest == load_faces({"set.zip": zipped(files)}).digest
    with pytest.raises(InputError, match="cut short"):
        load_faces({name: archive[: len(archive) // 2 + 700]})


@pytest.mark.parametrize("kind", [tarfile.REGTYPE, tarfile.GNUTYPE_LONGNAME])
def test_a_tar_bomb_is_refused_from_its_header(kind):
    member = tarfile.TarInfo("a.png")
    member.size, member.type = 5 * 10**9, kind
    with pytest.raises(InputError, match="the limit is"):
        load_faces({"set.tar": member.tobuf()})


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize(
    "row", [lambda who, pixels: [who, *pixels], lambda who, pixels: [*pixels, who]]
)
def test_a_row_of_pixels_for_each_face(small, header, row):
    faces = small[:4, :6, 8:54:2, ::2].reshape(24, 23, 23)
    rows = [row("y", [f"p{i}" for i in range(529)])] if header else []
    rows += [row(i // 6, face.ravel()) for i, face in enumerate(faces)]
    loaded = load_faces({"faces.csv": "\n".join(",".join(map(str, r)) for r in rows).encode()})
    assert np.array_equal(loaded.images, faces) and loaded.people.tolist() == list("0123")


def test_other_things_beside_the_faces(small):
    faces = small[:4, :6].reshape(24, 56, 46)
    notes = {"by": "", "when": [], "cells": np.array(["a", 1.5, np.eye(3), []], object)}
    others = {"notes": notes, "none": {}, "sparse": eye(9), "z": [1j, 2], "scores": [np.nan] * 3}
    loaded = load_faces(mat(X=faces, y=np.arange(24) // 6, day=np.arange(24) % 2, **others))
    assert np.array_equal(loaded.images, faces) and list(loaded.attributes) == ["day"]


def test_octaves_text_format(small):
    faces = small[:2, :3].reshape(6, 56, 46)
    names = "".join(
        f"# name: <cell-element>\n# type: string\n# elements: 1\n# length: 3\n{name}\n\n\n"
        for name in ["ada"] * 3 + ["bob"] * 3
    )
    text = (
        "# Created by Octave 10.3.0\n# name: X\n# type: uint8 matrix\n# ndims: 3\n 56 46 6\n"
        + "".join(f"  {value}\n" for value in faces.swapaxes(1, 2).ravel())
        + f"\n\n# name: who\n# type: cell\n# rows: 1\n# columns: 6\n{names}"
    )
    loaded = load_faces({"faces.mat": text.encode()})
    assert np.array_equal(loaded.images, faces) and loaded.people.tolist() == ["ada", "bob"]


def test_a_variable_for_each_person(small):
    files = npz(ada=small[0], bob=small[1], cy=small[2])
    assert load_faces(files, variable="all of them").people.tolist() == ["ada", "bob", "cy"]


def test_three_shots_are_not_three_colours(small):
    assert load_faces(npz(X=small[:8, :3].transpose(0, 2, 3, 1))).images.shape == (24, 56, 46)


def test_cropping_asks_before_it_loses_many_and_is_the_same_on_any_number_of_cores(orl):
    photos = np.pad(orl.images[:20:2], ((0, 0), (50, 50), (80, 80)))
    photos[[3, 6, 9]] = np.arange(3)[:, None, None]
    files = {f"p{i // 5}/{i}.png": encoded(photo) for i, photo in enumerate(photos)}
    with pytest.raises(Question, match="No face was found in at least 3") as asked:
        load_faces(files)
    assert asked.value.parameter == "crop"
    one, three = (load_faces(files, crop=True, workers=workers) for workers in (1, 3))
    assert (len(one), len(one.skipped), one.digest) == (7, 3, three.digest)


@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_needs_its_pixels_but_not_its_end_marker(orl, progressive):
    whole = encoded(orl.images[0], "JPEG", progressive=progressive)
    assert np.array_equal(read_image(whole[:-2]), read_image(whole))
    with pytest.raises(InputError, match="cut short"):
        read_image(whole[:-60])


def test_what_would_not_fit_in_memory_is_refused():
    progressive = encoded(Image.new("RGB", (2000, 1000)), "JPEG", progressive=True)
    for file in (progressive, encoded(Image.new("L", (1, 900_000)))):
        with pytest.raises(InputError, match="too large"):
            read_image(file, 500, 10**6)


def test_pillows_own_limit_is_left_alone():
    assert Image.MAX_IMAGE_PIXELS == 89_478_485
