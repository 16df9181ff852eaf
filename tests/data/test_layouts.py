import numpy as np
import pytest
from PIL import Image

from facecore.data import load_faces
from facecore.errors import Question
from tests.data.helpers import encoded, save, tiles, zipped


@pytest.mark.parametrize(
    ("names", "people"),
    [
        ("s2/2.png s2/10.png s10/1.png", "s2 s2 s10"),
        ("a/b/f/ada/1.png a/b/f/ada/trip/2.png a/b/m/bob/1.png", "ada ada bob"),
        ("ada/photos/1.png ada/photos/2.png bob/photos/1.png", "ada ada bob"),
        ("session1/ada/1.png session2/ada/1.png session1/bob/1.png", "ada ada bob"),
        ("Ada/1.png Ada/2.png Val/1.png", "Ada Ada Val"),
        ("set\\José\\1.png set\\Jose\u0301\\2.png set\\李雷\\1.png", "José José 李雷"),
        ("p01.gif p01.happy p02.happy p02.sad", "p01 p01 p02 p02"),
        ("ORL_2_1.jpg ORL_2_2.jpg ORL_10_1.jpg ORL_10_2.jpg", "ORL_2 ORL_2 ORL_10 ORL_10"),
        ("s3_7.bmp s3_8.bmp s4_7.bmp s4_8.bmp", "s3 s3 s4 s4"),
        ("1_1.jpg 2_1.jpg 3_2.jpg 4_2.jpg", "1 1 2 2"),
        ("User.1.1.jpg User.1.2.jpg User.2.1.jpg User.2.2.jpg", "User.1 User.1 User.2 User.2"),
        ("ada~(2).JPG Ada~-~Copy.jpg ada.jpg bob.jpg", "ada ada ada bob"),
        ("ada1.png ada2.png bob1.png", "ada ada bob"),
        ("Jo_Li_01.jpg Jo_Li_02.jpg Jo_Wu_01.jpg Mo_Li_01.jpg", "Jo_Li Jo_Li Jo_Wu Mo_Li"),
        ("ada_happy.png ada_sad.png bob_happy.png bob_sad.png", "ada ada bob bob"),
        ("ada_20240101_1200.jpg ada_20240202_1300.jpg bob_20240101_1.jpg", "ada ada bob"),
        ("m-1-1.bmp m-2-1.bmp w-1-1.bmp w-2-1.bmp w-2-2.bmp", "m-1 m-2 w-1 w-2 w-2"),
    ],
)
def test_people_are_read_from_names_in_natural_order(names, people):
    files = tiles([name.replace("~", " ") for name in names.split()])
    faces = load_faces(dict(reversed(files.items())))
    assert faces.labels.tolist() == people.split()
    assert faces.images[:, 0, 0].tolist() == list(range(len(files)))
    assert faces.is_test is None and not faces.skipped


@pytest.mark.parametrize("pattern", ["{}.png", "s{}.bmp", "IMG_00{}.JPG", "IMG_20240101_{}.jpg"])
def test_numbered_files_need_the_images_per_person(pattern):
    files = tiles([pattern.format(i) for i in range(1, 13)])
    with pytest.raises(Question, match="12 images") as asked:
        load_faces(files)
    assert asked.value.parameter == "images_per_person" and 4 in asked.value.options
    with pytest.raises(Question, match="runs of 5"):
        load_faces(files, images_per_person=5)
    faces = load_faces(files, images_per_person=4)
    assert faces.labels.tolist() == list("111122223333")
    assert faces.images[:, 0, 0].tolist() == list(range(12))


def test_a_lost_broken_or_stray_file_does_not_shift_the_runs():
    files = tiles([f"s{i}.png" for i in range(1, 13) if i != 6] + ["cover.png"])
    faces = load_faces(files | {"s2.png": b"broken"}, images_per_person=4)
    assert faces.labels.tolist() == list("1112223333")
    assert [entry.file for entry in faces.skipped] == ["cover.png", "s2.png"]


