"""Mandarin, from the extra `zh`: jieba finds the words, and misaki says their pinyin."""

import logging
from collections.abc import Iterator

import jieba
import regex
from misaki.zh import ZHG2P
from pypinyin import Style, lazy_pinyin

from audiobook.text.normalising.rewriting import Rules
from audiobook.text.phonemes.espeak import guess_english
from audiobook.text.phonemes.phonemiser import Sound, phrase_by_phrase


class Chinese:
    def __init__(self, language: str, rules: Rules) -> None:
        self.rules = rules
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
