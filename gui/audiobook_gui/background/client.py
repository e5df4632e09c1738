"""The window's side of the background process, which starts at the first request."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVarTuple

from PySide6.QtCore import QObject, QTimer, Signal

from audiobook.events import Event
from audiobook.processes.worker import Worker, WorkerError
from audiobook_gui.background.service import BackgroundService
from audiobook_gui.bridge import Bridge, OnFailure, Value, discard

_IDLE_MILLISECONDS = 30_000
_REQUESTS_AT_ONCE = 6

Arguments = TypeVarTuple("Arguments")


class Background(QObject):
    heard = Signal(Event)
    idle = Signal()

    def __init__(self, parent: QObject, report: OnFailure) -> None:
        super().__init__(parent)
        self._report = report
        self._bridge = Bridge(self, _REQUESTS_AT_ONCE)
        self._worker: Worker[BackgroundService] | None = None
        self._unanswered = 0
        self._idle_timer = QTimer(self, interval=_IDLE_MILLISECONDS)
        self._idle_timer.timeout.connect(self._stop_if_idle)

    @property
    def busy(self) -> bool:
        return self._unanswered > 0

    def ask(
        self,
        method: Callable[[BackgroundService, *Arguments], Value],
        *arguments: *Arguments,
        then: Callable[[Value], object] = discard,
        otherwise: OnFailure | None = None,
    ) -> None:
        """Call the method in the child process. Exactly one of the two callbacks follows."""

        def conclude(callback: Callable[[Any], object], outcome: object) -> None:
            self._unanswered -= 1
            if not self.busy:
                self.idle.emit()
            if isinstance(outcome, WorkerError) and worker is self._worker:
                self._stop()  # it may be broken, and the next request gets a new one
            callback(outcome)

        if self._worker is None or self._worker.has_ended:
            self._worker = Worker(BackgroundService, self._bridge.listener(self.heard.emit))
        worker = self._worker
        self._unanswered += 1
        self._bridge.run(
            lambda: worker.call(method, *arguments),
            partial(conclude, then),
            partial(conclude, otherwise or self._report),
        )

    def keep_warm(self, wanted: bool) -> None:
        """Unless it is wanted, an idle process ends after a while and frees its memory."""
        (self._idle_timer.stop if wanted else self._idle_timer.start)()

    def close(self) -> None:
        self._idle_timer.stop()
        self._stop()
        self._bridge.close()

    def _stop_if_idle(self) -> None:
        if not self.busy:
            self._stop()

    def _stop(self) -> None:
        if self._worker:
            self._worker.kill("it was stopped")
        self._worker = None
