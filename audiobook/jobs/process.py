"""Checks or runs the queue in a child process, so that a window never waits for either."""

import threading
from dataclasses import replace
from enum import StrEnum

from audiobook.errors import AudiobookError
from audiobook.events import Event, Listener, ignore
from audiobook.jobs.events import JobEnded, ProcessEnded
from audiobook.jobs.log import explained
from audiobook.jobs.queue import Queue
from audiobook.processes.worker import Service, Worker, WorkerError


class Task(StrEnum):
    CHECK = "check"  # give each waiting job its summary and cover, or its reason to fail
    RUN = "run"
    RUN_IN_BACKGROUND = "background"


class QueueService(Service):
    def __init__(self, listener: Listener) -> None:
        super().__init__(listener)
        self._stopping = threading.Event()

    def work(self, task: Task) -> None:
        from audiobook.jobs.checking import check_new_jobs
        from audiobook.jobs.runner import Runner

        try:
            with Queue() as queue:
                if task is Task.CHECK:
                    check_new_jobs(queue, self._relay, self._stopping)
                else:
                    background = task is Task.RUN_IN_BACKGROUND
                    Runner(queue, self._relay, background=background).run(self._stopping)
        except Exception as error:
            raise explained(error) from error

    def stop(self) -> None:
        self._stopping.set()

    def _relay(self, event: Event) -> None:
        # Unpickling a Result would make the parent import the whole core.
        self.listener(replace(event, result=None) if isinstance(event, JobEnded) else event)


class QueueProcess:
    """Starts at once, and ends when no work is left, on `stop`, or when this process ends.

    `listener` hears the child's events on another thread, and last of all `ProcessEnded`.
    """

    def __init__(self, task: Task, listener: Listener = ignore) -> None:
        self._listener = listener
        self._worker = Worker(QueueService, listener)
        self._thread = threading.Thread(target=self._run, args=[task], name="queue", daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        """Until its last event has been heard."""
        return self._thread.is_alive()

    def stop(self) -> None:
        """Returns at once. The running jobs keep their work, and are queued again."""
        self._worker.stop()

    def wait(self, seconds: float | None = None) -> bool:
        """Whether it ended in that time."""
        self._thread.join(seconds)
        return not self.running

    def _run(self, task: Task) -> None:
        error = None
        try:
            self._worker.call(QueueService.work, task)
        except AudiobookError as failure:
            error = failure
        except WorkerError:
            pass  # the exit code tells a crash from a stop that came before the work began
        self.stop()
        if (code := self._worker.join()) and not error:
            error = AudiobookError(
                f"The conversion's process ended with code {code}. Start again to go on."
            )
        self._listener(ProcessEnded(error))
