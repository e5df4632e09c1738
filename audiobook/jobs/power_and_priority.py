"""Keeps the machine awake during a long run, and lowers the run's priority."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import psutil
from wakepy import keep

from audiobook.jobs.log import log

_NICENESS = 10


@contextmanager
def staying_awake() -> Iterator[None]:
    """The screen may still lock. A machine with no desktop has nobody to ask, and goes on."""
    with keep.running(on_fail="pass") as mode:
        if not mode.active:
            log.info("No desktop could be asked to keep this machine awake.")
        yield


def lower_priority() -> None:
    """It cannot be undone. Threads and workers that this thread starts later inherit it."""
    process = psutil.Process()
    if sys.platform == "win32":
        process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        process.nice(niceness := max(process.nice(), _NICENESS))
        os.setpriority(os.PRIO_PROCESS, 0, niceness)  # on Linux, each thread has its own
