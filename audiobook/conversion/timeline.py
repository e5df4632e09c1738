"""When things are heard, in seconds from the start of the whole audiobook."""

from dataclasses import dataclass
from typing import NamedTuple


class ChunkTime(NamedTuple):
    """A chunk's packets, and what a later conversion must know to use them again."""

    signature: str  # `Line.signature`
    start_seconds: float
    end_seconds: float  # of its pause
    speech_seconds: float
    trimmed_seconds: float  # the clip's token durations begin this long before `start_seconds`
    durations: str  # a byte of frames for each token, in base64


class TextTime(NamedTuple):
    """A sentence or a subtitle, whose text is `block.text[start:end]`."""

    block_index: int
    start: int
    end: int
    text: str
    start_seconds: float
    end_seconds: float


@dataclass(frozen=True)
class ChapterTime:
    number: int
    title: str
    start_seconds: float
    end_seconds: float
    chunks: tuple[ChunkTime, ...]
    sentences: tuple[TextTime, ...]


class Part(NamedTuple):
    """One audio file."""

    name: str  # as in `Manifest.files`
    start_seconds: float
    end_seconds: float
