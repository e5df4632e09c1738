"""Speaks a short text aloud. One plays at a time, and a newer one takes its place."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from audiobook.settings import Settings
from audiobook_gui.background.client import Background
from audiobook_gui.background.player import Player, playing_milliseconds
from audiobook_gui.background.service import BackgroundService
from audiobook_gui.bridge import Bridge, OnFailure, discard


class Preview(QObject):
    changed = Signal()

    def __init__(self, background: Background, report: OnFailure) -> None:
        super().__init__(background)
        self.text: str | None = None  # what is being prepared or played
        self.playing = False
        self._background, self._report = background, report
        self._bridge, self._player = Bridge(self), Player()
        self._turn = 0
        self._end = QTimer(self, singleShot=True)
        self._end.timeout.connect(self.stop)

    def say(self, text: str, settings: Settings, language: str, book: Path | None) -> None:
        self.stop()
        self._become(text, playing=False)
        then, otherwise = partial(self._play, self._turn), partial(self._fail, self._turn)
        self._background.ask(
            BackgroundService.speak, text, settings, language, book, then=then, otherwise=otherwise
        )

    def stop(self) -> None:
        self._turn += 1
        self._end.stop()
        self._bridge.run(self._player.stop, discard, self._report)
        self._become(None, playing=False)

    def close(self) -> None:
        self.stop()
        self._bridge.close()

    def _play(self, turn: int, samples: bytes) -> None:
        def began(_: None) -> None:
            if turn == self._turn:
                self._end.start(playing_milliseconds(samples))
                self._become(self.text, playing=True)

        if turn == self._turn:
            self._bridge.run(partial(self._player.play, samples), began, partial(self._fail, turn))

    def _fail(self, turn: int, error: BaseException) -> None:
        if turn == self._turn:
            self.stop()
            self._report(error)

    def _become(self, text: str | None, *, playing: bool) -> None:
        self.text, self.playing = text, playing
        self.changed.emit()
