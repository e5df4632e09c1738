"""How long-running steps notice that the user wants them to stop."""

import threading
from collections.abc import Iterable, Iterator
from typing import TypeVar

from audiobook.errors import CancelledError

POLL_SECONDS = 0.05  # the longest that a step waits without looking at the flag

_Item = TypeVar("_Item")


def stop_if_set(cancel: threading.Event) -> None:
    if cancel.is_set():
        raise CancelledError()


def until_set(cancel: threading.Event, items: Iterable[_Item]) -> Iterator[_Item]:
    for item in items:
        stop_if_set(cancel)
        yield item
