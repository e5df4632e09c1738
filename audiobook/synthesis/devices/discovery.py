"""Finding the GPUs that each back end can reach. It loads drivers, so it runs in a worker."""

import csv
import os
import platform
import shutil
import subprocess
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from audiobook import remedies
from audiobook.remedies import Message
from audiobook.settings import Device
from audiobook.synthesis.backends.runtimes import installed_runtime
from audiobook.synthesis.devices import Processor, pci_name

_NVIDIA, _MICROSOFT = 0x10DE, 0x1414
_ROCM_NODES = Path("/sys/class/kfd/kfd/topology/nodes")
# Consumer cards that ROCm does not list, and the listed chip whose kernels they run.
_ROCM_STAND_INS = {
    **dict.fromkeys((100301, 100302, 100303, 100304, 100305, 100306), "10.3.0"),
    110003: "11.0.0",
}
_WEBGPU_PLUGIN = "onnxruntime-ep-webgpu"


def find_gpus(with_vulkan: bool = True) -> list[Processor]:
    vulkan = _listed(Device.NCNN, _ncnn()) if with_vulkan else []
    by_backend = (
        _listed(Device.CUDA, _cuda()),
        _listed(Device.ROCM, _rocm(vulkan)),
        _listed(Device.DIRECTML, _directml()),
        _listed(Device.WEBGPU, _webgpu(vulkan)),
        vulkan,
    )
    return [gpu for found in by_backend for gpu in _tell_twins_apart(found)]


def _listed(backend: Device, gpus: Iterator[Processor]) -> list[Processor]:
    """A back end that cannot list its GPUs must not hide those of the others."""
    try:
        return list(gpus)
    except Exception as error:  # noqa: BLE001 - it becomes this back end's reason
        return [Processor(backend, "", obstacle=f"its GPUs could not be listed ({error})")]


def _tell_twins_apart(gpus: list[Processor]) -> Iterator[Processor]:
    """Cards of one model share their PCI ids, so each back end counts them off."""
    seen: Counter[str] = Counter()
    for gpu in gpus:
        yield replace(gpu, hardware=f"{gpu.hardware}#{seen[gpu.hardware]}")
        seen[gpu.hardware] += 1


def _with_runtime(gpu: Processor) -> Processor:
    if runtime := installed_runtime(gpu.backend):
        return replace(gpu, software=f"{gpu.software}, {runtime}")
    remedy = remedies.INSTALL_RUNTIME.for_device(gpu.backend)
    return replace(gpu, obstacle=Message.of("its runtime is not installed;", remedy))


def _ncnn() -> Iterator[Processor]:
    from audiobook.synthesis.backends.ncnn import vulkan_devices

    yield from vulkan_devices()


def _cuda() -> Iterator[Processor]:
    if not (program := shutil.which("nvidia-smi")):
        return
    query = "--query-gpu=index,uuid,name,pci.device_id,memory.total,driver_version,compute_cap"
    listing = subprocess.run(
        [program, query, "--format=csv,noheader,nounits"], capture_output=True, text=True
    )
    rows = listing.stdout.splitlines() if listing.returncode == 0 else []  # no card, or no driver
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    for row in csv.reader(rows, skipinitialspace=True):
        index, uuid, name, pci_id, mebibytes, driver, capability = row
        if visible is None or {index, uuid} & set(visible.split(",")):
            gpu = Processor(
                Device.CUDA,
                name,
                int(index),
                pci_name(_NVIDIA, int(pci_id, 16) >> 16),
                software=driver,
                memory_bytes=int(mebibytes) << 20 if mebibytes.isdigit() else 0,
                needs_cuda_12=int(driver.split(".")[0]) < 580 or float(capability) < 7.5,
                environment={"CUDA_VISIBLE_DEVICES": uuid},
            )
            too_old = replace(gpu, obstacle="ONNX Runtime has no CUDA kernels for so old a card")
            yield too_old if float(capability) < 7 else _with_runtime(gpu)


def _rocm(vulkan: list[Processor]) -> Iterator[Processor]:
    nodes = sorted(_ROCM_NODES.glob("*"), key=lambda node: int(node.name))
    described = ((node, _properties(node)) for node in nodes)
    gpus = [(node, facts) for node, facts in described if facts.get("simd_count")]
    names = {gpu.hardware: gpu.name for gpu in vulkan}
    for index, (node, facts) in enumerate(gpus):
        hardware = pci_name(facts["vendor_id"], facts["device_id"])
        environment = {"ROCR_VISIBLE_DEVICES": str(index), "MIOPEN_FIND_MODE": "2"}
        if stand_in := _ROCM_STAND_INS.get(facts.get("gfx_target_version", 0)):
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
        yield _with_runtime(gpu)


def _properties(node: Path) -> dict[str, int]:
    """Empty for a card that a container is not allowed to see."""
    try:
        lines = (node / "properties").read_text(encoding="ascii").splitlines()
    except (PermissionError, FileNotFoundError):
        return {}
    return {name: int(value) for name, value in map(str.split, lines)}


def _directml() -> Iterator[Processor]:
    if platform.system() == "Windows":
        yield from _listed_by_runtime(Device.DIRECTML, "DxgiAdapterNumber", "onnxruntime-directml")


def _webgpu(vulkan: list[Processor]) -> Iterator[Processor]:
    """The plugin numbers adapters from the most powerful, but cannot say which is which."""
    if platform.system() != "Linux":
        yield from _listed_by_runtime(Device.WEBGPU, "DxgiHighPerformanceIndex", _WEBGPU_PLUGIN)
        return
    for index, gpu in enumerate(vulkan):
        yield replace(
            gpu,
            backend=Device.WEBGPU,
            index=index,
            software=f"{gpu.software}, {_WEBGPU_PLUGIN} {version(_WEBGPU_PLUGIN)}",
            environment={"ORT_WEBGPU_EP_ALLOW_SOFTWARE_ADAPTER": "1"} if gpu.emulated else {},
        )


def _listed_by_runtime(backend: Device, index_key: str, package: str) -> Iterator[Processor]:
    from audiobook.synthesis.backends.sessions import gpus_of

    for gpu in gpus_of(backend):
        if index_key not in gpu.metadata and platform.system() == "Windows":
            continue  # an adapter that DXGI does not list cannot be asked for
        yield Processor(
            backend,
            gpu.metadata.get("Description", f"{gpu.vendor} GPU"),
            int(gpu.metadata.get(index_key, 0)),
            pci_name(gpu.vendor_id, gpu.device_id),
            software=f"{platform.version()}, {package} {version(package)}",
            memory_bytes=int(gpu.metadata.get("DxgiVideoMemory", "0 MB").split()[0]) << 20,
            emulated=gpu.vendor_id == _MICROSOFT,  # its Basic Render Driver
        )
