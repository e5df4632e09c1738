"""Lays recordings end to end, and notes when each chunk, sentence and chapter is heard."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import groupby

from audiobook import remedies
from audiobook.audio.codec import Codec
from audiobook.audio.spool import Spool, open_spool
from audiobook.book import Chapter
from audiobook.catalog.timeline import ChapterTime, ChunkTime, TextTime
from audiobook.conversion.alignment import TimedChunk, cue_times, sentence_times
from audiobook.conversion.plan import Recording
from audiobook.errors import BookError
from audiobook.output.subtitles import Cue
from audiobook.paths import state_folder
from audiobook.settings import Settings


@dataclass
class Assembly:
    """Times come from counts of packets; sums of sample counts would drift."""

    spool: Spool
    settings: Settings
    chapters: list[ChapterTime] = field(default_factory=list)
    cues: list[Cue] = field(default_factory=list)  # only if subtitles are wanted
    synthesized_chunks: int = 0

    def lay(self, recordings: Iterable[Recording]) -> None:
        gap = self.spool.codec.silence(self.settings.pauses.chapter / self.settings.speed)
        for chapter, its_own in groupby(recordings, lambda recording: recording.line.chapter):
            self.chapters.append(self._lay_chapter(chapter, its_own, gap))
        if not self.chapters:
            raise BookError("There are no words to narrate.", remedies.SEE_TEXT)

    def _lay_chapter(
        self, chapter: Chapter, recordings: Iterable[Recording], gap: list[bytes]
    ) -> ChapterTime:
        start_seconds = self.spool.seconds
        chunks: list[ChunkTime] = []
        sentences: list[TextTime] = []
        for index, its_own in groupby(recordings, lambda one: one.line.chunk.block_index):
            text, timed = chapter.blocks[index].text, list(map(self._lay_chunk, its_own))
            chunks += (time for _, time in timed)
            sentences += sentence_times(text, timed)
            if self.settings.subtitles:
                cues = cue_times(text, timed)
                self.cues += (Cue(cue.start_seconds, cue.end_seconds, cue.text) for cue in cues)
        self.spool.extend(gap)
        times = start_seconds, self.spool.seconds
        return ChapterTime(chapter.number, chapter.title, *times, tuple(chunks), tuple(sentences))

    def _lay_chunk(self, recording: Recording) -> TimedChunk:
        start_seconds = self.spool.seconds
        self.spool.extend(recording.packets)
        self.synthesized_chunks += recording.synthesized
        return recording.line.chunk, ChunkTime(
            recording.line.signature(self.spool.codec),
            round(start_seconds, 3),
            round(self.spool.seconds, 3),
            recording.delivery,
        )


@contextmanager
def assemble(
    recordings: Generator[Recording, None, None], codec: Codec, settings: Settings
) -> Iterator[Assembly]:
    """Draws every recording. Their packets stay in a temporary file until the block ends."""
    with open_spool(state_folder(), codec) as spool:
        assembly = Assembly(spool, settings)
        with closing(recordings):
            assembly.lay(recordings)
        yield assembly
