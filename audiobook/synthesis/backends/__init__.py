"""The back ends. Each value of `Device` has a module of its name, which defines `BACKEND`.

`--help` imports them all, so each imports its libraries only in the methods that use them.
"""

from importlib import import_module

from audiobook.settings import Device
from audiobook.synthesis.backends.base import Backend

BACKENDS: dict[Device, Backend] = {
    device: import_module(f"{__name__}.{device}").BACKEND
    for device in Device
    if device is not Device.AUTO
}
GPU_BACKENDS: dict[Device, Backend] = {d: each for d, each in BACKENDS.items() if d != Device.CPU}
