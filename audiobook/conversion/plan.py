"""What is to be said, in which voice, and with what pauses."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from audiobook.audio.codec import Codec
from audiobook.book import Book, Chapter
from audiobook.conversion.lexicons import lexicon_for
from audiobook.conversion.recipe import PROGRAM_VERSION
from audiobook.conversion.timeline import Delivery
from audiobook.errors import UsageError
from audiobook.events import ForeignVoice, Listener
from audiobook.kokoro.speech import Utterance, Voice
from audiobook.kokoro.voices import default_voice_name, load_voice
from audiobook.settings import Pauses, Settings
from audiobook.text.chunks import Chunk, Pause
from audiobook.text.languages import spoken_language
from audiobook.text.lexicon import NO_LEXICON, Lexicon
from audiobook.text.script import ScriptWriter

# UTF-8 evens out the scripts: a Chinese character is three bytes, and takes three letters' time.
_TEXT_BYTES_PER_SECOND = 14
_PAUSE_SETTINGS = {
    Pause.CLAUSE: "clause",
    Pause.SENTENCE: "sentence",
    Pause.PARAGRAPH: "paragraph",
    Pause.HEADING: "heading",
    Pause.SCENE_BREAK: "scene",
}


@dataclass(frozen=True)
class Narrator:
    voice: Voice
    language: str  # whose rules turn the text into phonemes
    speed: float
    pauses: Pauses = Pauses()  # noqa: RUF009 - it is frozen
    dialogue_voice: Voice | None = None
    lexicon: Lexicon = NO_LEXICON

    @property
    def voices(self) -> tuple[Voice, ...]:
        return tuple(filter(None, (self.voice, self.dialogue_voice)))

    def writer(self, listener: Listener) -> ScriptWriter:
        return ScriptWriter(self.language, listener, self.lexicon, bool(self.dialogue_voice))

    def utterance(self, chunk: Chunk) -> Utterance:
        voice = self.dialogue_voice if self.dialogue_voice and chunk.is_dialogue else self.voice
        return voice.utterance(chunk.phonemes, self.speed)


@dataclass(frozen=True, slots=True, eq=False)
class Line:
    """A chunk as it will be recorded. It is small, so a whole book of them may wait in memory."""

    chapter: Chapter
    chunk: Chunk
    narrator: Narrator
    key: str  # of its clip

    @property
    def utterance(self) -> Utterance:
        return self.narrator.utterance(self.chunk)

    @property
    def pause_seconds(self) -> float:
        seconds: float = getattr(self.narrator.pauses, _PAUSE_SETTINGS[self.chunk.pause])
        return seconds / self.narrator.speed

    def signature(self, codec: Codec) -> str:
        """Names its packets: lines with equal signatures can share them."""
        facts = PROGRAM_VERSION, self.key, float(self.pause_seconds), codec.format, codec.bitrate
        return hashlib.sha256(" ".join(map(str, facts)).encode()).hexdigest()[:24]


@dataclass(frozen=True)
class Recording:
    """A line once it is encoded."""

    line: Line
    packets: list[bytes]
    delivery: Delivery
    synthesized: bool  # by this run


def estimate_seconds(text: str, speed: float) -> float:
    return len(text.encode(errors="replace")) / _TEXT_BYTES_PER_SECOND / speed


def choose_chapters(book: Book, numbers: Sequence[int]) -> tuple[Chapter, ...]:
    """In the book's order, each once; no numbers mean all."""
    wanted = set(numbers)
    if absent := wanted - {chapter.number for chapter in book.chapters}:
        raise UsageError(
            f"There is no chapter {min(absent)}: the book's are 1 to {len(book.chapters)}. "
            "`audiobook inspect BOOK` lists them."
        )
    return tuple(chapter for chapter in book.chapters if not wanted or chapter.number in wanted)


def choose_narrator(
    book_language: str | None, settings: Settings, listener: Listener, book_path: Path | None = None
) -> Narrator:
    """A voice brings its own language's rules, unless `settings.language` names another."""
    wanted = settings.language or book_language
    language = spoken_language(wanted or "en")
    voice = load_voice(
        settings.voice or settings.usual_voice or default_voice_name(language), listener
    )
    if wanted and not settings.voice and not _speaks(voice, language):
        voice = load_voice(default_voice_name(language), listener)
    if wanted and not settings.language and not _speaks(voice, language):
        listener(ForeignVoice(voice.name, voice.language, language))
    if _speaks(voice, language) or not settings.language:
        language = voice.language
    dialogue = load_voice(settings.dialogue_voice, listener) if settings.dialogue_voice else None
    lexicon = lexicon_for(book_path, settings)
    return Narrator(voice, language, settings.speed, settings.pauses, dialogue, lexicon)


def plan_lines(
    chapters: Iterable[Chapter], narrator: Narrator, writer: ScriptWriter
) -> Iterator[Line]:
    """Phonemises only as far as it is read, so synthesis can start on the first paragraph."""
    for chapter in chapters:
        for chunk in writer.chunks(chapter):
            yield Line(chapter, chunk, narrator, narrator.utterance(chunk).key)


def _speaks(voice: Voice, language: str) -> bool:
    return voice.language.partition("-")[0] == language.partition("-")[0]
