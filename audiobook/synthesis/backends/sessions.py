"""ONNX Runtime: its sessions, and the options that each provider needs."""

import contextlib
import threading
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import onnxruntime
from numpy.typing import NDArray

from audiobook.kokoro.speech import Floats
from audiobook.settings import Device as Backend
from audiobook.synthesis.devices import CPU, Processor

_CPU = "CPUExecutionProvider"
_MIGRAPHX = "MIGraphXExecutionProvider"
_WEBGPU = "WebGpuExecutionProvider"
_PROVIDERS = {  # in order of preference
    Backend.CPU: (_CPU,),
    Backend.CUDA: ("CUDAExecutionProvider",),
    Backend.ROCM: (_MIGRAPHX, "ROCMExecutionProvider"),
    Backend.DIRECTML: ("DmlExecutionProvider",),
    Backend.WEBGPU: (_WEBGPU,),
}
# A process has one GPU. Taking turns on it bounds its memory, and DirectML and WebGPU require it.
_GPU_TURN = threading.Lock()


class Session:
    """With `dimensions` the graph's shapes are fixed, and none of it may fall back to the CPU."""

    def __init__(
        self,
        graph: Path,
        processor: Processor = CPU,
        dimensions: Mapping[str, int] | None = None,
        share_weights: bool = False,
    ) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        options.enable_cpu_mem_arena = False  # one heap with NumPy, so each reuses the other's room
        if share_weights:  # packing would copy them out of the mapped file, once for each use
            options.add_session_config_entry("session.disable_prepacking", "1")
        for name, size in (dimensions or {}).items():
            options.add_free_dimension_override_by_name(name, size)
        on_gpu = processor.backend is not Backend.CPU
        if on_gpu and dimensions:
            options.add_session_config_entry("session.disable_cpu_ep_fallback", "1")
        self._turn = _GPU_TURN if on_gpu else contextlib.nullcontext()
        with self._turn:
            self._session = _open(graph, options, processor, bool(dimensions))

    def run(self, **inputs: NDArray[Any]) -> list[Floats]:
        with self._turn:
            outputs: list[Floats] = self._session.run(None, inputs)
        return outputs


def describe_runtime() -> str:
    from onnxruntime.capi.build_and_package_info import package_name

    return f"{package_name} {onnxruntime.__version__}"


def gpus_of(backend: Backend) -> list[Any]:
    """ONNX Runtime's descriptions of the GPUs that a back end can use."""
    gpu = onnxruntime.OrtHardwareDeviceType.GPU
    return [each.device for each in _provider_devices(backend) if each.device.type == gpu]


def provider_options(provider: str, index: int, fixed_shapes: bool, cache: Path) -> dict[str, str]:
    """CUDA and ROCm workers see only their own card, so those take no index."""
    return {
        _CPU: {},
        "CUDAExecutionProvider": {
            # Searching pays only where the shape never changes.
            "cudnn_conv_algo_search": "EXHAUSTIVE" if fixed_shapes else "DEFAULT",
            "cudnn_conv1d_pad_to_nc1d": "1",
            "arena_extend_strategy": "kSameAsRequested",
            "use_tf32": "0",  # it would round durations, pitch and the norms' sums to 10 bits
        },
        _MIGRAPHX: {"migraphx_model_cache_dir": str(cache)},
        "ROCMExecutionProvider": {"arena_extend_strategy": "kSameAsRequested"},
        "DmlExecutionProvider": {"device_id": str(index)},
        _WEBGPU: {
            "adapterIndex": str(index),
            "powerPreference": "high-performance",
            "enableMatmulFp32Accumulation": "1",
        },
    }[provider]


def _open(graph: Path, options: Any, processor: Processor, fixed_shapes: bool) -> Any:
    backend = processor.backend
    provider = _provider_for(backend)
    # Kept apart for each form, shape and chip, whatever the provider puts in its own key.
    cache = graph.parents[1] / "kernels" / f"{graph.parent.name}-{processor.hardware[5:9]}"
    if provider == _MIGRAPHX:
        cache.mkdir(parents=True, exist_ok=True)
    if backend is Backend.CUDA:
        onnxruntime.preload_dlls(directory="")  # the libraries that were installed beside it
    if backend is Backend.DIRECTML:
        options.enable_mem_pattern = False
        options.execution_mode = onnxruntime.ExecutionMode.ORT_SEQUENTIAL
    chosen = provider_options(provider, processor.index, fixed_shapes, cache)
    if backend is Backend.WEBGPU:
        options.add_provider_for_devices(_provider_devices(backend)[:1], chosen)
    providers = None if backend is Backend.WEBGPU else [(provider, chosen)]
    session = onnxruntime.InferenceSession(graph, options, providers, enable_fallback=0)
    if session.get_providers()[0] != provider:
        raise RuntimeError(f"{provider} could not start; its libraries or driver may be missing")
    return session


def _provider_for(backend: Backend) -> str:
    plugged_in = _provider_devices(backend) if backend is Backend.WEBGPU else []
    offered = {*onnxruntime.get_available_providers(), *(each.ep_name for each in plugged_in)}
    for provider in _PROVIDERS[backend]:
        if provider in offered and (plugged_in or backend is not Backend.WEBGPU):
            return provider
    raise RuntimeError(f"{describe_runtime()} finds no {backend} device")


@cache
def _provider_devices(backend: Backend) -> list[Any]:
    if backend is Backend.WEBGPU:
        from onnxruntime_ep_webgpu import get_library_path

        onnxruntime.register_execution_provider_library("webgpu", get_library_path())
    return [each for each in onnxruntime.get_ep_devices() if each.ep_name in _PROVIDERS[backend]]
