"""The utterances that wait for a worker."""

import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass, field

from audiobook.kokoro.speech import Clip, Utterance
from audiobook.synthesis.devices import Processor

FRAMES_PER_TOKEN = 2.6  # typical, at speed 1


@dataclass(eq=False)
class Job:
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
        self._jobs: deque[Job] = deque()

    def submit(self, utterance: Utterance) -> Future[Clip]:
        job = Job(utterance)
        with self.changed:
            self._jobs.append(job)
            self._announce()
        return job.future

    def retry(self, jobs: Iterable[Job]) -> None:
        with self.changed:
            self._jobs.extendleft(reversed(list(jobs)))
            self._announce()

    def close(self, reason: BaseException) -> None:
        """Fail every job that waits, and any that comes later, with the first reason given."""
        with self.changed:
            self.end = self.end or reason
            self._announce()

    def _announce(self) -> None:
        while self.end and self._jobs:
            if _claim(job := self._jobs.popleft()):
                job.future.set_exception(self.end)
        self.changed.notify_all()

    def take(
        self, frames: int, wanted: Callable[[Job], bool] | None = None, only_full: bool = False
    ) -> list[Job]:
        """A batch of about `frames`, halved for each time that its first job has failed."""
        with self.changed:
            batch: list[Job] = []
            total = 0.0
            for job in filter(wanted, self._jobs):
                batch.append(job)
                total += job.expected_frames
                if total >= frames >> len(batch[0].failed_on):
                    break
            else:
                if only_full:
                    return []
            for job in batch:
                self._jobs.remove(job)
            live = [job for job in batch if _claim(job)]
            return live if live or not batch else self.take(frames, wanted, only_full)


def _claim(job: Job) -> bool:
    """False where its caller has withdrawn it."""
    return job.future.running() or job.future.set_running_or_notify_cancel()
