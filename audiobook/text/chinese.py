"""Mandarin, from the extra `zh`: jieba finds the words, and misaki says their pinyin."""

import logging
from collections.abc import Iterator

import cn2an
import jieba
import regex
from misaki.zh import ZHG2P
from pypinyin import Style, lazy_pinyin

from audiobook.text.espeak import guess_english
from audiobook.text.figures import is_code
from audiobook.text.phonemiser import Sound, phrase_by_phrase
from audiobook.text.rewriting import Rule, Rules, one_of, table
from audiobook.text.typography import CHARACTERS, PUNCTUATION, between_figures, leftovers

_SIGNS = table("& = 和, + = 加, = = 等于, °C = 摄氏度, ° = 度, km = 公里, kg = 公斤, cm = 厘米")


def _digit_by_digit(digits: str) -> str:
    return digits.translate(str.maketrans("0123456789", "零一二三四五六七八九"))


def _number(digits: str) -> str:
    return _digit_by_digit(digits) if is_code(digits) else str(cn2an.an2cn(digits))


_RULES: Rules = (
    *CHARACTERS,
    *PUNCTUATION,
    *between_figures(to="至"),
    Rule(r"(?<=\p{Han})[○〇]|[○〇](?=\p{Han})", "零", in_word=True),
    Rule(r"(\p{Han})\K々", r"\1", in_word=True),
    Rule(r"(?<!\d)\d{4}(?=(?:至\d{4})?年)", lambda m: _digit_by_digit(m[0]), in_word=True),
    Rule(r"(?<![\d.])(\d++(?:\.\d++)?)%", r"百分之\1", in_word=True),
    Rule(r"[¥]([\d.]+)", r"\1元", in_word=True),
    Rule(r"\$([\d.]+)", r"\1美元", in_word=True),
    Rule(r"(?<!\d)(\d\d?):(\d\d)(?!\d)", lambda m: f"{m[1]}点" + f"{m[2]}分" * (m[2] != "00")),
    Rule(rf"(?<![a-z]){one_of(_SIGNS)}(?![a-z])", lambda m: _SIGNS[m[0]], in_word=True),
    Rule(r"(?<=\d)\.(\d+)", lambda m: "点" + _digit_by_digit(m[1]), in_word=True),
    Rule(r"(?<![\d第])2(?=[个個只本次位天条條张張种種岁歲点點])", "两", in_word=True),
    Rule(r"\d+", lambda m: _number(m[0]), in_word=True),
    *leftovers(r"\p{Han}"),
)


class Chinese:
    rules = _RULES

    def __init__(self) -> None:
        jieba.setLogLevel(logging.CRITICAL)
        self._segmenter = jieba.Tokenizer()
        # Built here, because jieba would trust a cache file that is hardly quicker to load.
        words = self._segmenter.get_dict_file()
        self._segmenter.FREQ, self._segmenter.total = self._segmenter.gen_pfdict(words)
        self._segmenter.initialized = True

    def sounds(self, text: str) -> Iterator[Sound]:
        return phrase_by_phrase(text, self._words)

    def is_sure_of(self, word: str) -> bool:
        return bool(regex.fullmatch(r"\p{Han}+", word))

    def _words(self, phrase: str) -> Iterator[Sound]:
        for run in regex.finditer(r"(?P<han>\p{Han}+)|[^\W\p{Han}][^\s\p{Han}]*", phrase):
            if not run["han"]:
                yield Sound(*run.span(), guess_english(run[0]), guessed=True)
                continue
            for word, start, end in self._segmenter.tokenize(run[0]):
                yield Sound(start, end, _said(word)).moved(run.start())


def _said(word: str) -> str:
    syllables = lazy_pinyin(word, Style.TONE3, neutral_tone_with_five=True)
    return "".join(map(_syllable, syllables))


def _syllable(pinyin: str) -> str:
    """Characters that have no pinyin come through as they are."""
    if regex.fullmatch(r"[a-zêü]+\d", pinyin):
        return str(ZHG2P.py2ipa(pinyin))
    return guess_english(pinyin.rstrip("5"))


def load(language: str) -> Chinese:
    return Chinese()
