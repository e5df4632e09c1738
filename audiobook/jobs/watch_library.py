"""Gives each watched book a folder, Author/Series/Title, and a job that fills it."""

import hashlib
import itertools
import os
import threading
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from audiobook.book import Metadata
from audiobook.catalog.books import KnownBook
from audiobook.catalog.manifest import Manifest, all_headers
from audiobook.catalog.names import Names, safe_name
from audiobook.catalog.source import Source
from audiobook.errors import BookError, CancelledError
from audiobook.events import Listener, ignore
from audiobook.files import file_sha256
from audiobook.jobs.events import PassedOver
from audiobook.jobs.job import Job, Status
from audiobook.jobs.log import explained, log
from audiobook.jobs.queue import Queue
from audiobook.readers import book_suffix, check_file_size
from audiobook.settings import Settings

_NO_AUTHOR = "Unknown Author"
# In characters. With the title twice, a whole path stays within Windows's 260.
_AUTHOR_WIDTH, _SERIES_WIDTH, _TITLE_WIDTH = 36, 36, 56
_GROWTH_FACTOR = 1.05  # one book's formats differ in their word counts by less


@dataclass(frozen=True)
class _Entry:
    """A book is known by its content, so that it is not made again under another name."""

    sha256: str
    job: int
    book: Path | None  # None once the file has left the watched folder
    stamp: str
    name: str  # as `folder_names` gives it, joined; empty for a book that cannot be read
    folder: Path


class WatchLibrary:
    """What it has taken is remembered apart from the jobs, which the user may remove."""

    def __init__(self, queue: Queue, folder: Path, settings: Settings) -> None:
        self.folder = folder.resolve()
        self._queue = queue
        self._settings = settings
        self._key = os.fsencode(self.folder)

    def stamps(self) -> dict[Path, str]:
        """The files that have been taken, as they were then."""
        return {entry.book: entry.stamp for entry in self._entries() if entry.book}

    def made(self) -> set[Path]:
        """The files whose audiobooks are made, or are being made."""
        unbegun = {job.id for job in self._queue.jobs() if _can_give_way(job)}
        return {entry.book for entry in self._entries() if entry.book and entry.job not in unbegun}

    def forget_file(self, book: Path) -> None:
        """A later file of that name is another book, and not a new version of this one."""
        statement = "UPDATE shelved SET book = NULL WHERE library = ? AND book = ?"
        self._queue.database.execute(statement, self._key, os.fsencode(book))

    def forget_unmade(self) -> None:
        """Let go of the books whose jobs were removed unfinished, so that they are taken again."""
        statement = "SELECT sha256, job, is_wanted FROM shelved WHERE library = ?"
        rows = self._queue.database.execute(statement, self._key)
        job_ids = {job.id for job in self._queue.jobs()}
        removed = {sha256: is_wanted for sha256, job, is_wanted in rows if job not in job_ids}
        if None in removed.values():  # version 1 did not note it, and kept every manifest
            made = {header.recipe.source_sha256 for _, header in all_headers()}
            removed |= {key: key not in made for key, wanted in removed.items() if wanted is None}
        statement = "UPDATE shelved SET is_wanted = ? WHERE library = ? AND sha256 = ?"
        for sha256, is_wanted in removed.items():
            self._queue.database.execute(statement, is_wanted, self._key, sha256)
        self._queue.database.execute(
            "DELETE FROM shelved WHERE library = ? AND is_wanted", self._key
        )

    def take(
        self,
        book: Path,
        stamp: str,
        listener: Listener = ignore,
        stop: threading.Event | None = None,
    ) -> Job | None:
        """The book's new job, or None if the library has this book already."""
        sha256 = _sha256(book)
        same = next((entry for entry in self._entries() if entry.sha256 == sha256), None)
        if same and not self._has_lost_its_file(same):
            if same.book in (book, None):
                self._save(replace(same, book=book, stamp=stamp))
            return None
        names, known = self._read(Source(book, listener, stop))
        if known and (other := self._other_format(book, known)):
            listener(PassedOver(book, f"the library has this book already, from {other.name}"))
            return None
        return self._queue.database.atomically(
            lambda: self._shelve(book, stamp, sha256, names, known)
        )

    def _has_lost_its_file(self, entry: _Entry) -> bool:
        """The book was renamed or put back, and its job never got to the end."""
        job = self._queue.job(entry.job)
        return bool(job and _is_unmade(job)) and not (entry.book and entry.book.exists())

    def _other_format(self, book: Path, known: KnownBook) -> Path | None:
        """The file in another format that the library has this book from, unless it has grown."""
        for entry in self._entries():
            if entry.sha256 not in known.sizes:
                continue
            job = self._queue.job(entry.job)
            if job and (job.status is Status.FAILED or (_is_unmade(job) and not entry.book)):
                continue
            manifest = _manifest_of(entry.sha256)
            source = job.book if job else entry.book or (manifest and manifest.source)
            spoken = manifest and sum(each.word_count for each in manifest.spoken_chapters())
            has_grown = spoken and known.identity.word_count > _GROWTH_FACTOR * spoken
            if source and book_suffix(source) != book_suffix(book) and not has_grown:
                return source
        return None

    def _read(self, source: Source) -> tuple[tuple[str, ...], KnownBook | None]:
        """The names of its folders, and which book it is."""
        try:
            metadata = source.read(self._settings).metadata
            return folder_names(metadata, self._settings), source.identify(self._settings)
        except CancelledError:
            raise
        except Exception as error:  # noqa: BLE001 - its job will meet this too, and keep the reason
            log.info("%s has no place in the library: %s", source.path, explained(error))
            return (), None

    def _shelve(
        self, book: Path, stamp: str, sha256: str, names: tuple[str, ...], known: KnownBook | None
    ) -> Job:
        name = "/".join(names)
        # These would now read this file, and put it in the folder of the one that it replaced.
        outdated = {job.id for job in self._queue.jobs() if job.book == book and _is_unmade(job)}
        folder = None
        for earlier in self._entries():
            is_version = earlier.sha256 == sha256 or bool(known and earlier.sha256 in known.sizes)
            is_superseded = is_version and (
                earlier.book in (book, None) or earlier.sha256 == sha256
            )
            # With no audiobook yet, a retitled book or a second edition gets a folder of its own.
            has_audiobook = is_version and earlier.name and earlier.folder.exists()
            if has_audiobook or (is_superseded and name and earlier.name == name):
                folder = earlier.folder
            if is_superseded or earlier.job in outdated:
                self._delete(earlier)
        self.forget_file(book)
        taken = {entry.folder for entry in self._entries() if entry.name}
        folder = folder or free_folder(self.folder, names or _unnamed(book), taken)
        settings = replace(self._settings, output=_output_in(folder, self._settings))
        own = {"library": self.folder, "replace_own": True, "book_id": known and known.id}
        (job,) = self._queue.add([book], settings, **own)
        self._save(_Entry(sha256, job.id, book, stamp, name, folder))
        return job

    def _entries(self) -> list[_Entry]:
        statement = "SELECT sha256, job, book, stamp, name, folder FROM shelved WHERE library = ?"
        rows = self._queue.database.execute(statement, self._key)
        return [
            _Entry(sha256, job, book and _path(book), stamp, name, _path(folder))
            for sha256, job, book, stamp, name, folder in rows
        ]

    def _delete(self, entry: _Entry) -> None:
        self._queue.remove(entry.job)
        statement = "DELETE FROM shelved WHERE library = ? AND sha256 = ?"
        self._queue.database.execute(statement, self._key, entry.sha256)

    def _save(self, entry: _Entry) -> None:
        self._queue.database.execute(
            "INSERT INTO shelved (library, sha256, job, book, stamp, name, folder) "
            "VALUES (?, ?, ?, ?, ?, ?, ?) "
            "ON CONFLICT DO UPDATE SET book = excluded.book, stamp = excluded.stamp",
            *(self._key, entry.sha256, entry.job, entry.book and os.fsencode(entry.book)),
            *(entry.stamp, entry.name, os.fsencode(entry.folder)),
        )


