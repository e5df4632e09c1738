"""What a conversion needs from whatever runs the model."""

from concurrent.futures import Future
from typing import Protocol

from audiobook.engines.kokoro.speech import Clip, Utterance


class Synthesizer(Protocol):
    """Safe to share between threads, and between books."""

    def submit(self, utterance: Utterance) -> Future[Clip]:
        """Queue an utterance without blocking. Cancelling the future withdraws a waiting one."""

    @property
    def appetite(self) -> int:
        """How many unfinished utterances keep every device busy; it grows as devices start."""

    @property
    def devices(self) -> tuple[str, ...]:
        """The names of the devices that have returned audio."""
