"""The languages that espeak says whole: Spanish, French, Italian, Portuguese and Hindi."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate, pairwise

import regex

from audiobook.text.normalising.rewriting import Rules
from audiobook.text.phonemes import espeak
from audiobook.text.phonemes.phonemiser import Sound, phrase_by_phrase

_VOICES = {"fr": "fr-fr", "pt": "pt-br"}  # where espeak's name for a language is not ours
# Before a word from the lexicon or another language, "l'" stands alone, and espeak would spell it.
_ELIDED = regex.compile(r"(?i)(?:qu|[cdjlmnstv])'$")


class EspeakLanguage:
    def __init__(self, language: str, rules: Rules) -> None:
        self.voice, self.rules = _VOICES.get(language, language), rules

    def sounds(self, text: str) -> Iterator[Sound]:
        return phrase_by_phrase(text, self._words)

    def is_sure_of(self, word: str) -> bool:
        return True  # these languages are said as they are spelt

    def _words(self, phrase: str) -> Iterator[Sound]:
        """The phrase is said whole, for its liaisons, and then shared out among its words."""
        if _ELIDED.search(phrase):
            *earlier, last = self._words(phrase + "il")
            consonants = regex.sub("[ˈˌ]?[iɪ]ː?l$", "", last.phonemes)
            yield from (*earlier, last._replace(end=len(phrase), phonemes=consonants))
            return
        words = list(regex.finditer(r"'?\w\S*", phrase))
        said = espeak.say(phrase, self.voice) if words else ""
        shares = said.split()
        if len(shares) != len(words):
            shares = _shared_out(said, [espeak.say(word[0], self.voice) for word in words])
        for word, share in zip(words, shares, strict=True):
            yield Sound(*word.span(), share.strip() or espeak.guess_english(word[0]))


def _shared_out(said: str, alone: list[str]) -> list[str]:
    """Cut a phrase's phonemes where they best match its words said one at a time."""
    matcher = SequenceMatcher(None, " ".join(alone), said, autojunk=False)
    places = {
        position: min(said_start + position - start, said_end)
        for _, start, end, said_start, said_end in matcher.get_opcodes()
        for position in range(start, end)
    }
    starts = accumulate(len(word) + 1 for word in alone[:-1])
    cuts = [0, *(places.get(start, len(said)) for start in starts), len(said)]
    shares = [said[start:end] for start, end in pairwise(cuts)]
    return [
        share if any(map(str.isalpha, share)) else word
        for share, word in zip(shares, alone, strict=True)
    ]
