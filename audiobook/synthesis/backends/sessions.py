"""ONNX Runtime: its sessions, and the options that each provider needs."""

import contextlib
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import onnxruntime
from numpy.typing import NDArray

from audiobook.engines.kokoro.speech import Floats
from audiobook.settings import Device
from audiobook.synthesis.devices import CPU, Processor

_CPU = "CPUExecutionProvider"
_MIGRAPHX = "MIGraphXExecutionProvider"
_WEBGPU = "WebGpuExecutionProvider"
# In order of preference. A build that still has the ROCm provider has no MIGraphX kernel cache.
_PROVIDERS = {
    Device.CPU: (_CPU,),
    Device.CUDA: ("CUDAExecutionProvider",),
    Device.ROCM: ("ROCMExecutionProvider", _MIGRAPHX),
    Device.DIRECTML: ("DmlExecutionProvider",),
    Device.WEBGPU: (_WEBGPU,),
}
# A process has one GPU. Taking turns on it bounds its memory, and DirectML and WebGPU require it.
_GPU_TURN = threading.Lock()


@dataclass(frozen=True)
class FixedShapes:
    """A graph with these sizes for its free dimensions, none of which may fall to the CPU."""

    sizes: Mapping[str, int]
    half: bool
    kernels: Path | None = None  # where MIGraphX keeps what it compiles


class Session:
    def __init__(
        self,
        graph: Path,
        processor: Processor = CPU,
        fixed: FixedShapes | None = None,
        share_weights: bool = False,
    ) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        options.enable_cpu_mem_arena = False  # one heap with NumPy, so each reuses the other's room
        if share_weights:  # packing would copy them out of the mapped file, once for each use
            options.add_session_config_entry("session.disable_prepacking", "1")
        for name, size in fixed.sizes.items() if fixed else ():
            options.add_free_dimension_override_by_name(name, size)
        on_gpu = processor.backend is not Device.CPU
        if on_gpu and fixed:
            options.add_session_config_entry("session.disable_cpu_ep_fallback", "1")
        self._turn = _GPU_TURN if on_gpu else contextlib.nullcontext()
        with self._turn:
            self._session = _open(graph, options, processor, fixed)

    def run(self, **inputs: NDArray[Any]) -> list[Floats]:
        with self._turn:
            outputs: list[Floats] = self._session.run(None, inputs)
        return outputs


def describe_runtime() -> str:
    from onnxruntime.capi.build_and_package_info import package_name

    return f"{package_name} {onnxruntime.__version__}"


def gpus_of(backend: Device) -> list[Any]:
    """ONNX Runtime's descriptions of the GPUs that a back end can use."""
    gpu = onnxruntime.OrtHardwareDeviceType.GPU
    return [each.device for each in _provider_devices(backend) if each.device.type == gpu]


def _provider_options(
    provider: str, processor: Processor, fixed: FixedShapes | None
) -> dict[str, str]:
    """CUDA and ROCm workers see only their own card, so those take no index."""
    if provider == _MIGRAPHX and fixed and fixed.kernels:
        return {"migraphx_model_cache_dir": str(fixed.kernels)}
    by_provider = {
        "CUDAExecutionProvider": {
            # The thorough choice pays only where the shape never changes.
            "cudnn_conv_algo_search": "EXHAUSTIVE" if fixed else "HEURISTIC",
            "cudnn_conv1d_pad_to_nc1d": "1",
            "arena_extend_strategy": "kSameAsRequested",
            # TF32 would blur durations and pitch, but fp16 gets no tensor cores without it.
            "use_tf32": "1" if fixed and fixed.half else "0",
        },
        "ROCMExecutionProvider": {"arena_extend_strategy": "kSameAsRequested"},
        "DmlExecutionProvider": {"device_id": str(processor.index)},
        _WEBGPU: {
            "adapterIndex": str(processor.index),
            "powerPreference": "high-performance",
            "enableMatmulFp32Accumulation": "1",
        },
    }
    return by_provider.get(provider, {})


def _open(graph: Path, options: Any, processor: Processor, fixed: FixedShapes | None) -> Any:
    backend = processor.backend
    provider = _provider_for(backend)
    chosen = _provider_options(provider, processor, fixed)
    if backend is Device.CUDA:
        onnxruntime.preload_dlls(directory="")  # the libraries that were installed beside it
    if backend is Device.DIRECTML:
        options.enable_mem_pattern = False
        options.execution_mode = onnxruntime.ExecutionMode.ORT_SEQUENTIAL
    if backend is Device.WEBGPU:
        options.add_provider_for_devices(_provider_devices(backend)[:1], chosen)
    providers = None if backend is Device.WEBGPU else [(provider, chosen)]
    not_started = f"{provider} did not take the model; its libraries or driver may be missing"
    try:
        session = onnxruntime.InferenceSession(graph, options, providers, enable_fallback=0)
    except Exception as error:
        # Version 1.22 retries on the CPU regardless, and reports that second failure.
        raise RuntimeError(f"{not_started} ({error.__cause__ or error})") from error
    if session.get_providers()[0] != provider:
        raise RuntimeError(not_started)
    session.disable_fallback()
    return session


def _provider_for(backend: Device) -> str:
    plugged_in = _provider_devices(backend) if backend is Device.WEBGPU else []
    offered = {*onnxruntime.get_available_providers(), *(each.ep_name for each in plugged_in)}
    for provider in _PROVIDERS[backend]:
        if provider in offered and (plugged_in or backend is not Device.WEBGPU):
            return provider
    raise RuntimeError(f"{describe_runtime()} finds no {backend} device")


@cache
def _provider_devices(backend: Device) -> list[Any]:
    if backend is Device.WEBGPU:
        from onnxruntime_ep_webgpu import get_library_path

        onnxruntime.register_execution_provider_library("webgpu", get_library_path())
    return [each for each in onnxruntime.get_ep_devices() if each.ep_name in _PROVIDERS[backend]]
