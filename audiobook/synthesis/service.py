"""A worker process from the inside: it computes what its parent asks, and keeps no state."""

import os
import pickle
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, NoReturn

from audiobook.errors import AudiobookError
from audiobook.events import Listener
from audiobook.processes import pipes_to_parent
from audiobook.settings import Device as Backend
from audiobook.synthesis.devices import Processor, Setup
from audiobook.synthesis.runtimes import use_runtime
from audiobook.synthesis.worker import WorkerError

if TYPE_CHECKING:
    from audiobook.kokoro.speech import Clip, Utterance


class Service:
    """Imports are late: `load` decides which ONNX Runtime this process gets."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener

    def survey(self) -> list[Processor]:
        from audiobook.synthesis.survey import find_gpus

        return find_gpus()

    def describe_runtime(self, backend: Backend) -> str:
        use_runtime(backend)
        from audiobook.synthesis.backends.sessions import describe_runtime

        return describe_runtime()

    def load(self, setup: Setup) -> None:
        use_runtime(setup.processor.backend)
        from audiobook.kokoro.forms import Forms
        from audiobook.synthesis.backends.assembly import load_model

        self._model = load_model(setup, Forms(self._listener))

    def speak(self, batch: Sequence["Utterance"]) -> list["Clip"]:
        return self._model.speak(batch)


def serve(make_service: Callable[[Listener], object] = Service) -> NoReturn:
    """Answer requests on standard input until it closes, as it does when the parent dies."""
    requests, replies = pipes_to_parent()
    sending = threading.Lock()

    def send(message: object) -> None:
        with sending:
            pickle.dump(message, replies, pickle.HIGHEST_PROTOCOL)
            replies.flush()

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
        while True:
            threads.submit(answer, *pickle.load(requests))
    finally:
        os._exit(0)  # at once, whatever the threads are computing


if __name__ == "__main__":
    serve()
