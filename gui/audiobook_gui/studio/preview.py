"""Speaks a short text aloud. One plays at a time, and a newer one takes its place."""

from collections.abc import Generator
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from audiobook.errors import AudiobookError
from audiobook.settings import Settings
from audiobook_gui.bridge import Bridge, OnFailure, discard
from audiobook_gui.studio.client import Studio

SAMPLE_RATE = 24_000
_SAMPLE_BYTES = 2
_BUFFER_MILLISECONDS = 100


class Speaker:
    """The sound card. Opening it can block, so one thread other than the window's owns this."""

    def __init__(self) -> None:
        self._device: Any = None

    def play(self, samples: bytes) -> None:
        import miniaudio

        self.stop()
        try:
            self._device = miniaudio.PlaybackDevice(
                nchannels=1,
                sample_rate=SAMPLE_RATE,
                buffersize_msec=_BUFFER_MILLISECONDS,
                backends=self.backends(),
            )
            next(stream := _stream(samples))
            self._device.start(stream)
        except miniaudio.MiniaudioError as error:
            raise AudiobookError(
                "There is nothing to play sound on. Connect speakers or headphones."
            ) from error

    def stop(self) -> None:
        if self._device:
            self._device.close()
        self._device = None

    def backends(self) -> list[Any]:
        """Left to itself, miniaudio would fall back on one that plays to nowhere."""
        from miniaudio import Backend

        return [each for each in Backend if each not in (Backend.NULL, Backend.CUSTOM)]


def _stream(samples: bytes) -> Generator[bytes, int, None]:
    start, frames = 0, (yield b"")
    while True:
        end = start + frames * _SAMPLE_BYTES
        frames = yield samples[start:end]
        start = end


class Preview(QObject):
    changed = Signal()

    def __init__(self, studio: Studio, report: OnFailure) -> None:
        super().__init__(studio)
        self.text: str | None = None  # what is being prepared or played
        self.playing = False
        self._studio, self._report = studio, report
        self._bridge, self._speaker = Bridge(self), Speaker()
        self._turn = 0
        self._end = QTimer(self, singleShot=True)
        self._end.timeout.connect(self.stop)

    def say(self, text: str, settings: Settings, language: str, book: Path | None) -> None:
        self.stop()
        self._become(text, playing=False)
        then, otherwise = partial(self._play, self._turn), partial(self._fail, self._turn)
        self._studio.ask("speak", text, settings, language, book, then=then, otherwise=otherwise)

    def stop(self) -> None:
        self._turn += 1
        self._end.stop()
        self._bridge.run(self._speaker.stop, discard, self._report)
        self._become(None, playing=False)

    def close(self) -> None:
        self.stop()
        self._bridge.close()

    def _play(self, turn: int, samples: bytes) -> None:
        def began(_: None) -> None:
            if turn == self._turn:
                seconds = len(samples) / _SAMPLE_BYTES / SAMPLE_RATE
                self._end.start(round(1000 * seconds) + _BUFFER_MILLISECONDS)
                self._become(self.text, playing=True)

        if turn == self._turn:
            self._bridge.run(partial(self._speaker.play, samples), began, partial(self._fail, turn))

    def _fail(self, turn: int, error: BaseException) -> None:
        if turn == self._turn:
            self.stop()
            self._report(error)

    def _become(self, text: str | None, *, playing: bool) -> None:
        self.text, self.playing = text, playing
        self.changed.emit()
