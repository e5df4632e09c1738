"""The utterances that wait for a worker."""

import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass, field

from audiobook.engines.kokoro.speech import Clip, Utterance
from audiobook.synthesis.devices import Processor

FRAMES_PER_TOKEN = 2.6  # typical, at speed 1


@dataclass(eq=False)
class Request:
    utterance: Utterance
    future: Future[Clip] = field(default_factory=Future)
    failed_on: list[Processor] = field(default_factory=list)  # one for each failure

    @property
    def expected_frames(self) -> float:
        return len(self.utterance.tokens) * FRAMES_PER_TOKEN / self.utterance.speed


class Backlog:
    """First in, first out, but for retries, which go to the front."""

    def __init__(self) -> None:
        self.changed = threading.Condition()
        self.end: BaseException | None = None  # why no more work can be done
        self._requests: deque[Request] = deque()

    def submit(self, utterance: Utterance) -> Future[Clip]:
        request = Request(utterance)
        with self.changed:
            self._requests.append(request)
            self._announce()
        return request.future

    def retry(self, requests: Iterable[Request]) -> None:
        with self.changed:
            self._requests.extendleft(reversed(list(requests)))
            self._announce()

    def close(self, reason: BaseException) -> None:
        """Fail every request that waits, and any that comes later, with the first reason given."""
        with self.changed:
            self.end = self.end or reason
            self._announce()

    def _announce(self) -> None:
        while self.end and self._requests:
            if _claim(request := self._requests.popleft()):
                request.future.set_exception(self.end)
        self.changed.notify_all()

    def take(
        self, frames: int, wanted: Callable[[Request], bool] | None = None, only_full: bool = False
    ) -> list[Request]:
        """A batch of about `frames`, halved for each time that its first request has failed."""
        with self.changed:
            batch: list[Request] = []
            total = 0.0
            for request in filter(wanted, self._requests):
                batch.append(request)
                total += request.expected_frames
                if total >= frames >> len(batch[0].failed_on):
                    break
            else:
                if only_full:
                    return []
            for request in batch:
                self._requests.remove(request)
            live = [request for request in batch if _claim(request)]
            return live if live or not batch else self.take(frames, wanted, only_full)


def _claim(request: Request) -> bool:
    """False where its caller has withdrawn it."""
    return request.future.running() or request.future.set_running_or_notify_cancel()
