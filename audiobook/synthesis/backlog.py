"""The utterances that wait for a worker."""

import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass, field

from audiobook.hardware import Processor
from audiobook.speech import Clip, Utterance


@dataclass(eq=False)
class Request:
    utterance: Utterance
    future: Future[Clip] = field(default_factory=Future)
    failed_on: list[Processor] = field(default_factory=list)  # one for each failure


class Backlog:
    """First in, first out, except that retries go to the front."""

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
        self,
        seconds: float,
        wanted: Callable[[Request], bool] | None = None,
        only_full: bool = False,
    ) -> list[Request]:
        """About `seconds` of audio, halved for each time that the first request has failed."""
        with self.changed:
            batch: list[Request] = []
            total = 0.0
            for request in filter(wanted, self._requests):
                batch.append(request)
                total += request.utterance.expected_seconds
                if total >= seconds / 2 ** len(batch[0].failed_on):
                    break
            else:
                if only_full:
                    return []
            for request in batch:
                self._requests.remove(request)
            live = [request for request in batch if _claim(request)]
            return live if live or not batch else self.take(seconds, wanted, only_full)


def _claim(request: Request) -> bool:
    """False where its caller has withdrawn it."""
    return request.future.running() or request.future.set_running_or_notify_cancel()
