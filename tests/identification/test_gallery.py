import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facecore import FaceSet, Gallery, InputError, Question, read_image
from facecore.identification.gallery_file import Photo
from facecore.identification.store import FolderStore

VERSION_1 = Path(__file__).parent.parent / "fixtures" / "gallery-v1.zip"


def contents(gallery):
    return [(photo.name, photo.crop.tobytes()) for photo in gallery.photos.values()]


def adding(name, image):
    return lambda gallery: gallery.add([Photo(name, image)])


@pytest.fixture
def gallery(orl):
    gallery = Gallery()
    for index in (50, 51, 52, 210, 211, 212):
        gallery.enrol(orl.labels[index], orl.images[index])
    return gallery


def test_it_names_the_enrolled_and_no_one_else(gallery, orl):
    photo = np.full((260, 560), 60, np.uint8)
    photo[20:244, 20:204] = orl.images[56].repeat(2, 0).repeat(2, 1)
    photo[80:192, 400:492] = orl.images[377]
    assert [match.name for match in gallery.identify(photo)] == ["s6", None]
    with pytest.raises(Question, match="2 faces"):
        gallery.enrol("s38", photo)
    gallery.enrol("s38", photo, face=1)
    assert [match.name for match in gallery.identify(photo)] == ["s6", "s38"]


def test_one_photo_is_a_gallery_and_none_names_no_one(orl):
    gallery = Gallery()
    assert [match.name for match in gallery.identify(orl.images[50])] == [None]
    gallery.enrol("s6", orl.images[50])
    assert gallery.identify(orl.images[50])[0].name == "s6"
    assert gallery.identify(orl.images[120])[0].name is None


def test_pictures_without_a_face_get_no_name(gallery, data):
    pictures = [read_image(min(data.glob("formats/exif/*.jpg")), 400)]
    pictures += [
        np.zeros((300, 300), "u1"),
        np.random.default_rng(0).integers(256, size=(300, 300), dtype="u1"),
    ]
    assert not [match for picture in pictures for match in gallery.identify(picture) if match.name]
    with pytest.raises(InputError, match="No face"):
        gallery.enrol("s1", pictures[-2])


def test_sets_with_the_same_names_stay_apart(orl):
    gallery = Gallery()
    for first in (0, 10, 20, 20):
        images = orl.images[first : first + 2]
        gallery.enrol_set(FaceSet("", images, np.array(["1", "1"]), orl.files[:2], cropped=True))
    assert gallery.people == ["1", "1 (2)", "1 (3)"] and len(gallery.photos) == 6


def test_renaming_and_deleting(gallery):
    with pytest.raises(InputError, match="already enrolled"):
        gallery.rename("s6", "s22")
    gallery.rename("s6", " Jose\u0301 ")
    gallery.delete_photo(next(iter(gallery.photos)))
    gallery.delete("s22")
    assert [name for name, _ in contents(gallery)] == ["José"] * 2


@given(st.text(max_size=30))
def test_any_name_survives_the_file_or_is_refused(orl, name):
    gallery = Gallery([Photo("s1", orl.images[0])])
    try:
        gallery.rename("s1", name)
    except InputError:
        return
    assert contents(Gallery.from_bytes(gallery.to_bytes())) == contents(gallery)


def test_a_version_1_file_opens_whole(orl):
    gallery = Gallery.load(VERSION_1)
    assert [name for name, _ in contents(gallery)] == ["s6"] * 3 + ["s22"] * 3
    assert gallery.identify(orl.images[217])[0].name == "s22"


@given(st.integers(0, 60_000), st.integers(0, 255), st.booleans())
def test_a_damaged_file_opens_whole_or_not_at_all(place, value, cut):
    data = bytearray(VERSION_1.read_bytes())
    data[place % len(data)] = value
    try:
        gallery = Gallery.from_bytes(bytes(data[: place if cut else None]))
    except InputError:
        return
    assert contents(gallery) == contents(Gallery.load(VERSION_1))


def test_a_newer_file_is_refused():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("manifest.json", json.dumps({"version": 2}))
    with pytest.raises(InputError, match="newer"):
        Gallery.from_bytes(buffer.getvalue())


def test_two_tabs_never_undo_each_other(tmp_path, orl):
    def tab(first):
        store = FolderStore(tmp_path)
        for index in range(first, first + 10):
            store.edit(adding(f"s{index}", orl.images[index]))

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(tab, (0, 10, 20)))
    assert len(FolderStore(tmp_path).read().people) == 30


def test_a_failed_save_leaves_the_old_file(tmp_path, orl, monkeypatch):
    store = FolderStore(tmp_path)
    store.edit(adding("s1", orl.images[0]))

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(InputError, match="No space"):
        store.edit(adding("s2", orl.images[10]))
    assert store.read().people == FolderStore(tmp_path).read().people == ["s1"]


def test_a_damaged_file_is_never_overwritten(tmp_path, orl):
    store = FolderStore(tmp_path)
    store.path.write_bytes(b"half a gallery")
    with pytest.raises(InputError, match="damaged"):
        store.edit(adding("s1", orl.images[0]))
    store.set_aside()
    store.edit(adding("s1", orl.images[0]))
    FolderStore(tmp_path).set_aside()  # from a tab that still shows the old message
    assert store.read().people == ["s1"]
    assert (tmp_path / "gallery-damaged-1.zip").read_bytes() == b"half a gallery"
