"""Runs a reader in a child process, so that a library's crash or hang fails one book."""

import faulthandler
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path

from audiobook.cancelling import POLL_SECONDS, stop_if_set
from audiobook.errors import BookError
from audiobook.events import Event, Listener
from audiobook.manuscript import Manuscript
from audiobook.processes.worker import Service, Worker, WorkerError
from audiobook.readers import BookFormat
from audiobook.readers.running import run_reader

# How long a reader may go without reporting progress.
PATIENCE_SECONDS = 60
PATIENCE_SECONDS_PER_MEBIBYTE = 10
MOST_PATIENCE_SECONDS = 600


class ReaderService(Service):
    def read(self, found: BookFormat, path: Path, patience_seconds: float) -> Manuscript:
        """A hung library may keep the child from noticing that its parent has died.

        So it has a watchdog of its own, the only one that works without the interpreter's lock.
        """
        watch = partial(faulthandler.dump_traceback_later, 2 * patience_seconds, exit=True)

        def pass_on(event: Event) -> None:
            faulthandler.cancel_dump_traceback_later()  # a suspended parent makes sending wait
            self.listener(event)
            watch()

        watch()
        try:
            return run_reader(found, path, pass_on)
        finally:
            faulthandler.cancel_dump_traceback_later()


def read_in_child(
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
            lambda: worker.call(
                ReaderService.read, found, path, patience, patience_seconds=patience
            )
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
