"""Kokoro as an `Engine`."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from audiobook.engines.kokoro import voices
from audiobook.engines.kokoro.lowerings.packing import STRIP_LENGTHS
from audiobook.engines.kokoro.model_cache import CACHE_VERSION, ModelCache
from audiobook.engines.kokoro.voice_table import HUB_VOICES, LANGUAGE_RATES, SPEED_STRETCHES
from audiobook.engines.kokoro.voices import StyledVoice
from audiobook.events import Listener
from audiobook.hardware import Setup
from audiobook.models.checksums import Checksums
from audiobook.settings import MAX_SPEED
from audiobook.speech import Engine, LoadedModel, Rates, Voice, VoiceInfo


class Kokoro(Engine):
    name = "Kokoro"
    model_version = 1
    default_voices = voices.DEFAULT_VOICES
    early_seconds = 0.05

    graph_formats = ("onnx", "ncnn")
    graphs_id = CACHE_VERSION
    strip_lengths = STRIP_LENGTHS
    gpu_bytes_per_frame = 3 << 19  # the activations in all strips, with room for the desktop
    trial_phonemes = (
        # "She sells fresh fish." fits the shortest strip, so that a slow device is soon found out.
        "ʃˌi sˈɛlz fɹˈɛʃ fˈɪʃ.",
        # "The lighthouse keeper climbed the stairs each evening, and watched the ships go by until
        # the last of them had passed the northern rocks."
        "ðə lˈIthˌWs kˈipəɹ klˈImd ðə stˈɛɹz ˈiʧ ˈivnɪŋ, ænd wˈɑʧt ðə ʃˈɪps ɡˌO bˈI "
        "ʌntˈɪl ðə lˈæst ʌv ðˌɛm hæd pˈæst ðə nˈɔɹðəɹn ɹˈɑks.",
    )

    def list_voices(self) -> list[VoiceInfo]:
        return voices.list_voices()

    def load_voice(self, voice: VoiceInfo, listener: Listener) -> Voice:
        styles = voices.load_styles(voice.name, listener)
        return StyledVoice.of(self, voice.name, voice.language, styles)

    def blend(self, name: str, voices: Sequence[Voice], weights: Sequence[float]) -> Voice:
        """A blend speaks its heaviest voice's language."""
        styles = [cast(StyledVoice, voice).styles for voice in voices]
        mean = np.average(styles, axis=0, weights=weights).astype(np.float32)
        return StyledVoice.of(self, name, voices[weights.index(max(weights))].language, mean)

    def rates(self, shares: Sequence[tuple[str, float]], language: str, speed: float) -> Rates:
        stretches = [HUB_VOICES[name][1:] if name in HUB_VOICES else (1, 1) for name, _ in shares]
        usual, at_top_speed = np.average(stretches, axis=0, weights=[w for _, w in shares])
        rounding = np.interp(speed, list(SPEED_STRETCHES), list(SPEED_STRETCHES.values()))
        stretch = float(usual * rounding * np.interp(speed, (1, MAX_SPEED), (1, at_top_speed)))
        return Rates(*(rate * stretch / speed for rate in LANGUAGE_RATES[language[:2]]))

    def files(self, listener: Listener, checksums: Checksums | None = None) -> ModelCache:
        return ModelCache(listener, checksums=checksums)

    def load_model(self, setup: Setup, listener: Listener, checksums: Checksums) -> LoadedModel:
        from audiobook.engines.kokoro.runners import load_model

        cache = self.files(listener, checksums)
        return LoadedModel(load_model(setup, cache).speak, cache.given_out)
