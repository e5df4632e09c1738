"""The user's choices for one conversion."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from audiobook.book import Notes
from audiobook.errors import UsageError

MIN_SPEED, MAX_SPEED = 0.5, 2.0


class Device(StrEnum):
    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"
    ROCM = "rocm"
    DIRECTML = "directml"
    WEBGPU = "webgpu"
    NCNN = "ncnn"


class Format(StrEnum):
    M4B = "m4b"


@dataclass(frozen=True, kw_only=True)
class Settings:
    output: Path | None = None  # a file or a folder; None is beside the book
    voice: str | None = None  # None is the default voice of the book's language
    speed: float = 1.0
    language: str | None = None  # overrides the book's own tag
    chapters: tuple[int, ...] = ()  # the numbers to narrate; none means all
    notes: Notes = Notes.SKIP
    include: tuple[int, ...] = ()  # the numbers of skipped pieces to put back
    format: Format = Format.M4B
    device: Device = Device.AUTO
    overwrite: bool = False

    def __post_init__(self) -> None:
        if not MIN_SPEED <= self.speed <= MAX_SPEED:
            raise UsageError(
                f"A speed of {self.speed:g} is out of range. "
                f"Give one from {MIN_SPEED:g} to {MAX_SPEED:g}; 1 is the voice's own pace."
            )
