"""How far a conversion has come, how fast it goes, and how long the rest will take."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from itertools import pairwise
from operator import sub
from typing import NamedTuple

from audiobook.book import Chapter
from audiobook.conversion.plan import Line
from audiobook.events import Listener, Progress

_WINDOW_SECONDS = 120.0
_READING_SECONDS = 0.5  # closer readings are merged, which bounds the history
_LEAST_SECONDS = 2.0
# Workers finish in waves, and stand idle among stored clips, so a device's speed takes more.
_STEADY_SECONDS = 20.0
_STEADY_LINES = 10
_MOST_SKIPPED_PER_WORKED = 0.25


class _Reading(NamedTuple):
    """A stage's totals at one moment."""

    time: float
    worked: int  # letters
    skipped: int  # letters


class _Stage:
    """Letters through one stage. Its pace is the recent one, from its first result on."""

    def __init__(self, letters: int) -> None:
        self.letters_left = letters
        self._lines = self._worked = self._skipped = 0
        self._history: deque[_Reading] = deque()

    def skip(self, letters: int) -> None:
        self.letters_left = max(self.letters_left - letters, 0)
        self._skipped += letters

    def work(self, letters: int, now: float) -> None:
        self.letters_left = max(self.letters_left - letters, 0)
        self._lines += 1
        self._worked += letters
        history = self._history
        if len(history) > 1 and history[-1].time - history[-2].time < _READING_SECONDS:
            history.pop()
        history.append(_Reading(now, self._worked, self._skipped))
        while len(history) > 2 and now - history[1].time > _WINDOW_SECONDS:
            history.popleft()

    @property
    def letters_per_second(self) -> float | None:
        """Skips that keep coming, as after a correction, count. One long skip says nothing."""
        recent = self._recent()
        if recent.time < _LEAST_SECONDS or not (recent.time and recent.worked):
            return None
        skips = (later.skipped - earlier.skipped for earlier, later in pairwise(self._history))
        return (recent.worked + (recent.skipped and recent.skipped - max(skips))) / recent.time

    @property
    def steady_letters_per_second(self) -> float | None:
        """Its pace at work, if it has had enough work, with few breaks, for that to be true."""
        recent = self._recent()
        if recent.time <= _STEADY_SECONDS or self._lines < _STEADY_LINES:
            return None
        if recent.skipped > _MOST_SKIPPED_PER_WORKED * recent.worked:
            return None
        return recent.worked / recent.time

    def _recent(self) -> _Reading:
        if not self._history:
            return _Reading(0, 0, 0)
        return _Reading(*map(sub, self._history[-1], self._history[0]))


class ProgressMeter:
    """Times synthesis and encoding apart, and trusts the slower.

    So neither loading the model nor racing through stored clips colours the time left.
    """

    def __init__(
        self,
        chapters: Sequence[Chapter],
        listener: Listener,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._letters = max(sum(_letters(chapter.text) for chapter in chapters), 1)
        self._synthesis = _Stage(self._letters)
        self._encoding = _Stage(self._letters)
        self._chapter = chapters[0]
        self._audio_seconds = 0.0
        self._listener = listener
        self._clock = clock

    def reused(self, line: Line) -> None:
        self._synthesis.skip(_letters(line.chunk.text))

    def synthesized(self, line: Line) -> None:
        self._synthesis.work(_letters(line.chunk.text), self._clock())
        self.report()

    def encoded(self, line: Line, seconds: float) -> None:
        self._encoding.work(_letters(line.chunk.text), self._clock())
        self._chapter = line.chapter
        self._audio_seconds += seconds
        self.report()

    def report(self) -> None:
        done = self._letters - self._encoding.letters_left
        speed = seconds_left = device_speed = None
        if done and (slowest := self._slowest_stage()):
            seconds_left, letters_per_second = slowest
            speed = letters_per_second * self._audio_seconds / done
        if done and (steady := self._synthesis.steady_letters_per_second):
            # A device that outruns the encoders finishes no book the sooner for it.
            steady = min(steady, self._encoding.letters_per_second or steady)
            device_speed = steady * self._audio_seconds / done
        self._listener(
            Progress(
                self._chapter.number,
                self._chapter.title,
                done / self._letters,
                self._audio_seconds,
                speed,
                seconds_left,
                device_speed,
            )
        )

    def _slowest_stage(self) -> tuple[float, float] | None:
        """Its seconds left and its pace; None while a stage with work left is not yet timed."""
        estimates = []
        for stage in (self._synthesis, self._encoding):
            if pace := stage.letters_per_second:
                estimates.append((stage.letters_left / pace, pace))
            elif stage.letters_left:
                return None
        return max(estimates, default=None)


def _letters(text: str) -> int:
    """The measure of work. Spaces and ornaments are left out, because chunks may drop them."""
    return sum(map(str.isalnum, text))
