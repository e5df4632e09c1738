"""The CUDA and ROCm builds of ONNX Runtime, each in a private folder.

Every build owns the import name `onnxruntime`, so only a worker that needs one imports it.
"""

import importlib
import platform
import shutil
import subprocess
import sys
from collections.abc import Sequence
from importlib.metadata import distributions
from pathlib import Path

from filelock import FileLock

from audiobook.errors import DownloadError
from audiobook.paths import models_folder
from audiobook.settings import Device as Backend
from audiobook.synthesis.devices import Processor

PRIVATE_BACKENDS = (Backend.CUDA, Backend.ROCM)
_ROCM_VERSION_FILE = Path("/opt/rocm/.info/version")


def runtime_folder(backend: Backend) -> Path:
    return models_folder() / "runtimes" / f"{backend}-{sys.implementation.cache_tag}"


def installed_runtime(backend: Backend) -> str | None:
    """Its name and version."""
    for found in distributions(path=[str(runtime_folder(backend))]):
        if found.name.startswith("onnxruntime"):
            return f"{found.name} {found.version}"
    return None


def default_requirements(backend: Backend, gpus: Sequence[Processor]) -> list[str]:
    """The build that suits the installed cards and driver, or the newest where there are none."""
    if backend is Backend.CUDA:
        if any(gpu.needs_cuda_12 for gpu in gpus):
            # A later cuDNN drops Volta, and has a library that this runtime does not preload.
            return ["onnxruntime-gpu[cuda,cudnn]>=1.22,<1.27", "nvidia-cudnn-cu12<9.11"]
        return ["onnxruntime-gpu[cuda,cudnn]>=1.32,<2"]
    if _ROCM_VERSION_FILE.is_file() and _ROCM_VERSION_FILE.read_bytes().startswith(b"6."):
        return ["onnxruntime-rocm==1.22.2.post1"]  # the later ones link ROCm 7
    return ["onnxruntime-migraphx>=1.23,<2"]


def install_runtime(backend: Backend, requirements: Sequence[str]) -> None:
    """A requirement may be a wheel's path. A runtime that was there stays until this succeeds."""
    from uv import find_uv_bin

    folder = runtime_folder(backend)
    incoming = folder.with_name(f"{folder.name}-incoming")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.parent / "install.lock"):
        shutil.rmtree(incoming, ignore_errors=True)
        command = [find_uv_bin(), "pip", "install", "--target", str(incoming), "--no-cache"]
        command += ["--python", sys.executable, "--only-binary", ":all:", "--system-certs"]
        # uv shows its own progress and reasons, on standard error.
        if subprocess.run([*command, "--", *requirements]).returncode:
            shutil.rmtree(incoming, ignore_errors=True)
            raise DownloadError(
                f"Could not install {requirements[0]} for Python {platform.python_version()}. "
                f"Check the network and the free space in {folder.parent}, then try again."
            )
        if folder.exists():
            shutil.rmtree(folder)
        incoming.rename(folder)


def use_runtime(backend: Backend) -> None:
    """Make the back end's own build this process's `onnxruntime`, before anything imports it."""
    if backend in PRIVATE_BACKENDS:
        importlib.import_module("numpy")  # ours, not the copy that came with the runtime
        folder = str(runtime_folder(backend))
        sys.path.insert(0, folder)
        importlib.import_module("onnxruntime")
        sys.path.append(sys.path.pop(sys.path.index(folder)))
