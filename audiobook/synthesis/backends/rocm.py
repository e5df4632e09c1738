"""AMD's cards on Linux, through ONNX Runtime's ROCm or MIGraphX build."""

import os
import platform
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from audiobook.hardware import Processor
from audiobook.settings import Device
from audiobook.synthesis.backends.base import FixedShapes, OnnxBackend, pci_name
from audiobook.synthesis.backends.runtimes import PrivateRuntime

_MIGRAPHX = "MIGraphXExecutionProvider"
_NODES = Path("/sys/class/kfd/kfd/topology/nodes")
_VERSION_FILE = Path("/opt/rocm/.info/version")
# Consumer cards that ROCm does not list, and the listed chip whose kernels they run.
_STAND_INS = {
    **dict.fromkeys((100301, 100302, 100303, 100304, 100305, 100306), "10.3.0"),
    110003: "11.0.0",
}
_CAVEAT = "is a community build, not AMD's, and needs the system's ROCm."


def _requirements(gpus: Sequence[Processor]) -> list[str]:
    if _VERSION_FILE.is_file() and _VERSION_FILE.read_bytes().startswith(b"6."):
        return ["onnxruntime-rocm==1.22.2.post1"]  # the later ones link ROCm 7
    return ["onnxruntime-migraphx>=1.23,<2"]


class Rocm(OnnxBackend):
    title = "ROCm"
    why_none = "no AMD GPU with the Linux ROCm driver was found"
    # A build that still has the ROCm provider has no MIGraphX kernel cache.
    providers = ("ROCMExecutionProvider", _MIGRAPHX)
    keeps_kernels = True
    runtime: PrivateRuntime = PrivateRuntime(
        Device.ROCM,
        "onnxruntime",
        _requirements,
        f"It {_CAVEAT}",
        warning=f"{_CAVEAT} To use a wheel from AMD instead, pass it with --wheel.",
    )

    def find_gpus(self, vulkan_gpus: Sequence[Processor]) -> Iterator[Processor]:
        nodes = sorted(_NODES.glob("*"), key=lambda node: int(node.name))
        described = ((node, _properties(node)) for node in nodes)
        gpus = [(node, facts) for node, facts in described if facts.get("simd_count")]
        names = {gpu.hardware: gpu.name for gpu in vulkan_gpus}
        for index, (node, facts) in enumerate(gpus):
            hardware = pci_name(facts["vendor_id"], facts["device_id"])
            environment = {"ROCR_VISIBLE_DEVICES": str(index), "MIOPEN_FIND_MODE": "2"}
            if stand_in := _STAND_INS.get(facts.get("gfx_target_version", 0)):
                variable = "HSA_OVERRIDE_GFX_VERSION"
                environment[variable] = os.environ.get(variable, stand_in)
            gpu = Processor(
                Device.ROCM,
                names.get(hardware, "AMD GPU"),
                index,
                hardware,
                software=f"{platform.release()}, {Path('/opt/rocm').resolve().name}",
                memory_bytes=_properties(node / "mem_banks" / "0").get("size_in_bytes", 0),
                environment=environment,
            )
            yield self.runtime.describe(gpu)

    def configure(
        self, options: Any, provider: str, processor: Processor, fixed: FixedShapes | None
    ) -> dict[str, str]:
        if provider != _MIGRAPHX:
            return {"arena_extend_strategy": "kSameAsRequested"}
        return {"migraphx_model_cache_dir": str(fixed.kernels)} if fixed and fixed.kernels else {}


def _properties(node: Path) -> dict[str, int]:
    """Empty for a card that a container is not allowed to see."""
    try:
        lines = (node / "properties").read_text(encoding="ascii").splitlines()
    except (PermissionError, FileNotFoundError):
        return {}
    return {name: int(value) for name, value in map(str.split, lines)}


BACKEND = Rocm()
