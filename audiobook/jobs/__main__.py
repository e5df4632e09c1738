"""The child's side of `QueueProcess`. The end of its standard input is the order to stop."""

import os
import sys
import threading
from dataclasses import replace

from audiobook.errors import AudiobookError
from audiobook.events import Event
from audiobook.jobs.checking import check_new_jobs
from audiobook.jobs.events import JobEnded
from audiobook.jobs.process import Task
from audiobook.jobs.queue import Queue
from audiobook.jobs.runner import Runner
from audiobook.processes import pipes_to_parent, sender


def main() -> None:
    task, stop = Task(sys.argv[1]), threading.Event()
    orders, pipe = pipes_to_parent()
    send = sender(pipe)

    def relay(event: Event) -> None:
        # A Result would have the parent import the whole core.
        send(replace(event, result=None) if isinstance(event, JobEnded) else event)

    def await_the_order() -> None:
        os.read(orders.fileno(), 1)  # unbuffered, so that it holds no lock at exit
        stop.set()

    threading.Thread(target=await_the_order, daemon=True).start()
    try:
        with Queue() as queue:
            if task is Task.CHECK:
                check_new_jobs(queue, relay, stop)
            else:
                Runner(queue, relay, background=task is Task.RUN_IN_BACKGROUND).run(stop)
    except AudiobookError as error:
        send(error)


if __name__ == "__main__":
    main()
