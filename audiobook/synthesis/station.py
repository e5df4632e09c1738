"""One place in the pool: a device, and the worker process that is kept alive on it."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace

from audiobook.errors import DeviceError
from audiobook.events import Listener
from audiobook.kokoro.packing import LADDER
from audiobook.kokoro.speech import FRAMES_PER_SECOND, Clip, Utterance
from audiobook.synthesis.devices import Setup
from audiobook.synthesis.worker import SLOW_STEP_SECONDS, Worker, WorkerError

# A worker is taken for hung after this much silence, plus a multiple of what its work should take.
PATIENCE_SECONDS = 60.0
_PATIENCE_FACTOR = 10
_SMALLEST_RETREAT = LADDER[2]


class Station:
    def __init__(self, setup: Setup, listener: Listener) -> None:
        self.setup = setup
        self.label = setup.processor.label
        self.failures_in_a_row = 0
        self.batches_in_progress = 0
        self.closed = False
        self._listener = listener
        self._starting = threading.Lock()
        self._worker: Worker | None = None

    def ready(self) -> Worker:
        """The worker with its model loaded; a new one if the last has failed."""
        with self._starting:
            if worker := self._worker:
                return worker
            worker = self._worker = Worker(self._listener, self.setup.processor.environment)
            try:
                if self.closed:
                    raise WorkerError("it was closed")
                # Another process may hold the lock on the download, silently and for long.
                worker.call("load", self.setup, patience_seconds=2 * SLOW_STEP_SECONDS)
            except BaseException:
                self._discard(worker)
                raise
            return worker

    def speak(self, batch: Sequence[Utterance], expected_frames: float) -> list[Clip]:
        worker = self.ready()
        expected_seconds = expected_frames / FRAMES_PER_SECOND / self.setup.speed * self.setup.lanes
        patience = PATIENCE_SECONDS + _PATIENCE_FACTOR * expected_seconds
        try:
            clips: list[Clip] = worker.call("speak", batch, patience_seconds=patience)
        except WorkerError:
            # A driver that has failed once is not to be trusted, and memory is the usual cause.
            if worker is self._worker and self.setup.strip_frames > _SMALLEST_RETREAT:
                self.setup = replace(self.setup, strip_frames=self.setup.strip_frames // 2)
            self._discard(worker)
            raise
        return clips

    def close(self) -> None:
        self.closed = True
        if worker := self._worker:
            self._discard(worker)

    def _discard(self, worker: Worker) -> None:
        if worker is self._worker:
            self._worker = None
        worker.kill("it was stopped")


@contextmanager
def lone_cpu_station(listener: Listener) -> Iterator[Station]:
    """For work outside a pool, where no other worker can take over from one that fails."""
    try:
        with closing(Station(Setup(), listener)) as station:
            yield station
    except WorkerError as error:
        raise DeviceError(
            f"The model does not run on the CPU: {error}. "
            "Free some memory, then run the command again."
        ) from error
