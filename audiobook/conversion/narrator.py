"""Who reads a book: the voices, their pace, and the language whose rules they follow."""

from dataclasses import dataclass

from audiobook.catalog.lexicons import lexicon_for
from audiobook.catalog.source import Source
from audiobook.engines import common_engine, default_voice_name, load_voice
from audiobook.events import ForeignVoice, Listener
from audiobook.languages import spoken_language
from audiobook.settings import Pauses, Settings
from audiobook.speech import Utterance, Voice
from audiobook.text.chunks import Chunk
from audiobook.text.lexicon import NO_LEXICON, Lexicon
from audiobook.text.script import ScriptWriter
from audiobook.text.speakers import Speaker


@dataclass(frozen=True)
class Narrator:
    voice: Voice
    language: str  # whose rules turn the text into phonemes
    speed: float
    pauses: Pauses = Pauses()  # noqa: RUF009 - it is frozen
    dialogue_voice: Voice | None = None
    lexicon: Lexicon = NO_LEXICON
    afresh: bool = False  # no cached phonemes are used

    @property
    def voices(self) -> dict[Speaker, Voice]:
        """A speaker with no voice here is read in the narrator's."""
        voices = {Speaker.NARRATOR: self.voice, Speaker.CHARACTER: self.dialogue_voice}
        return {speaker: voice for speaker, voice in voices.items() if voice}

    def writer(self, listener: Listener) -> ScriptWriter:
        phonetics, dialogue = self.voice.engine.phonetics(), Speaker.CHARACTER in self.voices
        return ScriptWriter(self.language, phonetics, listener, self.lexicon, dialogue, self.afresh)

    def voice_for(self, chunk: Chunk) -> Voice:
        return self.voices.get(chunk.speaker, self.voice)

    def utterance(self, chunk: Chunk) -> Utterance:
        return self.voice_for(chunk).utterance(chunk.phonemes, self.speed)


def choose_narrator(
    book_language: str | None, settings: Settings, listener: Listener, source: Source | None = None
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
    common_engine(voice, dialogue or voice)
    lexicon = lexicon_for(source, settings)
    return Narrator(
        voice, language, settings.speed, settings.pauses, dialogue, lexicon, settings.afresh
    )


def _speaks(voice: Voice, language: str) -> bool:
    return voice.language.partition("-")[0] == language.partition("-")[0]
