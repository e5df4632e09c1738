"""Plays 16-bit samples through the system's sound service."""

from collections.abc import Generator
from typing import Any

from audiobook.audio import OUTPUT_SAMPLE_RATE
from audiobook.errors import AudiobookError

_SAMPLE_BYTES = 2
_BUFFER_MILLISECONDS = 100


class Player:
    """The sound card. Opening it can block, so one thread other than the window's owns this."""

    def __init__(self) -> None:
        self._device: Any = None

    def play(self, samples: bytes) -> None:
        import miniaudio

        self.stop()
        try:
            self._device = miniaudio.PlaybackDevice(
                nchannels=1,
                sample_rate=OUTPUT_SAMPLE_RATE,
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


def playing_milliseconds(samples: bytes) -> int:
    return round(1000 * len(samples) / _SAMPLE_BYTES / OUTPUT_SAMPLE_RATE) + _BUFFER_MILLISECONDS


def _stream(samples: bytes) -> Generator[bytes, int, None]:
    start, frames = 0, (yield b"")
    while True:
        end = start + frames * _SAMPLE_BYTES
        frames = yield samples[start:end]
        start = end
