"""misaki's pronouncing dictionary, loaded in a fraction of its own time, enlarged and corrected."""

import json
from functools import cache
from importlib.resources import files
from typing import Any

from misaki.en import Lexicon, TokenContext, apply_stress

from audiobook.text.phonemes.english.accents import in_accent
from audiobook.text.phonemes.english.endings import with_ending
from audiobook.text.phonemes.english.supplement import corrected_entries, supplement_entry

GUESSED, LOOKED_UP, CERTAIN = 2, 3, 4  # misaki's ratings of a sound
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
    "ll": "əl",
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
        return super().__contains__(word) or super().__contains__(self._other_case(word))

    def get(self, word: str, default: Any = None) -> Any:
        return super().get(word if super().__contains__(word) else self._other_case(word), default)

    @staticmethod
    def _other_case(word: str) -> str:
        if len(word) > 1 and word == word.capitalize():
            return word.lower()
        return word.capitalize() if len(word) > 1 and word == word.lower() else word


class Dictionary(Lexicon):  # type: ignore[misc]
    def __init__(self, british: bool) -> None:
        accent = "gb" if british else "us"
        self.british = british
        self.uses_supplement = True
        self.cap_stresses = (0.5, 2)
        gold, silver = f"{accent}_gold", f"{accent}_silver"
        self.golds = _EitherCase(_entries(gold) | corrected_entries(gold) | _ADDITIONS)
        self.silvers = _EitherCase(_entries(silver) | corrected_entries(silver))

    def listed(self, word: str, tag: str) -> str | None:
        """The sounds of a word that has an entry of its own."""
        is_entry = word in self.golds or word in self.silvers
        return self.lookup(word, tag, None, None)[0] if is_entry else None

    def say(self, word: str, tag: str) -> str:
        """The sounds of a word alone, which may have an ending. Empty if it is not known."""
        return self.get_word(word, tag, None, TokenContext())[0] or ""

    def get_word(
        self, word: str, tag: str, stress: float | None, ctx: TokenContext
    ) -> tuple[str | None, int | None]:
        """misaki would take "Thales" for a plural and "Gerard" for a past tense."""
        name = word.removesuffix("'s")
        if self._may_be_misread(name, tag) and (neutral := supplement_entry(name)):
            said = apply_stress(in_accent(neutral, self.british), stress)
            return with_ending(said, word[len(name) + 1 :], self.british), LOOKED_UP
        found: tuple[str | None, int | None] = super().get_word(word, tag, stress, ctx)
        return found

    def _may_be_misread(self, word: str, tag: str) -> bool:
        has_ending = word.endswith(("s", "d", "ing")) and (tag == "NNP" or word.islower())
        return has_ending and self.uses_supplement and not self.is_known(word, tag)


def is_listed(word: str) -> bool:
    """Whether the dictionary has a word in exactly this case: "door" and "NATO", but not "nato"."""
    return word in _entries("us_gold") or word in _entries("us_silver") or word in _ADDITIONS


def is_word(word: str) -> bool:
    """Whether it is listed, or is a listed word with an ending."""
    endings = ("'s", "'ll", "'ve", "'d", "s", "es", "d", "ed", "ing")
    stems = {word.removesuffix(ending) for ending in endings}
    return is_listed(word) or any(len(stem) > 2 and is_listed(stem) for stem in stems)
