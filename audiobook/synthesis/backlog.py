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
        self._jobs: deque[Job] = deque()

    def add(self, job: Job) -> None:
        with self.changed:
            self._jobs.append(job)
            self.changed.notify_all()

    def retry(self, jobs: Iterable[Job]) -> None:
        with self.changed:
            self._jobs.extendleft(reversed(list(jobs)))
            self.changed.notify_all()

    def take(self, frames: int, wanted: Callable[[Job], bool], only_full: bool) -> list[Job]:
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

    def fail_all(self, error: BaseException) -> None:
        with self.changed:
            jobs, self._jobs = self._jobs, deque()
        for job in filter(_claim, jobs):
            job.future.set_exception(error)


def _claim(job: Job) -> bool:
    """False where its caller has withdrawn it."""
    return job.future.running() or job.future.set_running_or_notify_cancel()
