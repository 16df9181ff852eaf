"""Where a gallery lives between edits: in memory, or in a folder."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from filelock import FileLock

from facecore.errors import InputError
from facecore.identification.gallery import Gallery
from facecore.identification.gallery_file import Photo, clean_name, free_name

Edit = Callable[[Gallery], object]

LEFTOVERS = ".saving-*"  # what a process that is killed while saving leaves behind


class Store:
    """A gallery in memory, at first the ORL people. An edit happens whole or not at all.

    deleted: photos that can still be brought back, by id. They are never saved.
    """

    def __init__(self) -> None:
        self._gallery = Gallery(with_orl=True)
        self.deleted: dict[str, Photo] = {}
        self._order: list[str] = []  # of all the ids, so that a deleted photo keeps its place
        self._orphans: set[str] = set()  # deleted photos whose person has no others enrolled

    def read(self) -> Gallery:
        return self._gallery

    def edit(self, change: Edit) -> bool:
        """Whether that changed anything."""
        with self._locked():
            current = self.read()
            draft = Gallery(current.photos.values(), current.with_orl)
            change(draft)
            if changed := draft.digest != current.digest:
                self._write(draft)
        return changed

    def listing(self) -> list[Photo]:
        """The enrolled photos, with the deleted ones where they were."""
        self._number_namesakes()
        photos = self.deleted | self.read().photos
        return [photos[key] for key in dict.fromkeys([*self._order, *photos]) if key in photos]

    def _number_namesakes(self) -> None:
        """A deleted person whose name has gone to someone else gets a number after it.

        Otherwise, bringing them back would join the two. A shared photo shows that it is they.
        """
        gallery = self.read()
        people, orphans = set(gallery.people), self._orphans & self.deleted.keys()
        returned = {self.deleted[key].name for key in orphans if key in gallery.photos}
        taken_over = {self.deleted[key].name for key in orphans} & (people - returned)
        for name in taken_over:
            new = free_name(name, people | {photo.name for photo in self.deleted.values()})
            renamed = (
                replace(photo, name=new) if key in orphans and photo.name == name else photo
                for key, photo in self.deleted.items()
            )
            self.deleted = {photo.id: photo for photo in renamed}
        self._orphans = {key for key, photo in self.deleted.items() if photo.name not in people}

    def delete(self, photos: list[Photo]) -> bool:
        def remove(gallery: Gallery) -> None:
            for photo in photos:
                if not gallery.photos.pop(photo.id, None) and photo.id not in self.deleted:
                    raise InputError("Nothing was deleted: another tab has changed this person.")

        self._order = [photo.id for photo in self.listing()]
        changed = self.edit(remove)
        self.deleted |= {photo.id: photo for photo in photos}
        self._number_namesakes()
        return changed

    def bring_back(self, photos: list[Photo]) -> bool:
        if not {photo.id for photo in photos} <= {photo.id for photo in self.listing()}:
            raise InputError("Nothing was brought back: another tab has changed this person.")
        changed = self.edit(lambda gallery: gallery.add(photos))
        self._number_namesakes()
        for photo in photos:
            self.deleted.pop(photo.id, None)
        return changed

    def rename(self, old: str, new: str, merge: bool = False) -> bool:
        """Deleted photos follow, or bringing one back would make one person two."""
        before = self.listing()
        changed = self.edit(lambda gallery: gallery.rename(old, new, merge))
        after = [replace(p, name=clean_name(new)) if p.name == old else p for p in before]
        self.deleted = {now.id: now for was, now in zip(before, after) if was.id in self.deleted}
        self._order = [photo.id for photo in after]
        return changed

    def erase(self) -> bool:
        """Whether there was anything to erase."""
        anything = bool(self._gallery.photos or self.deleted or not self._gallery.with_orl)
        self._gallery, self.deleted = Gallery(with_orl=True), {}
        return anything

    def _write(self, gallery: Gallery) -> None:
        self._gallery = gallery

    def _locked(self) -> AbstractContextManager[None]:
        return nullcontext()


class FolderStore(Store):
    """Each edit reads the file afresh under a lock, so tabs and processes never undo each other.

    A damaged file makes `read`, and so every edit, raise `InputError`: it is never overwritten.
    """

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.path = folder / "gallery.zip"
        self._stamp: tuple[int, ...] | None = None
        if any(folder.glob(LEFTOVERS)):
            with suppress(InputError), self._locked():
                pass  # taking the lock clears them

    def read(self) -> Gallery:
        if (stamp := self._stamp_now()) != self._stamp:
            self._gallery = Gallery.load(self.path) if stamp else Gallery(with_orl=True)
            self._stamp = stamp
        return self._gallery

    def _write(self, gallery: Gallery) -> None:
        gallery.save(self.path)
        self._gallery, self._stamp = gallery, self._stamp_now()

    def erase(self) -> bool:
        with self._locked():
            folder = self.path.parent
            files = [*folder.glob(self.path.name), *folder.glob("gallery-damaged-*.zip")]
            for file in files:
                file.unlink()
            return super().erase() or bool(files)

    def set_aside(self) -> bool:
        """Rename a damaged file, so that a new gallery can start beside it."""
        with self._locked():
            with suppress(InputError):
                self.read()
                return False  # another tab has dealt with it
            names = (self.path.with_name(f"gallery-damaged-{n}.zip") for n in count(1))
            self.path.rename(next(name for name in names if not name.exists()))
        return True

    def _stamp_now(self) -> tuple[int, ...] | None:
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise InputError(f"The gallery could not be read: {error.strerror}.") from error
        return status.st_ino, status.st_mtime_ns, status.st_size

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            with FileLock(self.path.with_name(".lock")):
                for leftover in self.path.parent.glob(LEFTOVERS):
                    shutil.rmtree(leftover)
                yield
        except OSError as error:
            raise InputError(f"The gallery could not be changed: {error.strerror}.") from error
