"""Makes the audiobook, once it is known that there is one to make."""

import threading
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from audiobook.audio.cover import as_jpeg
from audiobook.audio.m4b import Mark, verify_m4b, write_m4b
from audiobook.audio.spool import Spool, open_spool
from audiobook.audio.tags import Tags
from audiobook.book import Metadata
from audiobook.conversion import preflight
from audiobook.conversion.assembly import Timeline, assemble
from audiobook.conversion.cancelling import until_set
from audiobook.conversion.destination import Destination
from audiobook.conversion.manifest import FileIdentity, Manifest, Recipe, voice_digest
from audiobook.conversion.plan import Narrator, choose_chapters, choose_narrator, plan_lines
from audiobook.conversion.progress import ProgressMeter
from audiobook.conversion.recording import Recorder
from audiobook.epub import read_book
from audiobook.errors import BookError
from audiobook.events import CoverLeftOut, Listener, WritingOutput
from audiobook.paths import state_folder
from audiobook.settings import Settings
from audiobook.synthesis.store import ClipStore
from audiobook.synthesis.synthesizer import Synthesizer
from audiobook.text.script import ScriptWriter


@dataclass(frozen=True)
class Production:
    book_path: Path
    settings: Settings
    recipe: Recipe
    destination: Destination
    listener: Listener
    cancel: threading.Event

    def run(self, synthesizer: Synthesizer) -> tuple[Manifest, int]:
        """The new output's manifest, and how many of its chunks were synthesized for it."""
        settings, store = self.settings, ClipStore()
        book = read_book(self.book_path, notes=settings.notes, include=settings.include)
        chapters = choose_chapters(book, settings.chapters)
        narrator = choose_narrator(book.metadata.language, settings, self.listener)
        seconds = preflight.estimate_seconds(chapters, settings.speed)
        preflight.check(self.destination, store, seconds)
        tags = self._tags(book.metadata, narrator)
        with (
            ScriptWriter(narrator.language, self.listener) as writer,
            open_spool(state_folder()) as spool,
        ):
            writer.check()
            lines = plan_lines(chapters, narrator, writer)
            recorder = Recorder(synthesizer, store, ProgressMeter(chapters, self.listener))
            with closing(recorder.record(lines, self.cancel)) as recordings:
                timeline = assemble(recordings, spool, settings.speed)
            return self._publish(spool, timeline, tags, narrator), timeline.synthesized_chunks

    def _tags(self, metadata: Metadata, narrator: Narrator) -> Tags:
        metadata = replace(metadata, language=self.settings.language or metadata.language)
        tags = Tags(metadata, f"Kokoro ({narrator.voice.name})")
        try:
            return replace(tags, cover_jpeg=as_jpeg(metadata.cover)) if metadata.cover else tags
        except BookError as error:
            self.listener(CoverLeftOut(str(error)))
            return tags

    def _publish(
        self, spool: Spool, timeline: Timeline, tags: Tags, narrator: Narrator
    ) -> Manifest:
        self.listener(WritingOutput(self.destination.path))
        marks = [
            Mark(time.title, time.start_seconds, time.end_seconds) for time in timeline.chapters
        ]
        with self.destination.publishing() as scratch:
            write_m4b(scratch, until_set(self.cancel, spool), marks, tags)
            verify_m4b(scratch, until_set(self.cancel, spool), marks, tags)
            manifest = Manifest(
                source=str(self.book_path.absolute()),
                output=str(self.destination.path),
                recipe=self.recipe,
                voices={narrator.voice.name: voice_digest(narrator.voice)},
                file=FileIdentity.of(scratch),
                chapters=timeline.chapters,
            )
            # First, so that no kill can leave an output that a rerun takes for a stranger's.
            manifest.save(self.destination.manifest_path)
        return manifest
