"""Devices, how a worker is set up on one, and the events that tell of them."""

from dataclasses import dataclass, field

from audiobook.events import Event
from audiobook.remedies import Message
from audiobook.settings import Device

# Seconds of audio for each second of work. A stored speed outside these is damage.
_SLOWEST_SPEED, _FASTEST_SPEED = 1e-3, 1e6


@dataclass(frozen=True)
class Processor:
    """One way to reach one CPU or GPU."""

    backend: Device
    name: str
    index: int = 0  # among the back end's own devices
    hardware: str = "cpu"  # the same for every back end that reaches this physical device
    software: str = ""  # the versions of its driver and runtime
    memory_bytes: int = 0  # 0 where unknown
    emulated: bool = False  # a Vulkan driver that runs on the CPU
    needs_cuda_12: bool = False  # its chip or its driver is too old for CUDA 13
    obstacle: str | Message | None = None  # why it cannot even be tried, with the remedy
    environment: dict[str, str] = field(default_factory=dict)  # for its worker

    @property
    def label(self) -> str:
        return "cpu" if self.backend is Device.CPU else f"{self.backend}:{self.index} {self.name}"

    @property
    def runs_text_on_cpu(self) -> bool:
        """Whether the attention and LSTM segments stay on the host."""
        return self.backend not in (Device.CUDA, Device.DIRECTML)


CPU = Processor(Device.CPU, "CPU")


def is_plausible_speed(speed: float) -> bool:
    return _SLOWEST_SPEED <= speed <= _FASTEST_SPEED


def pci_name(vendor_id: int, device_id: int) -> str:
    return f"{vendor_id:04x}:{device_id:04x}"


@dataclass(frozen=True)
class Setup:
    """What one worker process runs, and how it is fed."""

    processor: Processor = CPU
    half: bool = False  # the vocoder in fp16
    strip_frames: int = 0  # the most frames that the device takes at once; no limit on a CPU
    batch_frames: int = 0  # a batch always holds at least one utterance
    lanes: int = 1  # batches in progress at once, so that the host's steps overlap the device's
    speed: float = 1.0  # seconds of audio for each second of work
    reserve: bool = False  # starts only for work that the others cannot do


@dataclass(frozen=True)
class TestingDevice(Event):
    device: str


@dataclass(frozen=True)
class CompilingKernels(Event):
    """The driver is preparing for a new shape, which can take minutes."""

    device: str
    finished: bool


@dataclass(frozen=True)
class DeviceDropped(Event):
    """The device kept failing, and the others go on without it."""

    device: str
    reason: str
