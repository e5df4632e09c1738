"""Patience enough for a loaded machine: no test is timed."""

import time

PATIENCE_SECONDS = 900


def wait_until(condition, step_seconds=0.01):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(step_seconds)
