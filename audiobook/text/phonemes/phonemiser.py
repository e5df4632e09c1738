"""What each language provides: rules that spell its text out, and the sounds of the result."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, Protocol

import regex

from audiobook.text.normalising.rewriting import Rules
from audiobook.text.normalising.typography import MARKS


class Sound(NamedTuple):
    """How `text[start:end]` is said: a word or a mark, with the space after it if it has one."""

    start: int
    end: int
    phonemes: str
    guessed: bool = False

    def moved(self, offset: int) -> "Sound":
        return self._replace(start=self.start + offset, end=self.end + offset)


class Phonemiser(Protocol):
    """Not safe for two threads at once."""

    rules: Rules

    def sounds(self, text: str) -> Iterable[Sound]:
        """The sounds, in order, of a few sentences that `rules` have rewritten."""

    def is_sure_of(self, word: str) -> bool:
        """Quickly, whether a word needs no guess. It may doubt one that turns out to need none."""


# The alphabet of misaki, in which the phonemisers here and the lexicons write.
SYMBOLS = frozenset(
    ';:,.!?—…"()“” \u0303ʣʥʦʨᵝꭧAIOQSTWYᵊabcdefhijklmnopqrstuvwxyz'
    "ɑɐɒæβɔɕçɖðʤəɚɛɜɟɡɥɨɪʝɯɰŋɳɲɴøɸθœɹɾɻʁɽʂʃʈʧʊʋʌɣɤχʎʒʔˈˌːʰʲ↓→↗↘ᵻ"
)
# Symbols of IPA that the model lacks -> the nearest that it has.
_NEAREST = str.maketrans(
    {"g": "ɡ", "ɫ": "l", "ɬ": "l", "ɭ": "l", "ʀ": "ʁ", "ɦ": "h", "ʐ": "ʒ", "ʑ": "ʒ", "ɝ": "ɜɹ"}
    | {"ʏ": "y", "ɵ": "ə", "ɘ": "ə", "ʉ": "u", "ʍ": "w", "ɱ": "m"}
)
_PHRASE_OR_MARK = regex.compile(rf"(?P<mark>[{MARKS}] ?)|[^{MARKS}]+")


def in_vocabulary(phonemes: str) -> str:
    """Fold phonemes into the model's symbols, dropping the diacritics that it does not know."""
    parts = (
        symbol if symbol in SYMBOLS else unicodedata.normalize("NFD", symbol)
        for symbol in phonemes.translate(_NEAREST)
    )
    return "".join(symbol for symbol in "".join(parts) if symbol in SYMBOLS)


def phrase_by_phrase(text: str, words_of: Callable[[str], Iterable[Sound]]) -> Iterator[Sound]:
    """Keep the marks as they are, and let `words_of` say each phrase between them."""
    for match in _PHRASE_OR_MARK.finditer(text):
        if match["mark"]:
            yield Sound(*match.span(), match[0])
            continue
        words = [word.moved(match.start()) for word in words_of(match[0])]
        for word in words:
            spaced = word is not words[-1] or match[0].endswith(" ")
            yield word._replace(phonemes=word.phonemes + " " * spaced)
