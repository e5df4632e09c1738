"""Checks or runs the queue in a child process, so that a window's own never waits on either."""

import threading
from enum import StrEnum

from audiobook.events import Event, Listener, ignore
from audiobook.jobs.events import ProcessEnded
from audiobook.processes import messages_from, start_piped


class Task(StrEnum):
    CHECK = "check"  # give each waiting job its summary and cover, or its reason to fail
    RUN = "run"
    RUN_IN_BACKGROUND = "background"


class QueueProcess:
    """Starts at once, and ends when no work is left, on `stop`, or when this process ends.

    `listener` hears the child's events on another thread, and last of all `ProcessEnded`.
    """

    def __init__(self, task: Task, listener: Listener = ignore) -> None:
        self._listener = listener
        self._process = start_piped("audiobook.jobs", task)
        self._reader = threading.Thread(target=self._relay, name="queue events", daemon=True)
        self._reader.start()

    @property
    def running(self) -> bool:
        """Until its last event has been heard."""
        return self._reader.is_alive()

    def stop(self) -> None:
        """Returns at once. The running jobs keep their work, and are queued again."""
        assert self._process.stdin
        self._process.stdin.close()

    def wait(self, seconds: float | None = None) -> bool:
        """Whether it ended in that time."""
        self._reader.join(seconds)
        return not self.running

    def _relay(self) -> None:
        assert self._process.stdout
        error = None
        with self._process.stdout as pipe:
            for message in messages_from(pipe):
                if isinstance(message, Event):
                    self._listener(message)
                else:  # an AudiobookError
                    error = str(message)
        if (code := self._process.wait()) and not error:
            error = f"The conversion's process ended with code {code}. Start again to go on."
        self.stop()
        self._listener(ProcessEnded(error))
