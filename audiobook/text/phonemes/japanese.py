"""Japanese, from the extra `ja`: MeCab finds the words and their kana, and misaki says those."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import regex
import unidic_lite
from fugashi import Tagger
from misaki.cutlet import HEPBURN, Cutlet

from audiobook.text.normalising.east_asian_figures import LETTERS
from audiobook.text.normalising.rewriting import Rules
from audiobook.text.phonemes.espeak import guess_english
from audiobook.text.phonemes.phonemiser import Sound, phrase_by_phrase

_INSIDE_WORD = regex.compile(r"ッ\p{Katakana}|\p{Katakana}ン")  # MeCab cuts unknown words there
_REPEAT_MARKS = "々ゝゞヽヾ"
_ENDINGS = (*"るうくすむぐつぶい", "める", "える", "れる", "てる", "ける", "しい")
# The dictionary's first reading of these is one that prose seldom means.
_USUAL_READINGS = {"私": "βataɕi", "日本": "ɲihoɴ"}


class Japanese(Cutlet):  # type: ignore[misc]
    """misaki has no public call for single words, so two of its private methods are overridden."""

    def __init__(self, language: str, rules: Rules) -> None:
        self.rules = rules
        # Left to itself, MeCab prefers the package `unidic`, which installs without its data.
        dictionary = Path(unidic_lite.DICDIR).as_posix()
        self.tagger = Tagger(f'-d "{dictionary}" -r "{dictionary}/mecabrc"')
        self.table = HEPBURN
        self.exceptions = _USUAL_READINGS
        self._heard: list[tuple[str, str]] = []

    def sounds(self, text: str) -> Iterator[Sound]:
        return phrase_by_phrase(text, self._words)

    def is_sure_of(self, word: str) -> bool:
        return False  # only MeCab can tell

    def _words(self, phrase: str) -> Iterator[Sound]:
        for run in regex.finditer(rf"(?P<native>[{LETTERS}]+)|\w[^\s{LETTERS}]*", phrase):
            if not run["native"]:
                yield Sound(*run.span(), guess_english(run[0]), guessed=True)
                continue
            start = 0
            for word, phonemes in self._read(run[0]):
                end = start + len(word)
                said = phonemes or self._guess(run[0], start, end)
                yield Sound(start, end, said, guessed=not phonemes).moved(run.start())
                start = end

    def _read(self, text: str) -> list[tuple[str, str]]:
        """Each word and its phonemes, which misaki itself returns only joined."""
        self._heard = []
        self(text)
        words: list[tuple[str, str]] = []
        for word, phonemes in self._heard:
            if (
                words
                and phonemes
                and words[-1][1]
                and _INSIDE_WORD.fullmatch(words[-1][0][-1] + word[0])
            ):
                words[-1] = (words[-1][0] + word, words[-1][1] + phonemes)
            else:
                words.append((word, phonemes))
        return words

    def _guess(self, text: str, start: int, end: int) -> str:
        """misaki leaves out a word that MeCab does not know, so it is read by the character."""
        return "".join(
            self._character(text[at - 1 if at and text[at] in _REPEAT_MARKS else at])
            for at in range(start, end)
        )

    def _character(self, character: str) -> str:
        """MeCab knows many a kanji only as the stem of a verb or an adjective."""
        for ending in ("", *_ENDINGS):
            word, phonemes = self._read(character + ending)[0]
            if phonemes and word == character + ending:
                return phonemes.removesuffix("".join(HEPBURN[kana] for kana in ending)) or phonemes
        return guess_english(character)

    def _normalize_text(self, text: str) -> str:
        return text  # the rules have done it, and kept track of the printed characters

    def _romaji_word(self, word: Any) -> str:
        phonemes: str = super()._romaji_word(word)
        self._heard.append((word.surface, phonemes))
        return phonemes
