"""Layouts and faults that are easily misread without a word."""

import gzip
import struct
import tarfile
import tracemalloc
from io import BytesIO

import numpy as np
import pytest

from facecore import InputError, Question, load_faces, read_image
from tests.data import layouts
from tests.data.helpers import encoded, mat, npz, tiles, zipped
from tests.data.test_reading import FOLDERS, laid_out, tarred

PLACES = [(p, n) for p in range(4) for n in range(6)]


@pytest.fixture(scope="module")
def small(orl):
    return orl.images[200:, ::2, ::2].reshape(20, 10, 56, 46)


def listing(heading, row, places=PLACES):
    return {"list.csv": "\n".join([heading, *(row(p, n) for p, n in places)]).encode()}


@pytest.mark.parametrize("mark", "+@~=;&")
def test_any_punctuation_separates_fields(small, mark):
    files = laid_out(small, lambda p, n: f"{FOLDERS[p]}{mark}{'xyz'[n % 3]}o{mark}{n // 3}.png")
    assert load_faces(files).people.tolist() == FOLDERS


@pytest.mark.parametrize("poses", [("_-15", "_15", "_0"), ("-15", "+15", "+0")])
def test_a_negative_pose_is_not_the_positive_one(small, poses):
    files = laid_out(small, lambda p, n: f"{FOLDERS[p]}{poses[n]}.png", each=3)
    assert load_faces(files).attributes["file name part 2"].nunique() == 3


def test_a_person_called_val_is_not_a_side(small):
    people = ["Al", "Bo", "Di", "Val"]
    faces = load_faces(laid_out(small, lambda p, n: f"{('train', 'test')[n % 2]}/{people[p]}/{n}"))
    assert faces.people.tolist() == people and faces.is_test.sum() == 12


def test_a_name_in_two_columns(small):
    files = laid_out(small, lambda p, n: f"{6 * p + n}.png")
    files |= listing("file,name,surname", lambda p, n: f"{6 * p + n}.png,A{p // 2},B{p % 2}")
    assert layouts.outcome(files, small[:4, :6, None]) in ("right", "asked")


def test_tags_on_a_few_images_do_not_overrule_the_folders(small):
    files = laid_out(small, lambda p, n: f"{FOLDERS[p]}/{n}.png")
    files |= listing("file,label", lambda p, n: f"{FOLDERS[p]}/{n}.png,t{p % 2}", PLACES[::6])
    assert load_faces(files).people.tolist() == FOLDERS


def test_a_list_whose_numbers_lost_their_zeros(small):
    files = laid_out(small, lambda p, n: f"{4 * n + p:03}.png")
    files |= listing("id,person", lambda p, n: f"{4 * n + p},{FOLDERS[p]}")
    assert load_faces(files).people.tolist() == FOLDERS


def test_file_names_in_a_matrix_file(small):
    names = [f"{FOLDERS[p]}_{n}.png" for p, n in PLACES]
    files = mat(X=small[:4, :6].reshape(24, 56, 46), name=np.array(names, object))
    assert load_faces(files).people.tolist() == FOLDERS


@pytest.mark.parametrize("names", ["Xtr ytr Xte yte", "gallery gallery_ids probe probe_ids"])
def test_each_half_gets_its_own_labels(small, names):
    people = np.arange(12) // 3
    halves = small[:4, :3].reshape(12, 56, 46), small[3::-1, 3:6].reshape(12, 56, 46)
    files = npz(**dict(zip(names.split(), (halves[0], people, halves[1], people[::-1]))))
    assert layouts.is_true(load_faces(files, variable="all of them"), small[:4, :6, None])


def test_octave_miscounts_a_small_block_of_text(small):
    whole = mat(False, two=["ab", "cd"], X=small[:2, :2].reshape(4, 56, 46), y=[1, 1, 2, 2])
    data = bytearray(whole["faces.mat"])
    struct.pack_into("<I", data, 132, struct.unpack_from("<I", data, 132)[0] + 4)
    assert load_faces({"faces.mat": bytes(data)}).digest == load_faces(whole).digest


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data, at: data[:at],
        lambda data, at: data[: at + 99],
        lambda data, at: data[:at] + b"?" + data[at + 1 :],
    ],
)
def test_a_tar_spoilt_between_two_files_is_not_a_smaller_set(small, spoil):
    archive = tarred(laid_out(small, lambda p, n: f"{FOLDERS[p]}/{n}.png"), "w")
    with tarfile.open(fileobj=BytesIO(archive)) as opened:
        at = opened.getmembers()[18].offset
    with pytest.raises(InputError, match="cut short"):
        load_faces({"set.tar": spoil(archive, at)})


def test_a_tars_headers_are_not_kept():
    member = tarfile.TarInfo("notes")
    member.pax_headers = {"comment": "x" * 900_000}
    bomb = gzip.compress(member.tobuf()) * 25 + gzip.compress(bytes(1024))
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="No images"):
            load_faces({"set.tgz": bomb})
        assert tracemalloc.get_traced_memory()[1] < 12_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("page", "name"), [("cp932", "山田"), ("cp1250", "Černý")])
def test_other_scripts_do_not_pass_for_western(page, name):
    files = tiles(["1.png", "2.png", "3.png"])
    files["list.csv"] = f"1.png,{name}\n2.png,{name}\n3.png,Al".encode(page)
    if page == "cp932":
        archive = zipped(tiles(["al/1.png", "al/2.png", "QQQQ/1.png"]))
        files = {"set.zip": archive.replace(b"QQQQ", name.encode(page))}
    with pytest.raises(Question, match="old code page"):
        load_faces(files)


@pytest.mark.parametrize("spoil", [lambda row: row[:99], lambda row: [*row[:-1], "?"]])
def test_a_faulty_row_of_pixels_is_refused(small, spoil):
    rows = [[p, *small[p, n, 8:54:2, ::2].ravel()] for p, n in PLACES]
    rows[-1] = spoil(rows[-1])
    with pytest.raises(InputError, match="pixels are missing"):
        load_faces({"faces.csv": "\n".join(",".join(map(str, row)) for row in rows).encode()})


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"faces.csv": b"1," * 70_000}, "66,000 columns"),
        ({"set.tar.xz": b"\xfd7zXZ"}, "Only .zip, .tar and .tar.gz"),
        (tiles(["a/1.png", "a/2.png", "b/1.png"]) | {"notes.txt": bytes(11 * 10**6)}, "notes.txt"),
    ],
)
def test_a_refusal_names_its_cause(files, cause):
    with pytest.raises(InputError, match=cause):
        load_faces(files)


@pytest.mark.parametrize("kind", [1, 2, 7])
def test_a_resolution_of_the_wrong_type_does_no_harm(orl, kind):
    tags = struct.pack("<HHHI4sHHIII", 2, 282, kind, 1, b"H", 296, 3, 1, 2, 0)
    odd = encoded(orl.images[0], "JPEG", exif=b"Exif\0\0II*\0\x08\0\0\0" + tags)
    assert np.array_equal(read_image(odd), read_image(encoded(orl.images[0], "JPEG")))


@pytest.mark.parametrize("channels", [1, 3])
def test_an_end_marker_does_not_stand_in_for_pixels(orl, channels):
    pixels = np.dstack([orl.images[0]] * channels).squeeze()
    pixels[-16:] = 128
    whole = encoded(pixels, "JPEG")
    assert np.array_equal(read_image(whole[:-1]), read_image(whole))
    with pytest.raises(InputError, match="cut short"):
        read_image(whole[:-600] + b"\xff\xd9")
