"""The worker pool: every device pulls batches from one backlog, and a failure costs one batch."""

import logging
import math
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from typing import Self

from audiobook import remedies
from audiobook.engines.kokoro.speech import Clip, Utterance
from audiobook.errors import AudiobookError, CancelledError, DeviceError
from audiobook.events import Listener, ignore
from audiobook.models.checksums import Checksums
from audiobook.processes.worker import WorkerError
from audiobook.settings import Device
from audiobook.synthesis.backlog import Backlog, Request
from audiobook.synthesis.devices import DeviceDropped, Setup
from audiobook.synthesis.devices.audio_checks import defect_of
from audiobook.synthesis.devices.selection import choose_setups
from audiobook.synthesis.worker_slot import Station

_log = logging.getLogger(__name__)

_FAILURES_TO_DROP_A_DEVICE = 3
_FAILURES_TO_TRY_ELSEWHERE = 2
_FAILURES_TO_GIVE_UP = 6
_SHORT_CHUNK_FRAMES = 150


class Pool:
    """A `Synthesizer` on this machine's devices. Nothing starts until it is needed.

    `spare_cores` are left free for other programs. `setups` replaces the choice of devices.
    """

    def __init__(
        self,
        device: str = Device.AUTO,
        listener: Listener = ignore,
        *,
        spare_cores: int = 0,
        setups: Sequence[Setup] = (),
    ) -> None:
        self._choose: Callable[[], Sequence[Setup]] = (
            (lambda: setups)
            if setups
            else partial(choose_setups, Device(device), spare_cores, listener)
        )
        self._listener = listener
        self._backlog = Backlog()
        self._changed = self._backlog.changed  # guards everything below
        self._started = False
        self._stations: list[Station] = []
        self._used: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def start(self) -> None:
        """Begin choosing devices and loading the model, and return at once."""
        with self._changed:
            if not self._started:
                self._started = True
                self._in_background(self._open_stations)

    def close(self) -> None:
        self._stop(CancelledError())

    def submit(self, utterance: Utterance) -> Future[Clip]:
        self.start()
        return self._backlog.submit(utterance)

    @property
    def has_stopped(self) -> bool:
        return self._backlog.end is not None

    @property
    def appetite(self) -> int:
        """A batch for each lane, and one more for each worker to find waiting."""
        setups = [station.setup for station in self._stations if not station.setup.reserve]
        return 4 + sum(
            (each.lanes + 1) * max(1, math.ceil(each.batch_frames / _SHORT_CHUNK_FRAMES))
            for each in setups
        )

    @property
    def devices(self) -> tuple[str, ...]:
        with self._changed:
            return tuple(sorted(self._used))

    def _in_background(self, work: Callable[[], None]) -> None:
        def run() -> None:
            try:
                work()
            except Exception as error:  # noqa: BLE001 - it reaches the callers in their futures
                self._stop(error)

        threading.Thread(target=run, name="pool", daemon=True).start()

    def _stop(self, reason: BaseException) -> None:
        with self._changed:
            for station in self._stations:
                station.close()
            self._backlog.close(reason)

    def _open_stations(self) -> None:
        checksums = Checksums()
        stations = [Station(setup, self._listener, checksums) for setup in self._choose()]
        with self._changed:
            self._stations = [] if self.has_stopped else stations
            for station in self._stations:
                for _ in range(station.setup.lanes):
                    self._in_background(partial(self._run_lane, station))

    def _run_lane(self, station: Station) -> None:
        while not station.closed:
            try:
                # Loading comes first, so that a slow starter holds no work back.
                if not station.setup.reserve:
                    station.ready()
            except WorkerError as error:
                self._blame(station, str(error))
                continue
            if batch := self._next_batch(station):
                self._run_batch(station, batch)

    def _next_batch(self, station: Station) -> list[Request]:
        with self._changed:
            while not station.closed:
                # While the device has work, a later lane can afford to wait for a full batch.
                busy = station.batches_in_progress > 0
                wanted = partial(self._suits, station)
                if batch := self._backlog.take(station.setup.batch_frames, wanted, only_full=busy):
                    station.batches_in_progress += 1
                    return batch
                self._changed.wait()
        return []

    def _suits(self, station: Station, request: Request) -> bool:
        """Work goes to the reserves, or stays where it keeps failing, only as a last resort."""

        def reluctance(candidate: Station) -> tuple[int, bool]:
            failures = request.failed_on.count(candidate.setup.processor)
            return failures // _FAILURES_TO_TRY_ELSEWHERE, candidate.setup.reserve

        return reluctance(station) == min(map(reluctance, self._stations))

    def _run_batch(self, station: Station, batch: list[Request]) -> None:
        failed, reason = batch, ""
        try:
            frames = sum(request.expected_frames for request in batch)
            clips = station.speak([request.utterance for request in batch], frames)
            failed = []
            for request, clip in zip(batch, clips, strict=True):
                if defect := defect_of(clip):
                    failed, reason = [*failed, request], defect
                else:
                    with self._changed:
                        self._used.add(station.label)
                    request.future.set_result(clip)
        except WorkerError as error:
            reason = str(error)
        except (AudiobookError, OSError) as error:
            self._stop(error)
        with self._changed:
            station.batches_in_progress -= 1
            self._changed.notify_all()
        if failed:
            self._retry(station, failed, reason)
        else:
            station.failures_in_a_row = 0

    def _retry(self, station: Station, requests: list[Request], reason: str) -> None:
        # A passage that fails everywhere says nothing about the device.
        if any(not request.failed_on for request in requests):
            self._blame(station, reason)
        for request in requests:
            request.failed_on.append(station.setup.processor)
            if len(request.failed_on) >= _FAILURES_TO_GIVE_UP:
                request.future.set_exception(_failure(station, reason))
        self._backlog.retry(request for request in requests if not request.future.done())

    def _blame(self, station: Station, reason: str) -> None:
        with self._changed:
            if station.closed:
                return
            _log.info("A worker on %s failed: %s", station.label, reason)
            station.failures_in_a_row += 1
            # One crash fails the batch of every lane.
            if station.failures_in_a_row < _FAILURES_TO_DROP_A_DEVICE * station.setup.lanes:
                return
            station.close()
            self._stations = [each for each in self._stations if each is not station]
            self._changed.notify_all()
        if self._stations:
            self._listener(DeviceDropped(station.label, reason))
        else:
            self._stop(_failure(station, reason))


def _failure(station: Station, reason: str) -> DeviceError:
    return DeviceError(
        f"The model keeps failing on {station.label}: {reason}. What was finished is kept.",
        remedies.OTHER_DEVICE,
    )
