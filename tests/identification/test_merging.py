import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from facecore import Gallery, InputError
from facecore.identification.gallery_file import Photo
from facecore.identification.merging import Doubt, doubts, merge
from facecore.identification.store import FolderStore, Store


def photo(name, shade):
    return Photo(name, np.full((112, 92), shade, np.uint8))


@pytest.mark.parametrize(
    ("name", "shade", "expected"),
    [
        ("Zoé", 1, []),
        ("Bo", 2, []),
        ("Zoé", 2, [Doubt("Zoé", [], ["Zoé"])]),
        ("zoe", 2, [Doubt("zoe", [], ["Zoé"])]),
        ("Bo", 1, [Doubt("Bo", ["Zoé"], [])]),
    ],
)
def test_a_shared_name_or_a_shared_photo_alone_is_in_doubt(name, shade, expected):
    assert doubts(Gallery([photo("Zoé", 1)]), [photo(name, shade)]) == expected


NAMES = st.lists(st.sampled_from(["Ada", "ada", "Ada (2)", "Bo"]), max_size=5)


@given(NAMES, NAMES)
def test_people_said_to_be_someone_else_join_no_one(enrolled, new):
    gallery = Gallery(photo(name, i) for i, name in enumerate(enrolled))
    photos = [photo(name, 100 + i) for i, name in enumerate(new)]
    merge(gallery, photos, {doubt.name: None for doubt in doubts(gallery, photos)})
    assert len(gallery.people) == len(set(enrolled)) + len(set(new))
    assert len(gallery.photos) == len(enrolled) + len(new)


def test_a_deleted_photo_comes_back_under_its_person_s_new_name():
    store, photos = Store(), [photo("Ada", 1), photo("Ada", 2)]
    assert store.edit(lambda gallery: gallery.add(photos))
    assert not store.edit(lambda gallery: gallery.add(photos))
    store.delete(photos[:1])
    store.rename("Ada", "Ann")
    store.bring_back(store.listing()[:1])
    assert store.read().people == ["Ann"] and len(store.read().photos) == 2


def test_deleting_what_another_tab_has_renamed_deletes_nothing(tmp_path):
    tab, other_tab, photos = FolderStore(tmp_path), FolderStore(tmp_path), [photo("Ada", 1)]
    tab.edit(lambda gallery: gallery.add(photos))
    other_tab.rename("Ada", "Ann")
    with pytest.raises(InputError, match="another tab"):
        tab.delete(photos)
    assert [kept.name for kept in tab.listing()] == ["Ann"]


def test_deleting_twice_is_deleting_once():
    store, photos = Store(), [photo("Ada", 1)]
    store.edit(lambda gallery: gallery.add(photos))
    assert store.delete(photos) and not store.delete(photos)


@pytest.mark.parametrize("step", ["open", "edit", "erase"])
def test_what_a_killed_save_left_is_cleared(tmp_path, step):
    store = FolderStore(tmp_path)
    (leftover := tmp_path / ".saving-abc").mkdir()
    (leftover / "gallery").write_bytes(b"faces")
    steps = {
        "open": lambda: FolderStore(tmp_path),
        "edit": lambda: store.edit(lambda gallery: gallery.add([photo("Ada", 1)])),
        "erase": store.erase,
    }
    steps[step]()
    assert not leftover.exists()


@pytest.mark.parametrize("how", ["enrolled", "renamed", "in another tab"])
def test_a_deleted_person_does_not_join_whoever_took_their_name(tmp_path, how):
    store, ada = FolderStore(tmp_path), [photo("Ada", 1), photo("Ada", 2)]
    store.edit(lambda gallery: gallery.add([*ada, photo("Bo", 3)]))
    store.delete(ada)
    if how == "enrolled":
        store.edit(lambda gallery: gallery.add([photo("Ada", 4)]))
    else:
        (store if how == "renamed" else FolderStore(tmp_path)).rename("Bo", "Ada")
    with pytest.raises(InputError, match="Nothing was brought back"):
        store.bring_back(ada)
    store.bring_back([kept for kept in store.listing() if kept.id in store.deleted])
    names = {int(kept.crop[0, 0]): kept.name for kept in store.read().photos.values()}
    assert [shade for shade in names if names[shade] == "Ada (2)"] == [1, 2]


def test_a_deleted_person_can_come_back_one_photo_at_a_time():
    store, ada = Store(), [photo("Ada", 1), photo("Ada", 2)]
    store.edit(lambda gallery: gallery.add(ada))
    store.delete(ada)
    assert all(store.bring_back([each]) for each in ada)
    assert store.read().people == ["Ada"]
