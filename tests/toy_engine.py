"""A whole engine in one module. It sounds one tone for as long as a text has letters."""

import hashlib
import re
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np

from audiobook.speech import Clip, Engine, LoadedModel, Rates, Utterance, Voice, VoiceInfo
from audiobook.text.phonemes.phonemiser import Phonetics, Sound

FRAME_SAMPLES = 256
FRAMES_PER_LETTER = 8
MAX_LETTERS = 40
VOICES = {"low": (16_000, 300), "high": (22_050, 700)}  # a sample rate and a pitch, in hertz


class Speller:
    """Each letter is a phoneme, in capitals: most of them are not in Kokoro's alphabet."""

    rules = ()

    def sounds(self, text):
        return [Sound(*word.span(), word[0].upper()) for word in re.finditer(r"\w+ ?", text)]

    def is_sure_of(self, word):
        return True


@dataclass(frozen=True, eq=False)
class Tone(Utterance):
    voice_name: str


class ToyVoice(Voice):
    def utterance(self, phonemes, speed=1.0):
        assert len(phonemes) <= MAX_LETTERS
        key = hashlib.sha256(f"toy {self.name} {speed} {phonemes}".encode()).hexdigest()[:32]
        tokens = np.array(list(map(ord, phonemes)))
        return Tone(self.engine, key, tokens, speed, len(tokens) / 10, self.name)


def sound(tone):
    sample_rate, hertz = VOICES[tone.voice_name]
    frames = [round(FRAMES_PER_LETTER / tone.speed) * chr(each).isupper() for each in tone.tokens]
    seconds = np.arange(sum(frames) * FRAME_SAMPLES) / sample_rate
    return Clip(np.float32(0.2 * np.sin(2 * np.pi * hertz * seconds)), np.array([0, *frames, 0]))


class Toy(Engine):
    name = "Toy"
    default_voices = MappingProxyType({"it": "high"})

    def list_voices(self):
        return [VoiceInfo(name, "it", "", installed=True) for name in VOICES]

    def load_voice(self, voice, listener):
        sample_rate, _ = VOICES[voice.name]
        return ToyVoice(self, voice.name, voice.language, voice.name, sample_rate, FRAME_SAMPLES)

    def phonetics(self):
        return Phonetics("toy", MAX_LETTERS, lambda *_: None, lambda _: Speller(), fold=str)

    def rates(self, shares, language, speed):
        return Rates(FRAMES_PER_LETTER * FRAME_SAMPLES / VOICES[shares[0][0]][0] / speed, 0, 0)

    def load_model(self, setup, listener, checksums):
        return LoadedModel(lambda batch: list(map(sound, batch)), files={})
