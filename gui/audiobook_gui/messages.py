"""How the window words numbers, failures and the core's events."""

import re
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from audiobook import events
from audiobook.errors import AudiobookError
from audiobook.jobs.events import PassedOver, ShortOfSpace
from audiobook.settings import Device
from audiobook.synthesis import devices

APPLICATION = "Kokoro Audiobook"
LANGUAGES = {
    "en-us": "American English",
    "en-gb": "British English",
    "es": "Spanish",
    "fr": "French",
    "hi": "Hindi",
    "it": "Italian",
    "ja": "Japanese",
    "pt": "Portuguese",
    "zh": "Chinese",
}
BACKENDS = {
    Device.AUTO: "Automatic",
    Device.CPU: "CPU",
    Device.CUDA: "CUDA",
    Device.ROCM: "ROCm",
    Device.DIRECTML: "DirectML",
    Device.WEBGPU: "WebGPU",
    Device.NCNN: "Vulkan (ncnn)",
}

_MOST_NAMED = 5  # files in one notice


@dataclass(frozen=True)
class NotAdded(events.Event):
    """All that was passed over in one drop, since the window shows one notice at a time."""

    passed_over: tuple[events.Event, ...]

    def describe(self) -> str:
        each = [event for event in self.passed_over if isinstance(event, PassedOver)]
        lines = [f"{one.path.name} was not added: {one.reason}." for one in each[:_MOST_NAMED]]
        more = len(each) - len(lines)
        return " ".join([*lines, *([f"Nor were {more:,} more."] if more else [])])


# The core's remedies name the terminal's options. These are the window's for the same.
_REMEDIES = {
    r"Add --overwrite to replace it, .*": "Under Edit, choose another folder or allow replacing.",
    r"Name another output with -o": "Under Edit, choose another folder",
    r"Give each its own -o": "Under Edit, give one of them another folder",
    r"name it with --language": "choose the language under Edit, on the Output tab",
    r"For --read-along, use --format m4b or mp3": "For a read-along book, choose M4B or MP3",
    r"\brun the (?:same )?command again": "try again",
    r"\bRun the (?:same )?command again": "Try again",
    r"; run `audiobook devices install \w+`": "",
    r"only `--device \w+` uses it": "it is used only if you choose it in Settings",
    r"Or leave --device out": "Or set the device to Automatic",
    r"--device\b": "device",
    r" `audiobook [^`]+` (?:lists|shows) [^.]+\.": "",
}
# What is going on while nothing else seems to happen.
_ACTIVITIES: dict[type[events.Event], Callable[[Any], str]] = {
    events.Downloading: lambda event: (
        f"Downloading {event.name.rpartition('/')[2]}: {event.done_bytes / 1e6:,.0f} "
        f"of {event.total_bytes / 1e6:,.0f} MB. This happens once."
    ),
    events.BuildingModel: lambda _: "Preparing the voice model. This happens once.",
    events.WaitingForOutput: lambda event: f"Waiting for another conversion to {event.output}.",
    devices.TestingDevice: lambda event: f"Testing {event.device}…",
    devices.CompilingKernels: lambda event: f"Preparing {event.device}. This can take minutes.",
}
_WARNINGS: dict[type[events.Event], Callable[[Any], str]] = {
    events.Repairing: lambda event: (
        f"Found damage in {event.name}; making it again."
        + " Audio that was made from it may be wrong; under Edit, Advanced speaks a book again."
        * event.was_unchecked
    ),
    events.CoverLeftOut: lambda event: f"{event.reason} The audiobook will have none.",
    devices.DeviceDropped: lambda event: f"Going on without {event.device}: {event.reason}",
    NotAdded: NotAdded.describe,
    ShortOfSpace: lambda event: event.reason,
}


def activity(event: events.Event) -> str | None:
    return _ACTIVITIES[type(event)](event) if type(event) in _ACTIVITIES else None


def warning(event: events.Event) -> str | None:
    return for_window(_WARNINGS[type(event)](event)) if type(event) in _WARNINGS else None


def for_window(message: str) -> str:
    for pattern, remedy in _REMEDIES.items():
        message = re.sub(pattern, remedy, message)
    return message


def explain(error: BaseException) -> str:
    if isinstance(error, AudiobookError):
        return for_window(str(error))
    traceback.print_exception(error)
    return f"Something unexpected went wrong: {error}. Try again, and report it if it comes back."


def pace(speed: float) -> str:
    return f"{speed:.{1 if speed < 10 else 0}f}× real time"


def dotted(*facts: object) -> str:
    """Those that are there, in one line."""
    return "  ·  ".join(str(fact) for fact in facts if fact)


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]