def folder_names(metadata: Metadata, settings: Settings) -> tuple[str, ...]:
    author = settings.author or next(filter(None, metadata.authors), _NO_AUTHOR)
    levels = (
        (author, _AUTHOR_WIDTH),
        (metadata.series, _SERIES_WIDTH),
        (settings.title or metadata.title or "Untitled", _TITLE_WIDTH),
    )
    return tuple(safe_name(name[:width]) for name, width in levels if name)


def free_folder(library: Path, names: Sequence[str], taken: Collection[Path]) -> Path:
    """A folder that is no other book's and lies in none, whether or not the disk heeds case."""
    *shelves, title = names
    folder = library
    for name in shelves:
        candidates = _candidates(folder, name, taken)
        folder = next(path for path, _ in candidates if not (path in taken or os.path.isfile(path)))  # noqa: PTH113
    return next(path for path, in_use in _candidates(folder, title, taken) if not in_use)


def _candidates(parent: Path, name: str, taken: Collection[Path]) -> Iterator[tuple[Path, bool]]:
    """Name, Name (2) and so on, each spelled as it already is there, and whether it is in use."""
    promised = (
        parent / each.relative_to(parent).parts[0] for each in taken if parent in each.parents
    )
    in_use = {path.name.casefold(): path for path in (*promised, *parent.glob("*"))}
    for number in itertools.count(1):
        spelling = name if number == 1 else f"{name} ({number})"
        yield in_use.get(spelling.casefold(), parent / spelling), spelling.casefold() in in_use


def _is_unmade(job: Job) -> bool:
    return job.status not in (Status.DONE, Status.CANCELLED)


def _can_give_way(job: Job) -> bool:
    """Whether a better format of its book can take its place with no work lost."""
    return job.status is Status.FAILED or (job.status is Status.QUEUED and not job.progress)


def _manifest_of(sha256: str) -> Manifest | None:
    paths = (path for path, header in all_headers() if header.recipe.source_sha256 == sha256)
    return next(filter(None, map(Manifest.load, paths)), None)


def _unnamed(book: Path) -> tuple[str, ...]:
    return folder_names(Metadata(book.stem), Settings())


def _output_in(folder: Path, settings: Settings) -> Path:
    inside = folder / f"{folder.name}{settings.format.suffixes[0]}"
    # The name X.mp3 stands for a folder X of chapters.
    return folder.with_name(inside.name) if Names(inside, settings).file_a_chapter else inside


def _sha256(book: Path) -> str:
    """Of its path where it cannot be read, so that it still gets a job, and with it a reason."""
    try:
        check_file_size(book)
        return file_sha256(book)
    except (OSError, BookError):
        return hashlib.sha256(os.fsencode(book)).hexdigest()


def _path(stored: bytes) -> Path:
    return Path(os.fsdecode(stored))
