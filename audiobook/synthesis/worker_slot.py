"""One place in the pool: a device, and the worker process that is kept alive on it."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from audiobook import remedies
from audiobook.engines.kokoro import model_cache as forms
from audiobook.engines.kokoro.lowerings.packing import LADDER
from audiobook.engines.kokoro.network import PROSODY, VOCODER
from audiobook.engines.kokoro.speech import FRAMES_PER_SECOND, Clip, Utterance
from audiobook.errors import DeviceError
from audiobook.events import Listener
from audiobook.models.checksums import Checksums, FileState
from audiobook.processes.worker import WorkerError
from audiobook.settings import Device
from audiobook.synthesis.devices import Setup
from audiobook.synthesis.service import SLOW_STEP_SECONDS, DeviceService, DeviceWorker

# A worker is taken for hung after this much silence, plus a multiple of what its work should take.
PATIENCE_SECONDS = 60.0
_PATIENCE_FACTOR = 10
_SMALLEST_RETREAT = LADDER[2]
# Another process may hold the lock on the download, silently and for long.
_LOAD_SECONDS = 2 * SLOW_STEP_SECONDS
_RELOADS_FOR_A_BATCH = 2


class _Loaded(NamedTuple):
    worker: DeviceWorker
    files: dict[Path, FileState]  # the model's, as they were when the worker loaded them


class Station:
    """Stations that share `checksums` read the model's files once between them."""

    def __init__(
        self, setup: Setup, listener: Listener, checksums: Checksums | None = None
    ) -> None:
        self.setup = setup
        self.label = setup.processor.label
        self.failures_in_a_row = 0
        self.batches_in_progress = 0
        self.closed = False
        self._listener = listener
        self._starting = threading.Lock()
        self._checksums = checksums or Checksums()
        self._worker: DeviceWorker | None = None
        self._files: dict[Path, FileState] = {}

    def ready(self) -> _Loaded:
        """The worker with its model loaded; a new one if the last has failed."""
        with self._starting:
            if worker := self._worker:
                return _Loaded(worker, self._files)
            worker = self._worker = DeviceWorker(self._listener, self.setup.processor.environment)
            try:
                if self.closed:
                    raise WorkerError("it was closed")
                checked = self._check_forms()  # while the worker's process starts
                self._files = worker.call(
                    DeviceService.load, self.setup, checked, patience_seconds=_LOAD_SECONDS
                )
            except BaseException:
                self._discard(worker)
                raise
            return _Loaded(worker, self._files)

    def speak(self, batch: Sequence[Utterance], expected_frames: float) -> list[Clip]:
        """Clips are returned only if the model's files are still as they were when checked."""
        expected_seconds = expected_frames / FRAMES_PER_SECOND / self.setup.speed * self.setup.lanes
        patience = PATIENCE_SECONDS + _PATIENCE_FACTOR * expected_seconds
        for _ in range(1 + _RELOADS_FOR_A_BATCH):
            worker, files = self.ready()
            try:
                clips = worker.call(DeviceService.speak, batch, patience_seconds=patience)
                if self._checksums.are_unchanged(files):
                    return clips
            except WorkerError:
                if self._checksums.are_unchanged(files):  # otherwise the device is not to blame
                    self._retreat(worker)
                    raise
            self._discard(worker)
        raise WorkerError("the model's files keep changing")

    def _check_forms(self) -> dict[Path, FileState]:
        built = forms.Forms(self._listener, checksums=self._checksums)
        for form in forms_for(self.setup):
            built.find(form)
        return self._checksums.known

    def _retreat(self, worker: DeviceWorker) -> None:
        """A driver that has failed once is not to be trusted, and memory is the usual cause."""
        if worker is self._worker and self.setup.strip_frames > _SMALLEST_RETREAT:
            self.setup = replace(self.setup, strip_frames=self.setup.strip_frames // 2)
        self._discard(worker)

    def close(self) -> None:
        self.closed = True
        if worker := self._worker:
            self._discard(worker)

    def _discard(self, worker: DeviceWorker) -> None:
        if worker is self._worker:
            self._worker = None
        worker.kill("it was stopped")


def forms_for(setup: Setup) -> list[forms.Form]:
    """The forms that a worker with this setup loads."""
    if setup.processor.backend is Device.CPU:
        return [forms.RECURRENT, forms.PRODUCT, *map(forms.cpu_form, (PROSODY, VOCODER))]
    if setup.processor.backend is Device.NCNN:
        return [forms.RECURRENT, *map(forms.ncnn_form, (PROSODY, VOCODER))]
    strips = forms.strip_form(PROSODY, half=False), forms.strip_form(VOCODER, setup.half)
    return [forms.RECURRENT, *strips]


def check_built_forms(listener: Listener) -> None:
    """Repair the forms of every back end. Building takes memory, so a worker does it."""
    with _failing_as_the_cpu(), DeviceWorker(listener, {}) as worker:
        worker.call(DeviceService.check_built_forms, patience_seconds=_LOAD_SECONDS)


@contextmanager
def lone_cpu_station(listener: Listener) -> Iterator[Station]:
    """For work outside a pool, where no other worker can take over from one that fails."""
    with _failing_as_the_cpu(), closing(Station(Setup(), listener)) as station:
        yield station


@contextmanager
def _failing_as_the_cpu() -> Iterator[None]:
    try:
        yield
    except WorkerError as error:
        raise DeviceError(
            f"The model does not run on the CPU: {error}.", remedies.FREE_MEMORY
        ) from error
