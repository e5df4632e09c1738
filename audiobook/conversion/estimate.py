"""How long a text will take to say, worked out from its printed form alone."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from audiobook.book import Block, BlockKind
from audiobook.conversion.narrator import Narrator
from audiobook.errors import LanguageError
from audiobook.kokoro.voices import default_voice_name
from audiobook.settings import Pauses, Settings
from audiobook.text.languages import spoken_language

# UTF-8 evens out the scripts: a Chinese character is three bytes, and takes three letters' time.
_TEXT_BYTES_PER_SECOND = 14


@dataclass(frozen=True)
class Pace:
    """The choices that decide a text's length. Voices are named, so none has to be downloaded."""

    language: str
    voice: str
    speed: float = 1.0
    pauses: Pauses = Pauses()  # noqa: RUF009 - it is frozen
    dialogue_voice: str | None = None

    @classmethod
    def of(cls, narrator: Narrator) -> Self:
        dialogue = narrator.dialogue_voice.name if narrator.dialogue_voice else None
        voice = narrator.voice.name
        return cls(narrator.language, voice, narrator.speed, narrator.pauses, dialogue)

    @classmethod
    def from_settings(cls, book_language: str, settings: Settings) -> Self:
        """For a book whose narrator is not loaded. Settings that a job would refuse still pass."""
        language = spoken_language("en")
        with suppress(LanguageError):
            language = spoken_language(settings.language or book_language)
        voice = settings.voice or settings.usual_voice or default_voice_name(language)
        return cls(language, voice, settings.speed, settings.pauses, settings.dialogue_voice)


def estimate_seconds(blocks: Sequence[Block], pace: Pace) -> float:
    """The length of a chapter that holds these blocks."""
    text_bytes = sum(len(block.text.encode(errors="replace")) for block in blocks)
    return text_bytes / _TEXT_BYTES_PER_SECOND / pace.speed


def estimate_text_seconds(text: str, pace: Pace) -> float:
    """The same for bare text, with a blank line between its paragraphs."""
    return estimate_seconds([Block(BlockKind.PARAGRAPH, each) for each in text.split("\n\n")], pace)
