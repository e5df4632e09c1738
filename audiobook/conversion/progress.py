"""How far a conversion has come, how fast it goes, and how long the rest will take."""

import time
from collections import deque
from collections.abc import Callable, Sequence

from audiobook.book import Chapter
from audiobook.conversion.plan import Line
from audiobook.events import Listener, Progress

_WINDOW_SECONDS = 120.0
_LEAST_SECONDS = 2.0


class _Stage:
    """Letters through one stage. Its pace is the recent one, from its first result on."""

    def __init__(self, letters: int) -> None:
        self.letters_left = letters
        self._worked = 0
        self._history: deque[tuple[float, int]] = deque()

    def skip(self, letters: int) -> None:
        self.letters_left = max(self.letters_left - letters, 0)

    def work(self, letters: int, now: float) -> None:
        self.skip(letters)
        self._worked += letters
        self._history.append((now, self._worked))
        while len(self._history) > 2 and now - self._history[1][0] > _WINDOW_SECONDS:
            self._history.popleft()

    @property
    def letters_per_second(self) -> float | None:
        if not self._history:
            return None
        (first_time, first), (last_time, last) = self._history[0], self._history[-1]
        if last_time - first_time < _LEAST_SECONDS or last == first:
            return None
        return (last - first) / (last_time - first_time)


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
        speed = seconds_left = None
        if done and (slowest := self._slowest_stage()):
            seconds_left, letters_per_second = slowest
            speed = letters_per_second * self._audio_seconds / done
        self._listener(
            Progress(
                self._chapter.number,
                self._chapter.title,
                done / self._letters,
                self._audio_seconds,
                speed,
                seconds_left,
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
