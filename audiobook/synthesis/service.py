"""What a device's worker process does for its parent. It only computes, and stores nothing."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from audiobook.events import Listener
from audiobook.settings import Device
from audiobook.synthesis.devices import Processor, Setup
from audiobook.synthesis.runtimes import use_runtime
from audiobook.synthesis.serving import serve

if TYPE_CHECKING:
    from audiobook.checksums import FileState
    from audiobook.engines.kokoro.speech import Clip, Utterance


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

    def check_built_forms(self) -> None:
        from audiobook.engines.kokoro.forms import Forms, built_forms

        forms = Forms(self._listener)
        for form in built_forms():
            forms.ensure(form)

    def load(self, setup: Setup, checked: dict[Path, "FileState"]) -> dict[Path, "FileState"]:
        """`checked` is what the parent has read already. Returns the files that the model uses."""
        use_runtime(setup.processor.backend)
        from audiobook.checksums import Checksums
        from audiobook.engines.kokoro.forms import Forms
        from audiobook.synthesis.backends.loading import load_model

        forms = Forms(self._listener, checksums=Checksums(checked))
        self._model = load_model(setup, forms)
        return forms.given_out

    def speak(self, batch: Sequence["Utterance"]) -> list["Clip"]:
        return self._model.speak(batch)


if __name__ == "__main__":
    serve(Service)
