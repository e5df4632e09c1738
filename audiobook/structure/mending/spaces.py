"""Removes the spaces that OCR and converters leave inside Chinese and Japanese words."""

import re

from audiobook.book import CJK, BlockKind
from audiobook.manuscript import Passage
from audiobook.structure.mending.runs import delete, raw_text

# Wide ranges are slow to compile, so most patterns stay strings until a book needs them.
# An ideographic space is typed on purpose, so it is not among these.
_GAP = rf"[ \t\r\n\xa0\u2000-\u200a]++(?=[{CJK}“”‘’])"
_STRAY_SPACE = rf"(?<=[{CJK}]){_GAP}|(?<=[“”‘’])(?=\s++[{CJK}]){_GAP}"
_SPACED = re.compile(rf"[{CJK}] ")
_PUNCTUATION = "[，。、！？；]|[\u3001-\u9fff][,.!?;]"
_KANJI = "[\u3400-\u9fff]"
_LEAST_KANJI_SHARE = 0.1  # of the characters; below it, Japanese puts spaces between its words
_FEWEST_SPACED_CHARACTERS = 3


def remove_stray_spaces(passage: Passage) -> None:
    """In a title, in verse or in a line with no punctuation, a space stands for a pause."""
    text = passage.text
    if text.isascii() or not _SPACED.search(text):
        return
    is_prose = passage.kind is BlockKind.PARAGRAPH and re.search(_PUNCTUATION, text)
    words = text.split()
    is_letter_spaced = _FEWEST_SPACED_CHARACTERS <= len(words) == len("".join(words))
    if is_letter_spaced or (
        is_prose and len(re.findall(_KANJI, text)) >= _LEAST_KANJI_SHARE * len(text)
    ):
        delete(passage, [gap.span() for gap in re.finditer(_STRAY_SPACE, raw_text(passage))])
