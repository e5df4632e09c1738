"""Runs a file's reader. One whose library may crash or hang runs in a child process."""

import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from importlib import import_module
from pathlib import Path

from audiobook import readers
from audiobook.cancelling import POLL_SECONDS, stop_if_set
from audiobook.errors import BookError
from audiobook.events import Listener, ignore
from audiobook.manuscript import Manuscript, narrated_words
from audiobook.processes.worker import Service, Worker, WorkerError
from audiobook.readers import BookFormat
from audiobook.readers.recognition import format_of

# How long a reader may go without reporting progress.
PATIENCE_SECONDS = 60
PATIENCE_SECONDS_PER_MEBIBYTE = 10
MOST_PATIENCE_SECONDS = 600

_MOST_ERROR_PAGE_WORDS = 500


def read_manuscript(
    path: Path, listener: Listener = ignore, cancel: threading.Event | None = None
) -> Manuscript:
    found = format_of(path)
    if found.is_isolated:
        return _read_in_child(found, path, listener, cancel or threading.Event())
    manuscript = _read(found, path, listener)
    _refuse_failed_download(path, found, manuscript)
    return manuscript


class ReaderService(Service):
    def read(self, found: BookFormat, path: Path) -> Manuscript:
        return _read(found, path, self.listener)


def _read(found: BookFormat, path: Path, listener: Listener) -> Manuscript:
    reader = import_module(str(found.reader))
    with readers.open_book(path) as file:
        arguments = (path, file, listener) if found.reports_progress else (path, file)
        manuscript: Manuscript = reader.read(*arguments)
    return manuscript


def _read_in_child(
    found: BookFormat, path: Path, listener: Listener, cancel: threading.Event
) -> Manuscript:
    for_size = PATIENCE_SECONDS_PER_MEBIBYTE * path.stat().st_size / 2**20
    patience = min(PATIENCE_SECONDS + for_size, MOST_PATIENCE_SECONDS)
    with (
        # A child that is killed cannot clear away what it unpacked.
        tempfile.TemporaryDirectory(prefix="audiobook-", ignore_cleanup_errors=True) as scratch,
        ThreadPoolExecutor(1, "reader") as thread,
        Worker(ReaderService, listener, {"TMPDIR": scratch}) as worker,
    ):
        reading = thread.submit(
            lambda: worker.call(ReaderService.read, found, path, patience_seconds=patience)
        )
        while not wait([reading], POLL_SECONDS).done:
            stop_if_set(cancel)
        try:
            return reading.result()
        except WorkerError as error:
            raise BookError(
                f"{path} could not be read, because the {found.name} reader failed on it "
                f"({error}). The file may be damaged. Download or export it again, "
                "or use a copy in another format."
            ) from error


def _refuse_failed_download(path: Path, found: BookFormat, manuscript: Manuscript) -> None:
    """A server's error page, saved under the name of the book that it did not send."""
    named = readers.format_by_suffix(path)
    if found not in (readers.TEXT, readers.HTML) or not named or named in (found, readers.HTML):
        return
    is_announced = named.reader and (named.signature or named.member)
    if is_announced and narrated_words(manuscript.passages) <= _MOST_ERROR_PAGE_WORDS:
        article = "an" if named.name[0] in "AEFIOR" else "a"
        raise BookError(
            f"{path} is not {article} {named.name} file, but a short piece of {found.name}, as a "
            f"failed download leaves. Download it again, or name it {found.suffixes[0]} to hear it."
        )
