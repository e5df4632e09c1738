"""What a device's worker process does for its parent. It only computes, and stores nothing."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from audiobook.events import Listener
from audiobook.settings import Device
from audiobook.synthesis.devices import Processor, Setup
from audiobook.synthesis.runtimes import use_runtime
from audiobook.synthesis.serving import serve

if TYPE_CHECKING:
    from audiobook.kokoro.speech import Clip, Utterance


class Service:
    """Imports are late: `load` decides which ONNX Runtime this process gets."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener

    def survey(self, with_vulkan: bool) -> list[Processor]:
        from audiobook.synthesis.survey import find_gpus

        return find_gpus(with_vulkan)

    def describe_runtime(self, backend: Device) -> str:
        use_runtime(backend)
        from audiobook.synthesis.backends.sessions import describe_runtime

        return describe_runtime()

    def load(self, setup: Setup) -> None:
        use_runtime(setup.processor.backend)
        from audiobook.kokoro.forms import Forms
        from audiobook.synthesis.backends.loading import load_model

        self._model = load_model(setup, Forms(self._listener))

    def speak(self, batch: Sequence["Utterance"]) -> list["Clip"]:
        return self._model.speak(batch)


if __name__ == "__main__":
    serve(Service)
