"""The sounds of the names and words that misaki's dictionary lacks, from the best source first."""

import unicodedata
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import regex
from anyascii import anyascii

from audiobook.text.normalising.rewriting import table
from audiobook.text.phonemes.english.accents import in_accent, with_italian_vowels
from audiobook.text.phonemes.english.derivation import Derivation
from audiobook.text.phonemes.english.dialect import in_dialect, with_apostrophe, with_dropped_letter
from audiobook.text.phonemes.english.dictionary import Dictionary
from audiobook.text.phonemes.english.endings import with_ending
from audiobook.text.phonemes.english.letter_to_sound import (
    LETTERS,
    guess_sounds,
    language_scores,
    marked_stress,
)
from audiobook.text.phonemes.english.supplement import common_words, supplement_entry
from audiobook.text.phonemes.espeak import guess_english

_ENDING = regex.compile(r"(?s)^(.+?)(?:'(s|d|ll))?\Z")
# The rest is espeak's: initials, figures, letters run together and the "buh" of a stammer.
_SAYABLE = regex.compile(rf"(?![^aeiou]+uh$)(?=.*[aeiouyà-ÿ])[{LETTERS}']{{1,30}}")
_NAME_PREFIXES = table("O' = O, D' d' = d, L' l' = l, Mc M' Mac = mək, Fitz = fɪts")
_PREFIXED_NAME = regex.compile(rf"({'|'.join(_NAME_PREFIXES)})(\p{{Lu}}\p{{Ll}}+)")
_FAMILY = regex.compile(r"\p{Lu}\p{Ll}{2,}[^aeiousx]s")  # "the Bradshaws"
_FRENCH_ELISION = regex.compile(r"(?:[cdjlmns]|\w*qu)'[aeiouhyà-ÿœ]")
# Log odds to add to a language's score, for how often English books have its names and its words.
_NAME_ODDS = {"fr": 1.0, "it": 1.0, "ru": 0.5, "de": 0.0, "es": -1.0, "ja": -0.5, "zh": -0.5}
_WORD_ODDS = {"fr": 0.5, "it": 0.5}
_SELDOM_ODDS = -2.0  # for any other language, which dialect would often be mistaken for
_DERIVED_ODDS, _ACCENTED_ODDS = 3.0, -3.0  # for English, by what else is known of the word
_LONGEST_SHORT_WORD, _SHORT_WORD_ODDS = 5, 2.0  # so few letters say little about their language
_LEAST_CHANCE = 0.3  # below it, espeak is right more often than the model, except in names
_CACHED_WORDS = 50_000


class Said(NamedTuple):
    phonemes: str
    guessed: bool


class RareWords:
    def __init__(self, dictionary: Dictionary) -> None:
        self._dictionary, self._british = dictionary, dictionary.british
        self._derivation = Derivation(dictionary.listed, common_words(), self._british)
        self._supplement_derivation = replace(
            self._derivation, listed=lambda word, _: self._from_supplement(word)
        )
        self._word = lru_cache(_CACHED_WORDS)(self._uncached_word)

    def say(self, text: str) -> Said:
        """A word, or several joined by hyphens."""
        parts = [self._with_ending(part) for part in text.split("-") if any(map(str.isalnum, part))]
        return Said("".join(part.phonemes for part in parts), any(part.guessed for part in parts))

    def _with_ending(self, text: str) -> Said:
        """A name keeps its sound in the possessive."""
        text = text.strip("'")
        tag = "DT" if text == "a" else "NN"
        if listed := self._dictionary.say(text, tag):
            return Said(listed, guessed=False)
        word, ending = _ENDING.findall(text)[0]
        said = self._word(word)
        return said._replace(phonemes=with_ending(said.phonemes, ending, self._british))

    def _uncached_word(self, word: str) -> Said:
        word = unicodedata.normalize("NFC", word)
        latin = "".join(c if c.lower() in LETTERS else anyascii(c) for c in word)
        if not _SAYABLE.fullmatch(latin.lower()):
            return Said(guess_english(word, self._british), guessed=True)
        if latin.islower() and (said := with_dropped_letter(latin, self._derivation)):
            return Said(said, guessed=True)
        # The supplement is mostly names, so a word in small letters is first taken for English.
        regular = self._derivation.inflected(latin) if latin.islower() else None
        if said := regular or self._looked_up(latin) or self._inflected(latin):
            return Said(said, guessed=False)
        if _FAMILY.fullmatch(latin) and _language_of(latin[:-1]) != "fr":
            name = self._word(latin[:-1])
            return name._replace(phonemes=with_ending(name.phonemes, "s", self._british))
        return Said(self._guessed(latin), guessed=True)

    def _from_supplement(self, word: str) -> str | None:
        neutral = supplement_entry(word)
        return neutral and in_accent(neutral, self._british)

    def _looked_up(self, word: str) -> str | None:
        spellings = [word, word.lower()]
        if word[0].isupper():
            spellings += [word.replace("'", "").capitalize(), word.replace("'", "").lower()]
        if marked_stress(word) is None and "é" not in word.lower():  # these accents tell more
            spellings += map(anyascii, spellings.copy())
        found = filter(None, map(self._from_supplement, spellings))
        return next(found, None) or self._dictionary.listed(spellings[-1], "NN")

    def _inflected(self, word: str) -> str | None:
        if word.islower():
            return self._supplement_derivation.inflected(word)
        return self._derivation.inflected(word.lower())

    def _guessed(self, word: str) -> str:
        if name := _PREFIXED_NAME.fullmatch(word):
            prefix = in_accent(_NAME_PREFIXES[name[1]], self._british)
            return regex.sub(r"^(mək)k", r"\1", prefix + self._with_ending(name[2]).phonemes)
        if "'" in word and (
            said := with_apostrophe(regex.sub("^i'", "I'", word.lower()), self._derivation)
        ):
            return said
        letters = regex.sub(r"(.)\1\K\1+|(?<=ch)h", "", word.lower().replace("'", ""))
        if word.islower():  # a name may be printed so, but dialect is likelier
            derived = in_dialect(letters, self._derivation) or self._from_supplement(word.title())
        else:
            derived = self._derivation.derived(letters)
        language = _language_of(word, _DERIVED_ODDS if derived else 0)
        if language == "en" and derived:
            return derived
        return self._from_model(word, letters, language)

    def _from_model(self, word: str, letters: str, language: str) -> str:
        if language == "ru":  # a "y" is said where some translators print none
            letters = regex.sub("(?<=[eé])(?=[eé])", "y", letters).replace("ë", "yó")
        system = "en-name" if language == "en" and word[0].isupper() else language
        neutral, chance = guess_sounds(letters, system)
        if system == "en" and chance < _LEAST_CHANCE:
            by_rule = guess_english(word, self._british)
            if by_rule.count("ˈ") == 1:  # with more, espeak has spelt out some letters
                return by_rule
        neutral = with_italian_vowels(letters, neutral) if language == "it" else neutral
        return in_accent(neutral, self._british)


def _language_of(word: str, english_odds: float = 0) -> str:
    if "'" in word:
        return "fr" if _FRENCH_ELISION.match(word.lower()) else "en"
    odds = _NAME_ODDS if word[0].isupper() else _WORD_ODDS
    english_odds += _SHORT_WORD_ODDS * (len(word) <= _LONGEST_SHORT_WORD)
    odds = odds | {"en": english_odds if word.isascii() else _ACCENTED_ODDS}
    scores = language_scores(word)
    return max(scores, key=lambda language: scores[language] + odds.get(language, _SELDOM_ODDS))
