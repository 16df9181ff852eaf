"""Where a gallery lives between edits: in memory, or in a folder."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock

from facecore.errors import InputError
from facecore.identification.gallery import Gallery

Edit = Callable[[Gallery], object]


class Store:
    """A gallery in memory, at first the ORL people. An edit happens whole or not at all."""

    def __init__(self) -> None:
        self._gallery = Gallery(with_orl=True)

    def read(self) -> Gallery:
        return self._gallery

    def edit(self, change: Edit) -> None:
        self._gallery = self._changed(change)

    def erase(self) -> None:
        self._gallery = Gallery(with_orl=True)

    def _changed(self, change: Edit) -> Gallery:
        current = self.read()
        draft = Gallery(current.photos.values(), current.with_orl)
        change(draft)
        return draft


class FolderStore(Store):
    """Each edit reads the file afresh under a lock, so tabs and processes never undo each other.

    A damaged file makes `read`, and so every edit, raise `InputError`: it is never overwritten.
    """

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.path = folder / "gallery.zip"
        self._stamp: tuple[int, ...] | None = None

    def read(self) -> Gallery:
        if (stamp := self._stamp_now()) != self._stamp:
            self._gallery = Gallery.load(self.path) if stamp else Gallery(with_orl=True)
            self._stamp = stamp
        return self._gallery

    def edit(self, change: Edit) -> None:
        with self._locked():
            draft = self._changed(change)
            draft.save(self.path)
            self._gallery, self._stamp = draft, self._stamp_now()

    def erase(self) -> None:
        with self._locked():
            for file in (self.path, *self.path.parent.glob("gallery-damaged-*.zip")):
                file.unlink(missing_ok=True)
            for leftover in self.path.parent.glob(".saving-*"):  # from a process that was killed
                shutil.rmtree(leftover)

    def set_aside(self) -> None:
        """Rename a damaged file, so that a new gallery can start beside it."""
        with self._locked():
            with suppress(InputError):
                self.read()
                return  # another tab has dealt with it
            names = (self.path.with_name(f"gallery-damaged-{n}.zip") for n in count(1))
            self.path.rename(next(name for name in names if not name.exists()))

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
                yield
        except OSError as error:
            raise InputError(f"The gallery could not be changed: {error.strerror}.") from error
