"""Lays recordings end to end, and notes when each chunk and chapter is heard."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from audiobook.audio import aac
from audiobook.audio.spool import Spool
from audiobook.conversion.manifest import ChapterTime, ChunkTime
from audiobook.conversion.plan import CHAPTER_GAP_SECONDS
from audiobook.conversion.recording import Recording
from audiobook.errors import BookError
from audiobook.kokoro.speech import SAMPLE_RATE


@dataclass(frozen=True)
class Timeline:
    chapters: tuple[ChapterTime, ...]
    synthesized_chunks: int


def assemble(recordings: Iterable[Recording], spool: Spool, speed: float) -> Timeline:
    """Times come from counts of packets; sums of sample counts would drift."""
    gap = aac.encode(np.zeros(round(CHAPTER_GAP_SECONDS / speed * SAMPLE_RATE), np.int16))
    chapters = []
    synthesized_chunks = 0
    for chapter, its_recordings in groupby(recordings, lambda recording: recording.line.chapter):
        start_seconds = spool.seconds
        chunks = []
        for recording in its_recordings:
            chunks.append(_chunk_time(recording, spool.seconds))
            spool.extend(recording.packets)
            synthesized_chunks += recording.synthesized
        spool.extend(gap)
        chapters.append(
            ChapterTime(chapter.number, chapter.title, start_seconds, spool.seconds, tuple(chunks))
        )
    if not chapters:
        raise BookError(
            "There are no words to narrate. `audiobook inspect BOOK --text` shows what was found."
        )
    return Timeline(tuple(chapters), synthesized_chunks)


def _chunk_time(recording: Recording, start_seconds: float) -> ChunkTime:
    line = recording.line
    return ChunkTime(
        line.key,
        line.chunk.text,
        line.chunk.block_index,
        round(start_seconds, 3),
        round(start_seconds + recording.speech_seconds, 3),
        recording.trimmed_seconds,
    )
