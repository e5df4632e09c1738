"""Japanese, from the extra `ja`: MeCab finds the words and their kana, and misaki says those."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import regex
import unidic_lite
from fugashi import Tagger
from misaki.cutlet import HEPBURN, Cutlet
from num2words import num2words

from audiobook.text.espeak import guess_english
from audiobook.text.figures import is_code
from audiobook.text.phonemiser import Sound, phrase_by_phrase
from audiobook.text.rewriting import Rule, Rules, one_of, table
from audiobook.text.typography import CHARACTERS, PUNCTUATION, between_figures, leftovers

_SIGNS = table("""
    % = パーセント, & = アンド, + = プラス, = = イコール, °C ° = 度, km = キロメートル,
    kg = キログラム, cm = センチ
""")
_JAPANESE = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
_REPEAT_MARKS = "々ゝゞヽヾ"
_ENDINGS = (*"るうくすむぐつぶい", "める", "える", "れる", "てる", "ける", "しい")
# The dictionary's first reading of these is one that prose seldom means.
_USUAL_READINGS = {"私": "βataɕi", "日本": "ɲihoɴ"}


def _number(digits: str) -> str:
    """In kanji, from which MeCab knows that "1人" is "hitori"."""
    if is_code(digits):
        return " ".join(map(_number, digits))
    return str(num2words(int(digits), lang="ja")).replace("零", "ゼロ")


_RULES: Rules = (
    *CHARACTERS,
    *PUNCTUATION,
    *between_figures(to="から"),
    Rule(r"¥(\d+)", r"\1円", in_word=True),
    Rule(r"\$([\d.]+)", r"\1ドル", in_word=True),
    Rule(r"(?<!\d)(\d\d?):(\d\d)(?!\d)", lambda m: f"{m[1]}時" + f"{int(m[2])}分" * (m[2] != "00")),
    Rule(rf"(?<![a-z]){one_of(_SIGNS)}(?![a-z])", lambda m: _SIGNS[m[0]], in_word=True),
    Rule(r"(?<=\d)\.(\d+)", lambda m: "点" + " ".join(m[1]), in_word=True),
    Rule(r"\d+", lambda m: _number(m[0]), in_word=True),
    *leftovers(_JAPANESE),
)


class Japanese(Cutlet):  # type: ignore[misc]
    rules = _RULES

    def __init__(self) -> None:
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
        for run in regex.finditer(rf"(?P<native>[{_JAPANESE}]+)|\w[^\s{_JAPANESE}]*", phrase):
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
        return self._heard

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


def load(language: str) -> Japanese:
    return Japanese()
