"""A worker process, as its parent sees it."""

import contextlib
import itertools
import tempfile
import threading
from collections.abc import Mapping
from concurrent.futures import Future, wait
from typing import Any, Self

from audiobook.events import Event, Listener
from audiobook.processes import messages_from, sender, start_piped
from audiobook.synthesis.devices import CompilingKernels

SLOW_STEP_SECONDS = 1800  # patience for building a model or compiling kernels
_ENVIRONMENT = {
    # Whole utterances side by side beat threads inside one product.
    "OPENBLAS_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    # Have glibc reuse large arrays rather than map and zero fresh pages for each layer, and in one
    # heap: each thread's own would keep its share of them.
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_MMAP_THRESHOLD_": str(128 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(128 << 20),
}


class WorkerError(Exception):
    """The worker crashed, hung or raised. Its work can be tried again."""


class Worker:
    """Calls the methods of the object that `module` serves in a new process, from any thread.

    It is a plain child rather than a `multiprocessing` one, which would import the caller's main
    module again, and could not be given an environment before its libraries load.
    """

    def __init__(
        self,
        listener: Listener,
        environment: Mapping[str, str],
        module: str = "audiobook.synthesis.service",
    ) -> None:
        self._listener = listener
        self._lock = threading.Lock()
        self._tickets = itertools.count()
        self._replies: dict[int, Future[Any]] = {}
        self._cause_of_death: str | None = None
        self._compiling = False
        self._messages_received = 0
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - closed when the process ends
        self._process = start_piped(
            module, environment={**_ENVIRONMENT, **environment}, log=self._log
        )
        assert self._process.stdin
        self._send = sender(self._process.stdin)
        threading.Thread(target=self._read, name="worker replies", daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.kill("it was closed")

    @property
    def has_ended(self) -> bool:
        return self._cause_of_death is not None or self._process.poll() is not None

    def call(self, method: str, *arguments: object, patience_seconds: float) -> Any:
        """Raises the AudiobookError that the method raised, or WorkerError for all else."""
        reply: Future[Any] = Future()
        with self._lock:
            if self._cause_of_death is not None:
                raise WorkerError(self._cause_of_death)
            ticket = next(self._tickets)
            self._replies[ticket] = reply
        # A stalled worker stops reading too, so the sending must not be what we wait on.
        request = ticket, method, arguments
        threading.Thread(target=self._send, args=[request], daemon=True).start()
        # Counting ticks, not reading a clock, lets a suspended machine wake without alarm.
        silent_seconds, heard = 0, self._messages_received
        while not wait([reply], timeout=1).done:
            silent_seconds = silent_seconds + 1 if heard == self._messages_received else 0
            heard = self._messages_received
            if silent_seconds >= (SLOW_STEP_SECONDS if self._compiling else patience_seconds):
                self.kill(f"it did not answer for {silent_seconds} s")
        return reply.result()

    def kill(self, cause: str) -> None:
        """Calls fail at once, since a process stuck in a driver may never end."""
        with self._lock:
            self._cause_of_death = self._cause_of_death or cause
            replies, self._replies = self._replies, {}
        self._process.kill()
        for reply in replies.values():
            reply.set_exception(WorkerError(self._cause_of_death))

    def _read(self) -> None:
        assert self._process.stdin and self._process.stdout
        with self._log, self._process.stdout as pipe:
            for message in messages_from(pipe):
                self._receive(message)
            code = self._process.wait()
            self._log.seek(0)
            last_words = self._log.read().decode(errors="replace").strip().splitlines()[-1:]
        self.kill(": ".join([f"its process ended with code {code}", *last_words]))
        with contextlib.suppress(OSError):
            self._process.stdin.close()

    def _receive(self, message: Event | tuple[int, object]) -> None:
        self._messages_received += 1
        if isinstance(message, Event):
            self._compiling = isinstance(message, CompilingKernels) and not message.finished
            self._listener(message)
            return
        ticket, outcome = message
        with self._lock:
            reply = self._replies.pop(ticket, None)
        if reply and isinstance(outcome, Exception):
            reply.set_exception(outcome)
        elif reply:
            reply.set_result(outcome)
