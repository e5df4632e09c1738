"""What a device's worker process does for its parent. It only computes, and stores nothing."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from audiobook.events import Listener
from audiobook.processes.worker import Service, Worker
from audiobook.settings import Device
from audiobook.synthesis.backends.runtimes import use_runtime
from audiobook.synthesis.devices import CompilingKernels, Processor, Setup

if TYPE_CHECKING:
    from audiobook.engines.kokoro.speech import Clip, Utterance
    from audiobook.models.checksums import FileState

SLOW_STEP_SECONDS = 1800  # patience for building a model or compiling kernels
_ENVIRONMENT = {
    # Whole utterances side by side are faster than threads inside one matrix product.
    "OPENBLAS_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    # Have glibc reuse large arrays rather than map and zero fresh pages for each layer, and in one
    # heap: each thread's own would keep its share of them.
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_MMAP_THRESHOLD_": str(128 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(128 << 20),
}


class DeviceService(Service):
    """Imports are late: `load` decides which ONNX Runtime this process gets."""

    def survey(self, with_vulkan: bool) -> list[Processor]:
        from audiobook.synthesis.devices.discovery import find_gpus

        return find_gpus(with_vulkan)

    def describe_runtime(self, backend: Device) -> str:
        use_runtime(backend)
        from audiobook.synthesis.backends.sessions import describe_runtime

        return describe_runtime()

    def check_built_forms(self) -> None:
        from audiobook.engines.kokoro.model_cache import Forms, built_forms

        forms = Forms(self.listener)
        for form in built_forms():
            forms.ensure(form)

    def load(self, setup: Setup, checked: dict[Path, "FileState"]) -> dict[Path, "FileState"]:
        """`checked` is what the parent has read already. Returns the files that the model uses."""
        use_runtime(setup.processor.backend)
        from audiobook.engines.kokoro.model_cache import Forms
        from audiobook.models.checksums import Checksums
        from audiobook.synthesis.backends.loading import load_model

        forms = Forms(self.listener, checksums=Checksums(checked))
        self._model = load_model(setup, forms)
        return forms.given_out

    def speak(self, batch: Sequence["Utterance"]) -> list["Clip"]:
        return self._model.speak(batch)


class DeviceWorker(Worker[DeviceService]):
    def __init__(self, listener: Listener, environment: Mapping[str, str]) -> None:
        super().__init__(DeviceService, listener, {**_ENVIRONMENT, **environment})

    def _allowed_silence(self, patience_seconds: float) -> float:
        event = self._last_event
        is_compiling = isinstance(event, CompilingKernels) and not event.finished
        return SLOW_STEP_SECONDS if is_compiling else patience_seconds
