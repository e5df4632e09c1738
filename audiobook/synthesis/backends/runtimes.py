"""The CUDA and ROCm builds of ONNX Runtime, each in a private folder.

Every build owns the import name `onnxruntime`, so only a worker that needs one imports it.
"""

import importlib
import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import distributions
from pathlib import Path

from audiobook.errors import DownloadError
from audiobook.files import lock_at, make_folder, remove, writing_in
from audiobook.paths import models_folder
from audiobook.processes import module_command
from audiobook.settings import Device
from audiobook.synthesis.devices import Processor

PRIVATE_BACKENDS = (Device.CUDA, Device.ROCM)
_ROCM_VERSION_FILE = Path("/opt/rocm/.info/version")
_PIP_OPTIONS = (
    "--only-binary=:all:",
    "--no-user",
    "--no-cache-dir",
    "--no-compile",
    "--no-input",
    # These warn of an environment that a private folder does not touch.
    "--no-warn-conflicts",
    "--root-user-action=ignore",
    "--disable-pip-version-check",
)


def runtime_folder(backend: Device) -> Path:
    return models_folder() / "runtimes" / f"{backend}-{sys.implementation.cache_tag}"


def installed_runtime(backend: Device) -> str | None:
    """Its name and version. One whose record is damaged counts as not installed."""
    for found in distributions(path=[str(runtime_folder(backend))]):
        with suppress(OSError, ValueError, TypeError):  # TypeError: its metadata is missing
            name, version = found.metadata.get_all("Name"), found.metadata.get_all("Version")
            if name and version and name[0].startswith("onnxruntime"):
                return f"{name[0]} {version[0]}"
    return None


def default_requirements(backend: Device, gpus: Sequence[Processor]) -> list[str]:
    """The build that suits the installed cards and driver, or the newest where there are none."""
    if backend is Device.CUDA:
        if any(gpu.needs_cuda_12 for gpu in gpus):
            # A later cuDNN drops Volta, and has a library that this runtime does not preload.
            return ["onnxruntime-gpu[cuda,cudnn]>=1.22,<1.27", "nvidia-cudnn-cu12<9.11"]
        return ["onnxruntime-gpu[cuda,cudnn]>=1.32,<2"]
    if _ROCM_VERSION_FILE.is_file() and _ROCM_VERSION_FILE.read_bytes().startswith(b"6."):
        return ["onnxruntime-rocm==1.22.2.post1"]  # the later ones link ROCm 7
    return ["onnxruntime-migraphx>=1.23,<2"]


def install_runtime(backend: Device, requirements: Sequence[str]) -> None:
    """A requirement may be a wheel's path. A runtime that was there stays until this succeeds."""
    folder = runtime_folder(backend)
    scratch = folder.with_name("incoming")
    with writing_in(models_folder()):
        make_folder(models_folder(), folder.parent)
        with lock_at(folder.with_name("install.lock")):
            with suppress(OSError):
                remove(scratch)  # what a killed install left
            scratch.mkdir(exist_ok=True)
            try:
                _pip_install(requirements, scratch / "new")
                if folder.exists():  # on Windows, deleting one in use would stop halfway
                    folder.rename(scratch / "old")
                (scratch / "new").rename(folder)
            finally:
                shutil.rmtree(scratch, ignore_errors=True)


def _pip_install(requirements: Sequence[str], target: Path) -> None:
    """pip shows its own progress and reasons. Being a module, it runs in a frozen app too."""
    command = module_command("pip", "install", *_PIP_OPTIONS, f"--target={target}", *requirements)
    # It unpacks gigabytes, and the system's temporary folder may be in memory.
    environment = {**os.environ, "TMPDIR": str(target.parent)}
    if subprocess.run(command, stdout=sys.stderr, env=environment).returncode:
        raise DownloadError(
            f"Could not install {requirements[0]} for Python {platform.python_version()}. "
            f"Check the network and the free space in {models_folder()}, then try again."
        )


def use_runtime(backend: Device) -> None:
    """Make the back end's own build this process's `onnxruntime`, before anything imports it."""
    if backend in PRIVATE_BACKENDS:
        importlib.import_module("numpy")  # ours, not the copy that came with the runtime
        folder = str(runtime_folder(backend))
        sys.path.insert(0, folder)
        importlib.import_module("onnxruntime")
        sys.path.append(sys.path.pop(sys.path.index(folder)))
