"""The studio as the window sees it: it starts at the first request, and stays warm."""

import itertools
import os
import pickle
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from audiobook.errors import AudiobookError
from audiobook.events import Event, Listener
from audiobook.processes import module_command
from audiobook_gui.bridge import Bridge, OnFailure, discard

_REST_MILLISECONDS = 30_000


@dataclass(frozen=True)
class _Reply(Event):
    ticket: int
    outcome: object


@dataclass(frozen=True)
class _Ended(Event):
    process: "subprocess.Popen[bytes]"


class Studio(QObject):
    heard = Signal(Event)
    idle = Signal()

    def __init__(self, parent: QObject, report: OnFailure) -> None:
        super().__init__(parent)
        self._report = report
        self._bridge = Bridge(self)
        self._process: subprocess.Popen[bytes] | None = None
        self._tickets = itertools.count()
        self._waiting: dict[int, tuple[Callable[[Any], object], OnFailure]] = {}
        self._rest = QTimer(self, interval=_REST_MILLISECONDS)
        self._rest.timeout.connect(self._stop_if_idle)

    def ask(
        self,
        method: str,
        *arguments: object,
        then: Callable[[Any], object] = discard,
        otherwise: OnFailure | None = None,
    ) -> None:
        """Call a method of `service.Service`. Exactly one of the two callbacks follows."""
        process = self._process = self._process or self._start()
        ticket = next(self._tickets)
        self._waiting[ticket] = then, otherwise or self._report
        self._bridge.run(lambda: _send(process, ticket, method, arguments), discard, self._report)

    def keep_warm(self, wanted: bool) -> None:
        """Unwanted, it soon ends and gives its memory back."""
        (self._rest.stop if wanted else self._rest.start)()

    def close(self) -> None:
        self._stop()
        self._bridge.close()

    def _start(self) -> "subprocess.Popen[bytes]":
        process = subprocess.Popen(
            module_command("audiobook_gui.studio.service"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={"OPENBLAS_NUM_THREADS": "1", **os.environ},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        listener = self._bridge.listener(self._hear)
        threading.Thread(target=_relay, args=(process, listener), daemon=True).start()
        return process

    def _stop_if_idle(self) -> None:
        if not self._waiting:
            self._stop()

    def _stop(self) -> None:
        self._rest.stop()
        if self._process:
            self._process.kill()
        self._process = None

    def _hear(self, event: Event) -> None:
        if isinstance(event, _Reply):
            then, otherwise = self._waiting.pop(event.ticket)
            if not self._waiting:
                self.idle.emit()
            if isinstance(event.outcome, AudiobookError):
                otherwise(event.outcome)
            else:
                then(event.outcome)
        elif not isinstance(event, _Ended):
            self.heard.emit(event)
        elif event.process is self._process:
            self._process = None
            code = event.process.returncode
            error = AudiobookError(f"A background process ended with code {code}. Try again.")
            for ticket in list(self._waiting):
                self._hear(_Reply(ticket, error))


def _send(process: "subprocess.Popen[bytes]", *request: object) -> None:
    assert process.stdin
    with suppress(OSError, ValueError):  # it has ended, which `_relay` reports
        pickle.dump(request, process.stdin)
        process.stdin.flush()


def _relay(process: "subprocess.Popen[bytes]", listener: Listener) -> None:
    assert process.stdout
    with suppress(EOFError, pickle.UnpicklingError, OSError), process:
        while True:
            message = pickle.load(process.stdout)
            listener(message if isinstance(message, Event) else _Reply(*message))
    listener(_Ended(process))
