"""How an audiobook's files reach their place: whole, and over nothing that is not ours."""

import hashlib
import os
import shutil
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout

from audiobook.conversion.cancelling import POLL_SECONDS, stop_if_set
from audiobook.conversion.manifest import SUFFIX, Manifest, manifests_folder
from audiobook.conversion.naming import Names, is_folder, is_windows_name, output_path
from audiobook.conversion.recipe import Recipe
from audiobook.errors import OutputError
from audiobook.events import Listener, WaitingForOutput
from audiobook.files import move_over, writing_in
from audiobook.settings import Settings


class Destination:
    """`replace_own` lets it replace, without `overwrite`, what was made here from the same book."""

    def __init__(self, book_path: Path, settings: Settings, replace_own: bool = False) -> None:
        self.source = book_path.absolute()
        self.recipe = Recipe.of(book_path, settings)
        self.path = output_path(book_path, settings)
        self.names = Names(self.path, settings)
        place = os.path.normcase(self.path.parent.resolve() / self.path.name)
        self.id = hashlib.sha256(os.fsencode(place)).hexdigest()[:32]
        self.manifest_path = manifests_folder() / f"{self.id}{SUFFIX}"
        # The manifest of files that are taking their names, which no system does all at once.
        self._pending_path = self.manifest_path.with_suffix(".pending")
        self._scratch = self.path.with_name(f".{self.id}.partial")
        self._overwrite = settings.overwrite
        self._replace_own = replace_own

    @contextmanager
    def claimed(self, listener: Listener, cancel: threading.Event) -> Iterator[None]:
        """Keep other conversions off this output. The system frees the claim of a killed one."""
        lock = FileLock(self.manifest_path.with_suffix(".lock"))
        with writing_in(self.manifest_path.parent):
            if not _acquire(lock, 0):
                listener(WaitingForOutput(self.path))
                while not _acquire(lock, POLL_SECONDS):
                    stop_if_set(cancel)
        try:
            self._clear_scratch()
            yield
        finally:
            lock.release()

    @cached_property
    def manifest(self) -> Manifest | None:
        """Of the last conversion that ended here."""
        return Manifest.load(self.manifest_path)

    @cached_property
    def records(self) -> list[Manifest]:
        """The manifests that may describe files which are here now."""
        return list(filter(None, (self.manifest, Manifest.load(self._pending_path))))

    def check_free(self, paths: list[Path] | None = None) -> None:
        """Raise if a file is in the way of `paths`, or else of any name that may be needed."""
        for path in self.names.taken() if paths is None else filter(os.path.lexists, paths):
            if is_folder(path):
                raise OutputError(f"{path} is a folder. Name another output with -o.")
            if path.resolve() == self.source.resolve():
                raise OutputError(f"{path} is the book itself. Name another output with -o.")
            if not (self._overwrite or self._is_replaceable(path)):
                raise OutputError(
                    f"{path} already exists, and is not this book with these settings. "
                    "Add --overwrite to replace it, or name another output with -o."
                )

    def check_writable(self) -> None:
        """Try the names and the folders, and leave nothing behind."""
        nearest = nearest_existing(self.path.parent)
        for folder in {nearest, nearest_existing(self.names.folder)}:
            with writing_in(folder), tempfile.TemporaryFile(dir=folder, buffering=0) as file:
                file.write(b"\0")
        for name in self.path.relative_to(nearest).parts:
            with writing_in(nearest):
                (nearest / name).exists()  # raises if the name is too long, except on Windows
            if os.name == "nt" and name != ".." and not is_windows_name(name):
                raise OutputError(
                    f"Cannot write {self.path}: Windows does not allow the name {name}. "
                    'Give a shorter one, with none of <>:"|?*.'
                )

    @contextmanager
    def drafting(self) -> Iterator[Path]:
        """Yield an empty hidden folder on the output's disk."""
        try:
            with writing_in(self.path.parent):
                self._scratch.mkdir(exist_ok=True)
                yield self._scratch
        finally:
            self._clear_scratch()

    def publish(self, drafts: Mapping[Path, Path], manifest: Manifest) -> None:
        """Give each draft its name, and remove our earlier files that none of them replaces."""
        self.check_free(list(drafts))  # hours may have passed since the first look
        earlier = {path for record in self.records for path in record.paths(self.path)}
        outdated = list(filter(self._is_replaceable, earlier - drafts.keys()))
        for draft in drafts.values():
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
        # First, so that no kill can leave a file that a rerun takes for a stranger's.
        manifest.save(self._pending_path)
        for path in outdated:  # before, since it may be a new name but for its capitals
            path.unlink(missing_ok=True)
        for path, draft in drafts.items():
            path.parent.mkdir(exist_ok=True)
            move_over(draft, path)
        with writing_in(self.manifest_path.parent):
            move_over(self._pending_path, self.manifest_path)

    def _is_replaceable(self, path: Path) -> bool:
        """Whether it is an unchanged file of ours, from a conversion that this one may replace."""
        return any(record.describes(path, self.path) for record in self._superseded)

    @cached_property
    def _superseded(self) -> list[Manifest]:
        is_resumed = any(
            record.recipe == self.recipe
            and not (record is self.manifest and record.is_intact(self.path))
            for record in self.records
        )
        return [
            record
            for record in self.records
            if self._overwrite
            or is_resumed
            or (record.source == self.source and (self._replace_own or record.settings.sample))
        ]

    def _clear_scratch(self) -> None:
        # Where it cannot be removed, the folder cannot be written either, and that is reported.
        shutil.rmtree(self._scratch, ignore_errors=True)


def nearest_existing(path: Path) -> Path:
    return next(filter(os.path.lexists, (path, *path.parents)), path)


def _acquire(lock: FileLock, seconds: float) -> bool:
    try:
        lock.acquire(seconds)
    except Timeout:
        return False
    return True
