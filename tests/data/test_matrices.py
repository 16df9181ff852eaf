import numpy as np
import pytest

from facecore.data import load_faces
from facecore.errors import InputError, Question
from tests.data.helpers import mat, npz, save, written

LABELS = np.repeat(np.arange(1, 5), 10)


@pytest.fixture(scope="module")
def square(orl):
    return orl.images[:40, 16:108:2, ::2]


@pytest.mark.parametrize("container", [mat, npz])
@pytest.mark.parametrize("scale", [np.uint8(1), 1.0, 1 / 255])
@pytest.mark.parametrize(
    "store",
    [
        lambda x: x.reshape(40, -1),
        lambda x: x.reshape(40, -1).T,
        lambda x: x.swapaxes(1, 2).reshape(40, -1),
        lambda x: x.swapaxes(1, 2).reshape(40, -1).T,
        lambda x: x,
        lambda x: x.T,
        lambda x: x.transpose(1, 2, 0),
        lambda x: x[:, None],
        lambda x: np.stack([x] * 3, axis=-1),
        lambda x: np.stack([x] * 3, axis=1),
    ],
)
def test_any_storage_gives_the_same_upright_faces(square, container, scale, store):
    faces = load_faces(container(X=store(square * scale), y=LABELS * 1.0))
    assert np.array_equal(faces.images, square)
    assert faces.labels.tolist() == LABELS.astype(str).tolist()


@pytest.mark.parametrize("order", ["C", "F"])
def test_an_oblong_shape_is_asked_for_with_the_right_one_first(orl, order):
    files = mat(fea=np.array([face.ravel(order) for face in orl.images[:40]]), gnd=LABELS)
    for wrong in (None, (100, 100)):
        with pytest.raises(Question, match="10,304 pixels") as asked:
            load_faces(files, shape=wrong)
        assert (asked.value.parameter, asked.value.options[0]) == ("shape", (112, 92))
    assert np.array_equal(load_faces(files, shape=(112, 92)).images, orl.images[:40])


def test_a_square_count_of_pixels_need_not_be_a_square(orl):
    with pytest.raises(Question) as asked:
        load_faces(npz(X=orl.images[:40, 6:106:2, 14:78:2].reshape(40, 1600), y=LABELS))
    assert asked.value.options[0] == (50, 32)


def test_as_many_images_as_pixels(orl):
    small = orl.images[:, 16:96:4, 6:86:4]
    for rows in (small.reshape(400, 400), small.reshape(400, 400).T):
        assert np.array_equal(load_faces(npz(X=rows, y=orl.labels)).images, small)


@pytest.mark.parametrize("kind", [str, object])
def test_names_in_char_and_cell_arrays(square, kind):
    faces = load_faces(mat(X=square, names=np.array(["Zoë", "Al"] * 20, dtype=kind)))
    assert faces.people.tolist() == ["Al", "Zoë"]
    assert np.array_equal(faces.images[:20], square[1::2])


def test_a_struct_of_image_cells_and_one_hot_labels(square):
    cells = np.empty(40, object)
    cells[:] = list(square)
    faces = load_faces(mat(False, db={"images": cells, "targets": np.eye(4)[LABELS - 1].T}))
    assert np.array_equal(faces.images, square)
    assert faces.labels.tolist() == LABELS.astype(str).tolist()


def test_unclear_variables_are_asked_for(square):
    files = npz(a=square, b=square[::-1], who=LABELS, sex=LABELS % 2, index=np.arange(40))
    with pytest.raises(Question) as asked:
        load_faces(files)
    assert (asked.value.parameter, asked.value.options) == ("variable", ("a", "b", "all of them"))
    faces = load_faces(files, variable="a")
    assert np.array_equal(faces.images, square) and faces.reading["label_variable"].chosen == "who"
    assert len(load_faces(files, variable="a", label_variable="sex").people) == 2


@pytest.mark.parametrize("store", [np.asarray, np.transpose, lambda x: x.reshape(40, -1).T])
def test_without_labels_the_images_per_person_are_asked_for(square, store):
    with pytest.raises(Question, match="40 images"):
        load_faces(npz(X=store(square)))
    faces = load_faces(npz(X=store(square)), images_per_person=10)
    assert np.array_equal(faces.images, square) and len(faces.people) == 4


def test_train_and_test_variables_are_a_split(square):
    halves = {"trainX": square[::2], "testX": square[1::2]}
    faces = load_faces(npz(**halves, trainY=LABELS[::2], testY=LABELS[1::2]))
    assert np.array_equal(faces.images[faces.is_test], square[1::2])


def test_a_pair_of_npy_files(square, tmp_path):
    pair = {"faces.npy": written(np.save, square), "target.npy": written(np.save, LABELS)}
    save(tmp_path, pair)
    for source in (pair, tmp_path, tmp_path / "faces.npy", tmp_path / "target.npy"):
        faces = load_faces(source)
        assert np.array_equal(faces.images, square) and len(faces.people) == 4


def test_standardised_pixels_are_stretched(square):
    faces = load_faces(npz(X=(square - 120.0) / 50, y=LABELS))
    assert np.corrcoef(faces.images.ravel(), square.ravel())[0, 1] > 0.999


def test_faults_are_named(square):
    for variables, cause in [
        ({"X": square, "y": LABELS.astype(object)}, "pickled"),
        ({"X": square, "y": LABELS[:-1]}, "40 images, but y 39"),
        ({"X": square * np.nan, "y": LABELS}, "NaN"),
        ({"y": LABELS}, "No variable"),
    ]:
        with pytest.raises(InputError, match=cause):
            load_faces(npz(**variables))
