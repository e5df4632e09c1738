"""Where an audiobook goes, and how it comes to be there whole or not at all."""

import hashlib
import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout

from audiobook.conversion.cancelling import POLL_SECONDS, stop_if_set
from audiobook.errors import OutputError, UsageError
from audiobook.events import Listener, WaitingForOutput
from audiobook.paths import replacing, state_folder, writing_in
from audiobook.settings import Format, Settings

# The endings that name a file of each format, the usual one first.
_SUFFIXES = {Format.M4B: (".m4b", ".m4a")}
_ANY_FILE_SUFFIX = re.compile(r"\.[a-z][a-z0-9]{1,3}")


def output_path(book_path: Path, settings: Settings) -> Path:
    """The file that `settings.output` means for this book."""
    suffixes = _SUFFIXES[settings.format]
    target = Path(settings.output or book_path.parent).absolute()
    if settings.output and not _is_folder(target):
        if target.suffix.lower() in suffixes:
            return target
        if _ANY_FILE_SUFFIX.fullmatch(target.suffix):
            raise UsageError(
                f"{settings.output} is neither a folder nor the name of an {settings.format} file. "
                f"End the name in {suffixes[0]}, or make the folder first."
            )
    return target / f"{book_path.stem}{suffixes[0]}"


@dataclass(frozen=True)
class Destination:
    path: Path
    overwrite: bool

    @cached_property
    def manifest_path(self) -> Path:
        place = os.path.normcase(self.path.parent.resolve() / self.path.name)
        return state_folder() / "manifests" / f"{_short_hash(place)}.json"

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
            yield
        finally:
            lock.release()

    def check_free(self) -> None:
        if _is_folder(self.path):
            raise OutputError(f"{self.path} is a folder. Name another output with -o.")
        if os.path.lexists(self.path) and not self.overwrite:
            raise OutputError(
                f"{self.path} already exists, and is not this book with these settings. "
                "Add --overwrite to replace it, or name another output with -o."
            )

    def check_writable(self) -> None:
        """Try the name and the folder, which also clears the scratch file of a killed run."""
        with writing_in(self.path.parent):
            self.path.exists()  # raises if the name is too long
            scratch = self.path.with_name(self._scratch_name)
            scratch.write_bytes(b"\0")
            scratch.unlink()

    @contextmanager
    def publishing(self) -> Iterator[Path]:
        """Yield a scratch file that takes the output's name if the block succeeds."""
        with writing_in(self.path.parent), replacing(self.path, self._scratch_name) as scratch:
            yield scratch
            with scratch.open("r+b") as file:
                os.fsync(file.fileno())
            self.check_free()  # hours may have passed since the first look

    @property
    def _scratch_name(self) -> str:
        """The same for every run that shares the claim, and for no other."""
        return f".{_short_hash(str(self.manifest_path))}.partial"


def _is_folder(path: Path) -> bool:
    """Path.is_dir raises on a forbidden or overlong name, which `check_writable` reports better."""
    return os.path.isdir(path)  # noqa: PTH112


def _acquire(lock: FileLock, seconds: float) -> bool:
    try:
        lock.acquire(seconds)
    except Timeout:
        return False
    return True


def _short_hash(path: str) -> str:
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:32]
