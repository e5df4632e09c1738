"""Writes AAC packets, chapter marks and tags as an M4B, and proves that the file holds them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import zip_longest
from pathlib import Path

import av
from av.container import InputContainer

from audiobook.audio import aac
from audiobook.audio.tags import Tags, has_mp4_tags, tag_mp4, writable
from audiobook.errors import OutputError
from audiobook.kokoro.speech import SAMPLE_RATE

_TIME_BASE = Fraction(1, SAMPLE_RATE)
# Nero's chapter list holds no more than this, and FFmpeg would cut it short in silence.
_MAX_NERO_MARKS = 255
_MAX_TITLE_BYTES = 255
_MARK_TOLERANCE_SECONDS = 0.005


@dataclass(frozen=True)
class Mark:
    title: str
    start_seconds: float
    end_seconds: float


def write_m4b(path: Path, packets: Iterable[bytes], marks: Sequence[Mark], tags: Tags) -> None:
    flags = "+faststart" if len(marks) <= _MAX_NERO_MARKS else "+faststart+disable_chpl"
    with av.open(str(path.absolute()), "w", "ipod", {"movflags": flags, "brand": "M4B "}) as file:
        stream = file.add_stream("aac", SAMPLE_RATE)
        aac.configure(stream.codec_context)
        file.set_chapters(
            [
                {
                    "id": index,
                    "start": round(mark.start_seconds * SAMPLE_RATE),
                    "end": round(mark.end_seconds * SAMPLE_RATE),
                    "time_base": _TIME_BASE,
                    "metadata": {"title": _title(mark)},
                }
                for index, mark in enumerate(marks)
            ]
        )
        # The first packet only primes the decoder, so it lies before time zero.
        for position, payload in enumerate(packets, start=-1):
            packet = av.Packet(payload)
            packet.stream = stream
            packet.time_base = _TIME_BASE
            packet.pts = packet.dts = position * aac.PACKET_SAMPLES
            packet.duration = aac.PACKET_SAMPLES
            packet.is_keyframe = True
            file.mux_one(packet)
    tag_mp4(path, tags)


def verify_m4b(path: Path, packets: Iterable[bytes], marks: Sequence[Mark], tags: Tags) -> None:
    """Read the file back as a player would. Raises OutputError unless all of it is there."""
    try:
        with av.open(str(path.absolute())) as file:
            checks = {
                "audio": _has_packets(file, packets) and _decodes(file),
                "chapter marks": _has_marks(file, marks),
                "tags": has_mp4_tags(path, tags),
            }
    except av.FFmpegError as error:
        raise _unverified(path, "structure") from error
    if faults := [part for part, holds in checks.items() if not holds]:
        raise _unverified(path, " and ".join(faults))


def _title(mark: Mark) -> str:
    """Cut between characters; FFmpeg would cut inside one. A mark with no title vanishes."""
    return writable(mark.title).encode()[:_MAX_TITLE_BYTES].decode(errors="ignore") or "Untitled"


def _has_packets(file: InputContainer, packets: Iterable[bytes]) -> bool:
    if not file.streams.audio:
        return False
    found = (bytes(packet) for packet in file.demux(audio=0) if packet.size)
    return all(ours == theirs for ours, theirs in zip_longest(packets, found))


def _decodes(file: InputContainer) -> bool:
    file.seek(0)
    return any(frame.sample_rate == SAMPLE_RATE for frame in file.decode(audio=0))


def _has_marks(file: InputContainer, marks: Sequence[Mark]) -> bool:
    found = file.chapters()
    return len(found) == len(marks) and all(
        chapter["metadata"].get("title") == _title(mark)
        and abs(chapter["start"] * (chapter["time_base"] or 0) - mark.start_seconds)
        <= _MARK_TOLERANCE_SECONDS
        for chapter, mark in zip(found, marks, strict=True)
    )


def _unverified(path: Path, part: str) -> OutputError:
    return OutputError(
        f"The audiobook's {part} did not read back as written, so the file was not kept. "
        f"Check the disk that holds {path.parent}, then run the same command again."
    )
