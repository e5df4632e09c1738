"""The CUDA and ROCm builds of ONNX Runtime, each in a private folder.

Every build owns the import name `onnxruntime`, so only a worker that needs one imports it.
"""

import importlib
import platform
import shutil
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path

from filelock import FileLock

from audiobook.errors import DownloadError
from audiobook.paths import models_folder
from audiobook.settings import Device as Backend

PRIVATE_BACKENDS = (Backend.CUDA, Backend.ROCM)
_FIRST_CUDA_13_DRIVER = 580
_FIRST_MIGRAPHX_ONLY_ROCM = 7
_ROCM_VERSION_FILE = Path("/opt/rocm/.info/version")


def runtime_folder(backend: Backend) -> Path:
    return models_folder() / "runtimes" / f"{backend}-{sys.implementation.cache_tag}"


def installed_runtime(backend: Backend) -> str | None:
    """Its name and version."""
    for found in distributions(path=[str(runtime_folder(backend))]):
        if found.name.startswith("onnxruntime"):
            return f"{found.name} {found.version}"
    return None


def default_requirement(backend: Backend, nvidia_driver: str | None) -> str:
    """The build that suits the installed driver, or the newest where there is none."""
    if backend is Backend.CUDA:
        old = nvidia_driver and int(nvidia_driver.split(".")[0]) < _FIRST_CUDA_13_DRIVER
        return "onnxruntime-gpu[cuda,cudnn]" + (">=1.22,<1.27" if old else ">=1.27,<2")
    if _ROCM_VERSION_FILE.is_file():
        major = int(_ROCM_VERSION_FILE.read_text(encoding="ascii").split(".")[0])
        if major < _FIRST_MIGRAPHX_ONLY_ROCM:
            return "onnxruntime-rocm>=1.22,<2"
    return "onnxruntime-migraphx>=1.23,<2"


def install_runtime(backend: Backend, requirement: str) -> None:
    """`requirement` may be a wheel's path. A runtime that was there stays until this succeeds."""
    from uv import find_uv_bin

    folder = runtime_folder(backend)
    incoming = folder.with_name(f"{folder.name}-incoming")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.parent / "install.lock"):
        shutil.rmtree(incoming, ignore_errors=True)
        command = [find_uv_bin(), "pip", "install", "--target", str(incoming), "--no-cache"]
        command += ["--python", sys.executable, "--only-binary", ":all:", "--system-certs"]
        # uv shows its own progress and reasons, on standard error.
        if subprocess.run([*command, "--", requirement]).returncode:
            shutil.rmtree(incoming, ignore_errors=True)
            raise DownloadError(
                f"Could not install {requirement} for Python {platform.python_version()}. "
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
