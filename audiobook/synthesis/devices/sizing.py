"""From what a device measured to how it is fed: its strips, batches, lanes and cores."""

from dataclasses import dataclass

from audiobook.engines.kokoro.lowerings.packing import LADDER
from audiobook.engines.kokoro.speech import FRAMES_PER_SECOND
from audiobook.remedies import Message
from audiobook.settings import Device
from audiobook.synthesis.devices import Processor, Setup, host

_BATCH_SECONDS = 10  # the work that a crash may cost
_MAX_BATCH_FRAMES = 8192
_DEVICE_BYTES_PER_FRAME = 3 << 19  # fp32 activations in all strips, with room for the desktop
_ASSUMED_MEMORY_BYTES = 4 << 30
# WebGPU binds 128 MiB to a buffer; ncnn needs only room for a long chunk.
_MAX_STRIP_FRAMES = {Device.WEBGPU: 2048, Device.NCNN: 2048}
_MAX_LANES = 8


@dataclass(frozen=True)
class Verdict:
    speed: float = 0.0  # seconds of audio for each second of work; for a CPU, on one core
    half: bool = False
    strip_frames: int = 0
    failure: str | Message | None = None


def setup_for(processor: Processor, verdict: Verdict) -> Setup:
    if processor.backend is Device.CPU:
        return Setup(processor)
    batch_frames = min(_MAX_BATCH_FRAMES, int(verdict.speed * FRAMES_PER_SECOND * _BATCH_SECONDS))
    lanes = 1 + min(cores_to_feed(processor, verdict.speed), host.usable_cores(), _MAX_LANES - 1)
    return Setup(processor, verdict.half, verdict.strip_frames, batch_frames, lanes, verdict.speed)


def cores_to_feed(processor: Processor, speed: float) -> int:
    speed_per_core = 25 if processor.runs_text_on_cpu else 75
    return 1 + int(speed / speed_per_core)


def longest_strip(processor: Processor, half: bool) -> int:
    memory = processor.memory_bytes or _ASSUMED_MEMORY_BYTES
    room = memory // _DEVICE_BYTES_PER_FRAME * (3 if half else 2) // 2
    room = min(room, _MAX_STRIP_FRAMES.get(processor.backend, room))
    return max(rung for rung in LADDER if rung <= max(room, LADDER[1]))
