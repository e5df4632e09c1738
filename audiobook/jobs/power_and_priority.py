"""What a long run asks of the machine."""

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
    """For good, and for the threads and workers that are started from here on."""
    process = psutil.Process()
    if sys.platform == "win32":
        process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        process.nice(max(process.nice(), _NICENESS))
