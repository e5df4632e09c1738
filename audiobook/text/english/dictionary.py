"""misaki's pronouncing dictionary, loaded in a fraction of its own time and slightly enlarged."""

import json
from functools import cache
from importlib.resources import files
from typing import Any

from misaki.en import Lexicon

LETTER_A = "eigh"  # a spelling that cannot be taken for the article

# Words of books that misaki lacks and espeak spells out or garbles, in symbols of both accents.
_ADDITIONS = {
    LETTER_A: "ˈA",
    "hm": "hmm",
    "h'm": "hmm",
    "mm": "hmm",
    "sh": "ʃʃ",
    "shh": "ʃʃ",
    "ssh": "ʃʃ",
    "brr": "bɹː",
    "grr": "ɡɹː",
    "zz": "zː",
    "tsk": "tˈɪsk",
    "tis": "tˈɪz",
    "d'ye": "djə",
    "d'you": "dju",
    "o'": "ə",
    "th": "ðə",
    "t'": "tə",
    "'n'": "ən",
    "an'": "ən",
    "wi'": "wɪ",
    "ha'": "hə",
}


@cache
def _entries(name: str) -> dict[str, Any]:
    entries: dict[str, Any] = json.loads((files("misaki.data") / f"{name}.json").read_bytes())
    return entries


class _EitherCase(dict[str, Any]):
    """Finds "Word" under "word" and the reverse, for which misaki copies every entry."""

    def __contains__(self, word: Any) -> bool:
        return super().__contains__(word) or super().__contains__(self._twin(word))

    def get(self, word: str, default: Any = None) -> Any:
        return super().get(word if super().__contains__(word) else self._twin(word), default)

    @staticmethod
    def _twin(word: str) -> str:
        if len(word) > 1 and word == word.capitalize():
            return word.lower()
        return word.capitalize() if len(word) > 1 and word == word.lower() else word


class Dictionary(Lexicon):  # type: ignore[misc]
    def __init__(self, british: bool) -> None:
        accent = "gb" if british else "us"
        self.british = british
        self.cap_stresses = (0.5, 2)
        self.golds = _EitherCase(_entries(f"{accent}_gold") | _ADDITIONS)
        self.silvers = _EitherCase(_entries(f"{accent}_silver"))


def is_listed(word: str) -> bool:
    """Whether the dictionary has a word in exactly this case: "door" and "NATO", but not "nato"."""
    return word in _entries("us_gold") or word in _entries("us_silver") or word in _ADDITIONS


def is_word(word: str) -> bool:
    """Whether it is listed, or is a listed word with an ending."""
    endings = ("'s", "'ll", "'ve", "'d", "s", "es", "d", "ed", "ing")
    stems = {word.removesuffix(ending) for ending in endings}
    return is_listed(word) or any(len(stem) > 2 and is_listed(stem) for stem in stems)
