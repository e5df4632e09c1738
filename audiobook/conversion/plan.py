"""What is to be said, in which voice, and with what pauses."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from audiobook.book import Book, Chapter
from audiobook.errors import UsageError
from audiobook.events import ForeignVoice, Listener
from audiobook.kokoro.speech import Utterance, Voice
from audiobook.kokoro.voices import default_voice_name, load_voice
from audiobook.settings import Settings
from audiobook.text.chunks import Chunk, Pause
from audiobook.text.languages import spoken_language
from audiobook.text.script import ScriptWriter

# At the voice's own pace; they shrink and stretch with the speed.
PAUSE_SECONDS = {
    Pause.CLAUSE: 0.15,
    Pause.SENTENCE: 0.35,
    Pause.PARAGRAPH: 0.7,
    Pause.HEADING: 1.15,
    Pause.SCENE_BREAK: 1.8,
}
CHAPTER_GAP_SECONDS = 1.6  # on top of the pause after a chapter's last chunk


@dataclass(frozen=True)
class Narrator:
    voice: Voice
    language: str  # whose rules turn the text into phonemes
    speed: float


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    """A chunk as it will be recorded. It is small, so a whole book of them may wait in memory."""

    chapter: Chapter
    chunk: Chunk
    narrator: Narrator
    key: str  # of its clip

    @property
    def utterance(self) -> Utterance:
        return self.narrator.voice.utterance(self.chunk.phonemes, self.narrator.speed)

    @property
    def pause_seconds(self) -> float:
        return PAUSE_SECONDS[self.chunk.pause] / self.narrator.speed


def choose_chapters(book: Book, numbers: Sequence[int]) -> tuple[Chapter, ...]:
    """In the book's order, each once; no numbers mean all."""
    wanted = set(numbers)
    if absent := wanted - {chapter.number for chapter in book.chapters}:
        raise UsageError(
            f"There is no chapter {min(absent)}: the book's are 1 to {len(book.chapters)}. "
            "`audiobook inspect BOOK` lists them."
        )
    return tuple(chapter for chapter in book.chapters if not wanted or chapter.number in wanted)


def choose_narrator(book_language: str | None, settings: Settings, listener: Listener) -> Narrator:
    """A voice brings its own language's rules, unless `settings.language` names another."""
    language = spoken_language(settings.language or book_language or "en")
    voice = load_voice(settings.voice or default_voice_name(language), listener)
    if _without_region(voice.language) != _without_region(language):
        if settings.language:
            return Narrator(voice, language, settings.speed)
        if book_language:
            listener(ForeignVoice(voice.name, voice.language, language))
    return Narrator(voice, voice.language, settings.speed)


def plan_lines(
    chapters: Iterable[Chapter], narrator: Narrator, writer: ScriptWriter
) -> Iterator[Line]:
    """Phonemises only as far as it is read, so synthesis can start on the first paragraph."""
    for chapter in chapters:
        for chunk in writer.chunks(chapter):
            key = narrator.voice.utterance(chunk.phonemes, narrator.speed).key
            yield Line(chapter, chunk, narrator, key)


def _without_region(language: str) -> str:
    return language.partition("-")[0]
