"""A book's file, hashed once and read once for each way of reading it."""

import threading
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from pathlib import Path

from audiobook import remedies
from audiobook.book import Book
from audiobook.catalog import books
from audiobook.errors import BookError
from audiobook.events import Listener, ignore
from audiobook.files import file_sha256, stamp_of
from audiobook.readers import check_file_size
from audiobook.settings import Settings

_READINGS_KEPT = 3  # as it is narrated, with nothing put back, and with no notes


class Source:
    """`listener` hears how a slow reading goes, and `cancel` stops it."""

    def __init__(
        self, path: Path, listener: Listener = ignore, cancel: threading.Event | None = None
    ) -> None:
        self.path = path.absolute()
        self._given_path = path  # for messages
        self.stamp = stamp_of(path)
        self._lock = threading.Lock()
        self._read = lru_cache(_READINGS_KEPT)(partial(_read, path, self.stamp, listener, cancel))
        self._known: books.KnownBook | None = None

    @cached_property
    def sha256(self) -> str:
        with suppress(OSError):  # input_sha256 reports it
            check_file_size(self._given_path)
        return input_sha256(self._given_path)

    def read(self, settings: Settings) -> Book:
        """Threads that ask together share one reading."""
        with self._lock:
            return self._read(Settings(**settings.for_reading()))

    def identify(self, settings: Settings) -> books.KnownBook:
        """Which book it is. Content that was never seen before is read with `settings`."""
        if self._known is None:
            self._known = books.identify(self.path, self.sha256, lambda: self.read(settings))
        return self._known


def _read(
    path: Path,
    stamp: str | None,
    listener: Listener,
    cancel: threading.Event | None,
    settings: Settings,
) -> Book:
    from audiobook.reading import read_book

    book = read_book(path, **settings.for_reading(), listener=listener, cancel=cancel)
    if stamp_of(path) != stamp:  # one book's text must not be recorded under another's hash
        raise BookError(f"{path} changed while it was read.", remedies.RETRY)
    return book


def input_sha256(path: Path) -> str:
    try:
        if path.exists() and not path.is_file():
            raise BookError(f"{path} is not a file. Name the file itself.")
        return file_sha256(path)
    except OSError as error:
        raise BookError(
            f"Cannot read {path}: {error.strerror}. Check its name and its permissions."
        ) from error
