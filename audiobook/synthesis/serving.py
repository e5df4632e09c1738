"""The child's side of a `Worker`: it answers calls on the methods of one object."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NoReturn

from audiobook.errors import AudiobookError
from audiobook.events import Listener
from audiobook.processes import messages_from, pipes_to_parent, sender
from audiobook.synthesis.worker import WorkerError


def serve(make_service: Callable[[Listener], object]) -> NoReturn:
    """Answer requests on standard input until it closes, as it does when the parent dies."""
    requests, replies = pipes_to_parent()
    send = sender(replies)
    service = make_service(send)

    def answer(ticket: int, method: str, arguments: tuple[object, ...]) -> None:
        try:
            outcome = getattr(service, method)(*arguments)
        except AudiobookError as error:
            outcome = error
        except Exception as error:  # noqa: BLE001 - a runtime's own classes do not unpickle
            outcome = WorkerError(" ".join(f"{type(error).__name__}: {error}".split()))
        send((ticket, outcome))

    threads = ThreadPoolExecutor()
    try:
        for request in messages_from(requests):
            threads.submit(answer, *request)
    finally:
        os._exit(0)  # at once, whatever the threads are computing