@pytest.mark.parametrize(
    "form", ["x/{side}/{who}/1.png", "{who}/{side}/1.png", "{side}/{who}_1.png"]
)
@pytest.mark.parametrize(("train", "test"), [("train", "test"), ("Training", "val")])
def test_train_and_test_folders(form, train, test):
    rows = [(train, "ada"), (test, "ada"), (train, "bob"), (test, "eve")]
    faces = load_faces(tiles([form.format(side=side, who=who) for side, who in rows]))
    found = {*zip(faces.labels, faces.is_test)}
    assert found == {("ada", False), ("ada", True), ("bob", False), ("eve", True)}


def test_folders_that_could_be_people_at_two_levels_are_not_guessed():
    files = tiles([f"{a}/{b}/{n}.png" for a in ("ada", "bob") for b in "xy" for n in "12"])
    with pytest.raises(Question) as asked:
        load_faces(files)
    assert {"folder 1", "folder 2"} <= set(asked.value.options)
    assert load_faces(files, label_variable="folder 1").people.tolist() == ["ada", "bob"]


@pytest.mark.parametrize("way", ["folder", "zip", "uploaded files", "uploaded zip"])
def test_litter_is_passed_over_and_the_rest_is_listed(way, tmp_path):
    litter = [".DS_Store", "__MACOSX/ada/._1.png", "ada/Thumbs.db", "README", "notes.txt"]
    files = tiles(["ada/1.png", "ada/2", "bob/1.png", "cover.png"]) | dict.fromkeys(litter, b"x")
    files |= {"bob/2.png": files["bob/1.png"][:45], "bob/cv.pdf": b"%PDF"}
    source = {
        "folder": save(tmp_path / "set", files),
        "zip": save(tmp_path, {"set.zip": zipped(files)}) / "set.zip",
        "uploaded files": {f"set/{name}": data for name, data in files.items()},
        "uploaded zip": {"set.zip": zipped(files)},
    }[way]
    steps = []
    faces = load_faces(source, progress=lambda *step: steps.append(step))
    assert faces.name == ("set.zip" if "zip" in way else "set")
    assert faces.labels.tolist() == ["ada", "ada", "bob"]
    left_out = [entry.file.removeprefix("set/") for entry in faces.skipped]
    assert left_out == ["bob/2.png", "bob/cv.pdf", "cover.png"]
    assert "damaged" in faces.skipped[0].reason
    assert str(tmp_path) not in f"{faces.skipped}{faces.files}"
    assert steps == [(1, 4), (2, 4), (3, 4), (4, 4)]


def test_a_zip_for_each_person():
    archive = zipped(tiles(["1.png", "2.png"]))
    assert load_faces({"ada.zip": archive, "bob.zip": archive}).people.tolist() == ["ada", "bob"]


@pytest.mark.parametrize("name", ["Zoë".encode(), "Zoëë".encode("cp437")])
def test_zip_names_that_do_not_declare_their_encoding(name):
    archive = zipped(tiles(["ada/1.png", "ada/2.png", "QQQQ/1.png"])).replace(b"QQQQ", name)
    assert load_faces({"set.zip": archive}).people[1].startswith("Zoë")


def test_a_link_back_up_the_tree_is_not_followed(tmp_path):
    save(tmp_path, tiles(["ada/1.png", "ada/2.png", "bob/1.png"]))
    (tmp_path / "ada" / "all").symlink_to(tmp_path)
    assert len(load_faces(tmp_path)) == 3


def test_sizes_are_made_one_and_large_faces_are_reduced(orl):
    def upload(*scales):
        faces = [Image.fromarray(orl.images[0]).resize((92 * s, 112 * s)) for s in scales]
        return {f"p{i % 2}/{i}.png": encoded(face) for i, face in enumerate(faces)}

    mixed, large = load_faces(upload(1, 1, 3)), load_faces(upload(5, 5, 5))
    assert np.abs(mixed.images.astype(int) - orl.images[0]).mean() < 2
    assert large.images.shape == (3, 192, 158) and not large.cropped
    assert load_faces(upload(1, 3, 1), shape=(28, 23)).images.shape == (3, 28, 23)
