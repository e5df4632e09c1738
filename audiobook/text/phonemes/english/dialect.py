"""The sounds of a word that is spelt as a character says it, from those of the standard word."""

from collections.abc import Iterator
from itertools import chain, product

import regex

from audiobook.text.normalising.rewriting import table
from audiobook.text.phonemes.english.accents import in_accent
from audiobook.text.phonemes.english.derivation import VOWEL, Derivation

_CONTRACTIONS = table("t = t, th = θ, n = ən, ld = d, lt = lt, re = əɹ, ve = v, em = əm, ee e = i")
_ELIDED_LETTERS = "rleaoiuvhdt"
# A lisp and the like: the printed letters, those that they may stand for, and the changes of sound.
_HABITS = (
    ("th", ("s", "ss", "c", "sh"), {"[sʃ]": "θ", "z": "ð"}),
    ("w", ("r",), {f"ɹ(?=[ˈˌ]?{VOWEL})": "w"}),
    ("w", ("v",), {f"v(?=[ˈˌ]?{VOWEL})": "w"}),
    ("v", ("w",), {"w": "v"}),
)
_MOST_CHANGED_SOUNDS = 3
# What a word may have lost: the pattern of its spelling, the full spelling, and the lost sound.
_CLIPPINGS = (
    ("(?<=..[ln])$", "d", "d$"),
    ("(?<=..[fps])$", "t", "t$"),
    ("(?<=...o)$", "re", "ɹ$"),
    ("^(?=([^aeiou]).{4})", r"a\1", "^ə"),
    ("^(?=[^aeiou].{4})", "a", "^ə"),
    ("^(?=[^aeiou].{4})", "e", "^[əɪi]"),
)
_SHORTEST_DROPPED_H = 3  # letters
_SHORTEST_MISSPELLING = 7  # letters; in a shorter word, another vowel makes another word


def with_dropped_letter(word: str, standard: Derivation) -> str | None:
    """Words like "nothin'", "couldn'" and "'usband" come before any name of that spelling."""
    if word.endswith("in") and (said := standard.common_form(f"{word}g")):
        return said.removesuffix("ŋ") + "n"
    if word.endswith("n") and (said := standard.listed(f"{word}'t", "VB")):
        return said.removesuffix("t")
    if len(word) >= _SHORTEST_DROPPED_H and (said := standard.common_form(f"h{word}")):
        return said.removeprefix("h")
    return None


def with_apostrophe(word: str, standard: Derivation) -> str | None:
    """It stands for a letter, as in "chu'ch", or joins two words, as in "do't"."""
    stem, _, ending = word.rpartition("'")
    lost_an_r = standard.common_form(word.replace("'", "r"))  # "pa't" is no contraction
    if not lost_an_r and ending in _CONTRACTIONS and (said := standard.listed(stem, "VB")):
        return said + in_accent(_CONTRACTIONS[ending], standard.british)
    spellings = (word.replace("'", letter) for letter in _ELIDED_LETTERS)
    return next(filter(None, map(standard.common_form, spellings)), None)


def in_dialect(word: str, standard: Derivation) -> str | None:
    """A word in small letters, by a habit of speech first and by a chance likeness last."""
    by_habit = next(_with_habit(word, standard), None)
    likenesses = chain(_clipped(word, standard), _misspelt(word, standard))
    return by_habit or standard.derived(word) or next(likenesses, None)


def _with_habit(word: str, standard: Derivation) -> Iterator[str]:
    """One sound always becomes another: "hourth", "fwom", "wisit"."""
    for printed, meant, changes in _HABITS:
        *parts, rest = word.split(printed)
        if 0 < len(parts) <= _MOST_CHANGED_SOUNDS:
            for choices in product((*meant, printed), repeat=len(parts)):
                plain = "".join(map(str.__add__, parts, choices)) + rest
                if (said := standard.common_form(plain)) and any(
                    regex.search(sound, said) for sound in changes
                ):
                    for sound, changed in changes.items():
                        said = regex.sub(sound, changed, said)
                    yield said


def _clipped(word: str, standard: Derivation) -> Iterator[str]:
    """The first or last sound is gone: "secon'", "befo'", "'fectionate"."""
    for pattern, letters, sound in _CLIPPINGS:
        full, is_clipped = regex.subn(pattern, letters, word)
        if is_clipped and (said := standard.common_form(full)):
            yield regex.sub(sound, "", said)


def _misspelt(word: str, standard: Derivation) -> Iterator[str]:
    """One weak vowel is spelt by ear: "idolator", "etherial"."""
    if len(word) >= _SHORTEST_MISSPELLING:
        for vowel in regex.finditer("(?<=[aeiou].*[^aeiou])[aeiou](?=.)", word):
            for letter in "aeiou":
                other = word[: vowel.start()] + letter + word[vowel.end() :]
                if said := standard.listed(other, "NN"):
                    yield said
