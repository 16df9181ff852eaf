import pytest

from facecore.data import load_faces
from facecore.errors import InputError, Question
from tests.data.helpers import save, tiles

IMAGES = tiles(["faces/a/1.png", "faces/a/2.png", "faces/b/1.png"])
PLAIN = "faces/a/1.png,José\nfaces/a/2.png,Zoë\nfaces/b/1.png,Zoë\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.replace(",", ";").replace("\n", "\r\n"),
        PLAIN.replace(",", " "),
        "file\tperson\n" + PLAIN.replace(",", "\t"),
        "sep=,\nOur class,,\n\npath,label,\n" + PLAIN.replace("\n", ",\n,,\n"),
        PLAIN.replace("faces/", "C:/My Files/FACES/").replace("/", "\\"),
        PLAIN.replace("faces/", "../elsewhere/"),
        ',name,age,file\n0,"José",20,a/1.png\n1, Zoë ,21,"a/2.png"\n2,Zoë,21,b/1.png',
    ],
)
def test_lists_as_people_save_them(text, encoding):
    faces = load_faces(IMAGES | {"list.csv": text.encode(encoding)})
    assert faces.labels.tolist() == ["José", "Zoë", "Zoë"]
    assert faces.images[:, 0, 0].tolist() == [0, 1, 2]
    assert not faces.skipped


@pytest.mark.parametrize("start", ["{root}/", "../", "F:/job/"])
def test_a_list_on_disk(tmp_path, start):
    place = "at.txt" if start == "F:/job/" else "lists/at.txt"
    text = PLAIN.replace("faces/", start.format(root=tmp_path) + "faces/")
    faces = load_faces(save(tmp_path, IMAGES | {place: text.encode()}) / place)
    assert (faces.name, faces.labels.tolist()) == ("at.txt", ["José", "Zoë", "Zoë"])
    assert str(tmp_path) not in str(faces.files)


def test_an_uploaded_list_never_reads_the_disk(tmp_path, monkeypatch):
    monkeypatch.chdir(save(tmp_path, tiles(["secret/9.png"])))
    text = (
        f"{PLAIN}{tmp_path}/secret/9.png,Eve\nsecret/9.png,Eve\n../{tmp_path.name}/secret/9.png,Eve"
    )
    faces = load_faces(IMAGES | {"list.csv": text.encode()})
    assert "Eve" not in faces.people
    assert [entry.file for entry in faces.skipped] == ["secret/9.png"] * 3
    with pytest.raises(InputError, match="needs its images"):
        load_faces({"list.csv": text.encode()})


def test_a_missing_file_does_not_borrow_a_namesake():
    faces = load_faces(
        IMAGES | {"list.csv": b"x/a/1.png;0\nx/b/1.png;1\nx/b/2.png;1"}, label_variable="column 2"
    )
    assert faces.files.tolist() == ["faces/a/1.png", "faces/b/1.png"]
    assert [entry.file for entry in faces.skipped] == ["b/2.png", "faces/a/2.png"]


def test_an_unclear_label_column_is_asked_for():
    rows = ["file,town,who", "1.png,Ely,ada", "2.png,Rye,ada", "3.png,Ely,bob", "4.png,Rye,bob"]
    files = tiles(f"{n}.png" for n in "1234") | {"list.csv": "\n".join(rows).encode()}
    with pytest.raises(Question) as asked:
        load_faces(files)
    assert (asked.value.parameter, asked.value.options[:2]) == ("label_variable", ("town", "who"))
    faces = load_faces(files, label_variable="who")
    assert faces.people.tolist() == ["ada", "bob"]
    assert faces.attributes.to_dict("list") == {"town": ["Ely", "Rye", "Ely", "Rye"]}


def test_train_and_test_lists():
    faces = load_faces(IMAGES | {"train.txt": b"a/1.png 0\nb/1.png 1", "test.txt": b"a/2.png 0"})
    assert faces.is_test.tolist() == [False, True, False]


def test_a_file_cannot_show_two_people():
    with pytest.raises(InputError, match="both as José and as Eve"):
        load_faces(IMAGES | {"list.csv": f"{PLAIN}a/1.png,Eve".encode()})


def test_prose_that_mentions_a_file_is_not_a_list():
    notes = b"These are\nour faces, of\nwhich\na/1.png is the best\nby far."
    assert load_faces(IMAGES | {"notes.txt": notes}).people.tolist() == ["a", "b"]


@pytest.mark.parametrize("typed", ["ADA", "Ada.", "Ａｄａ", "Ada\0", "\xa0Ada"])
def test_a_name_typed_another_way_is_the_same_person(typed):
    text = f"a/1.png,{typed}\na/2.png,Ada\nb/1.png,Ada"
    faces = load_faces(IMAGES | {"list.csv": text.encode()}, label_variable="column 2")
    assert faces.people.tolist() == ["Ada"]


@pytest.mark.parametrize("cell", ["", "#N/A", "#REF!", "NaN"])
def test_a_missing_value_is_not_a_person(cell):
    faces = load_faces(
        IMAGES | {"list.csv": PLAIN.replace("José", cell).encode()}, label_variable="column 2"
    )
    assert faces.people.tolist() == ["Zoë"]
    assert faces.skipped == (("faces/a/1.png", "The list gives it no person."),)


@pytest.mark.parametrize(
    "note",
    [
        "人脸数据库\n每人两张照片\n例如 1.png\n".encode("gbk"),
        "Faces from the café,\nof which\na/1.png is the best\nby far.".encode("cp1252"),
    ],
)
def test_a_note_that_mentions_an_image_brings_no_choice_of_code_page(note):
    assert "list_encoding" not in load_faces(IMAGES | {"README.txt": note}).reading
