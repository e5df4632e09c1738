"""Counts what takes time in printed text, far more quickly than it could be phonemised."""

import re
from typing import NamedTuple

_KANA = re.compile("[\u3041-\u30ff]+")
_HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff]+")
_LETTERS_PER_KANA, _LETTERS_PER_HAN = 2.0, 3.5
_KANA_PER_BEAT = 1.6
_BEATS_PER_WORD = 1.07  # a long word is two

# Any full stop but the last, or one after an initial or a title.
_SENTENCE_END = re.compile(
    r"[.!?…。！？।](?<!\b[A-Z]\.)(?<!\b[MDS][rt]\.)(?<!\bMrs\.)"
    r"(?:(?<=[。！？])|[”’\"'»)]*\s)(?=\W{0,6}[^\Wa-z])"
)
_CLAUSE_MARKS = ",;:—–\n，、；："
_LETTERS_PER_MARK = 2.0  # the model's own pause there
# Figures, punctuation and ornaments.
_NOT_LETTERS = re.compile(r"[!-@\[-`{-~\xa1-\xbf\u2010-\u2bff\u3001-\u303f\uff01-\uff20]")

_THOUSANDS = r"[,. \u202f]\d{3}|,\d\d(?=,\d{3})"  # the second is India's way
_NUMBER = re.compile(rf"(\d(?:\d{{0,2}}(?:{_THOUSANDS}){{1,6}}(?!\d)|\d*))(?:[.,](\d+))?")
_YEAR = re.compile(r"(?:1[1-9]|20)\d\d")
_LANGUAGES_WITH_SHORT_YEARS = ("en", "zh")  # they leave out "thousand" and "hundred"
_WORDS_PER_SHORT_YEAR = 3.5
_SYMBOLS = frozenset("$£€¥₹%％‰°&+=@§¼½¾")
_WORDS_PER_SYMBOL = 1.5  # "per cent" and "dollars" take longer than "six"


class Counts(NamedTuple):
    letters: float  # with the spaces; other characters count as the letters that take as long
    number_words: float  # as figures and symbols are said
    beats: float  # as `audiobook.text.cuts` counts them
    sentences: int


def count_text(text: str, language: str) -> Counts:
    others = _NOT_LETTERS.findall(text)
    number_words = _WORDS_PER_SYMBOL * sum(map(_SYMBOLS.__contains__, others))
    if any(map(str.isdecimal, others)) or language == "hi":  # which has figures of its own
        for whole, decimals in _NUMBER.findall(text):
            number_words += _number_words(whole, decimals, language)
        text = _NUMBER.sub("0", text)  # so that the marks within them are no pauses
        others = _NOT_LETTERS.findall(text)
    kana, han = (sum(map(len, script.findall(text))) for script in (_KANA, _HAN))
    sentences = 1 + len(_SENTENCE_END.findall(text))
    marks = sum(map(text[:-1].count, _CLAUSE_MARKS)) + sentences - 1
    letters: float = len(text) - len(others) - kana - han
    letters += _LETTERS_PER_KANA * kana + _LETTERS_PER_HAN * han + _LETTERS_PER_MARK * marks
    words = 1 + text.count(" ") + text.count("\n")
    beats = _BEATS_PER_WORD * words + kana / _KANA_PER_BEAT + han + number_words
    return Counts(letters, number_words, beats, sentences)


def ends_sentence(text: str, following: str) -> bool:
    reach = 8  # characters, for the marks and spaces on either side
    return bool(_SENTENCE_END.search(text[-reach:] + following[:reach].rstrip(".!?")))


def _number_words(whole: str, decimals: str, language: str) -> float:
    """A word for each digit but 0, and for each "hundred", "thousand", "million" and "point"."""
    if not decimals and language.startswith(_LANGUAGES_WITH_SHORT_YEARS) and _YEAR.fullmatch(whole):
        return _WORDS_PER_SHORT_YEAR
    is_said = [int(digit) > 0 for digit in reversed(whole) if digit.isdecimal()]
    hundreds = sum(is_said[2::3])
    thousands = sum(any(is_said[place : place + 3]) for place in range(3, len(is_said), 3))
    return max(sum(is_said) + hundreds + thousands, 1) + len(decimals) + bool(decimals)
