"""espeak-ng, through misaki: five languages, and the English words that no dictionary has."""

import atexit
import os
import shutil
import tempfile
from functools import cache, lru_cache
from types import ModuleType, SimpleNamespace
from typing import Any

import regex
from anyascii import anyascii

_ACUTE_SOUNDS = {"á": "ɑ", "é": "A", "í": "i", "ó": "ɔ", "ú": "u"}
_MURMUR = "ə"  # for a letter that has no sound in any table
_LONGEST_DATA_PATH = 140  # bytes; espeak ends the process where its buffer of 160 overflows


@cache
def _misaki_espeak() -> ModuleType:
    """Imported on demand: it takes half a second, and many English sentences do without it."""
    import espeakng_loader
    from misaki import espeak

    data = os.path.realpath(espeakng_loader.get_data_path())
    if len(os.fsencode(data)) > _LONGEST_DATA_PATH:
        nearer = tempfile.mkdtemp()
        atexit.register(shutil.rmtree, nearer, ignore_errors=True)
        espeak.EspeakWrapper.set_data_path(shutil.copytree(data, f"{nearer}/espeak-ng-data"))
    module: ModuleType = espeak
    return module


@cache
def _speaker(voice: str) -> Any:
    return _misaki_espeak().EspeakG2P(voice)


@cache
def _guesser(british: bool) -> Any:
    return _misaki_espeak().EspeakFallback(british)


@lru_cache(maxsize=50_000)
def say(phrase: str, voice: str) -> str:
    """A phrase with no punctuation, in one of espeak's voices."""
    phonemes: str = _speaker(voice)(phrase)[0]
    return phonemes  # Hindi's flap stays "r.", as the model learnt it: it says "ɽ" through the nose


@lru_cache(maxsize=50_000)
def guess_english(word: str, british: bool = False) -> str:
    """English sounds for a word in any script. Never none."""
    latin = "".join(c if c <= "ÿ" and c != "ß" else anyascii(c) for c in word)
    phonemes, _ = _guesser(british)(SimpleNamespace(text=latin))
    if not any(map(str.isalpha, phonemes or "")):
        return _MURMUR
    return _stressed_as_marked(word.lower(), phonemes.replace("ɹɹ", "ɹ"))


def _stressed_as_marked(word: str, phonemes: str) -> str:
    """The one acute accent in "Kutúzov" or "Ramón" marks its stress, which espeak ignores."""
    accents = [at for at, letter in enumerate(word) if letter in _ACUTE_SOUNDS]
    if len(accents) != 1 or phonemes.count("ˈ") != 1:
        return phonemes
    syllable = len(regex.findall("[aeiouy]+", word[: accents[0]]))
    later_syllables = len(regex.findall("(?!es?$)[aeiouy]+", word[accents[0] + 1 :]))
    unstressed = regex.sub("[ˈˌ]", "", phonemes)
    vowels = list(regex.finditer("[AIOQWYaeiuæɑɒɔəɛɜɪʊʌᵊᵻ]ː?", unstressed))
    if syllable + later_syllables >= len(vowels):  # espeak has run some of them together
        return phonemes
    start, end = vowels[syllable].span()
    return f"{unstressed[:start]}ˈ{_ACUTE_SOUNDS[word[accents[0]]]}{unstressed[end:]}"
