"""Finds the ruby and the typesetting notes that Japanese text files spell out.

Aozora Bunko's notation, which web novels share, is ｜base《reading》 and ［＃a note］.
"""

import re
from collections.abc import Iterator

from audiobook.book import BlockKind
from audiobook.manuscript import Passage, Reason, leave_out
from audiobook.structure.mending.runs import Stretch, leave_out_stretches, raw_text

# Patterns with kanji are slow to compile, so they stay strings until a book needs them.
_KANJI = "[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff々〆ヶ〇]"
_KANA = "[\u3041-\u30ff／″＼ ]"
_NOTE = r"［＃(?:[^［］]|［[^［］]*+］)*+］"
_NOTES = re.compile(f"※?{_NOTE}")
# Without the bar only kana is a reading, as Chinese puts the titles of books in these brackets.
_RUBY = (
    rf"([｜|])[^｜|《》\n]{{1,40}}(《[^《》]{{1,60}}》)"
    rf"|(?<={_KANJI}|[A-Za-zＡ-Ｚａ-ｚ])(《{_KANA}{{1,40}}》)"
)
_RUBY_OF_A_MISSING_CHARACTER = (
    rf"(?:[｜|][^｜|《》※]{{0,9}})?{_KANJI}{{0,9}}※{_NOTE}"
    rf"{_KANJI}{{0,9}}《(?P<reading>{_KANA}+)》"
)
_IN_PARENTHESES = rf"(?<!{_KANJI})({_KANJI}++)([（(][\u3041-\u3096ー]+[）)])"
_HEADING_NOTE = re.compile("［＃[^［］]*?([大中小])見出し")
_MARKS = re.compile("[《［（(]")
_HAS_KANA = re.compile("[\u3041-\u30ff]")
_LEGEND_TITLE = "【テキスト中に現れる記号について】"
_LONGEST_LEGEND = 30  # passages
_MOST_KANA_FOR_EACH_KANJI = 3
_FEWEST_READINGS_IN_PARENTHESES = 3  # in a book; fewer may be asides


def leave_out_typed_ruby(passages: list[Passage]) -> None:
    _leave_out_legend(passages)
    marked = [
        passage
        for passage in passages
        if ("《" in passage.text or "［＃" in passage.text or _HAS_KANA.search(passage.text[:40]))
        and _MARKS.search(passage.text)
        and not passage.left_out
    ]
    uses = sum(len([*_readings_in_parentheses(passage.text)]) for passage in marked)
    for passage in marked:
        heading = _HEADING_NOTE.search(passage.text)
        if "※［＃" in passage.text:
            leave_out_stretches(passage, _missing_bases(raw_text(passage)), Reason.TYPESETTING)
        notes = [note.span() for note in _NOTES.finditer(raw_text(passage))]
        leave_out_stretches(passage, notes, Reason.TYPESETTING)
        leave_out_stretches(passage, _readings(raw_text(passage)), Reason.TYPED_RUBY)
        if uses >= _FEWEST_READINGS_IN_PARENTHESES:
            readings = _readings_in_parentheses(raw_text(passage))
            leave_out_stretches(passage, readings, Reason.TYPED_RUBY)
        if heading and not passage.left_out and passage.kind is BlockKind.PARAGRAPH:
            passage.kind, passage.level = BlockKind.HEADING, "大中小".index(heading[1]) + 1


def _readings(text: str) -> Iterator[Stretch]:
    for ruby in re.finditer(_RUBY, text):
        yield from (ruby.span(group) for group in (1, 2, 3) if ruby[group])


def _readings_in_parentheses(text: str) -> Iterator[Stretch]:
    for ruby in re.finditer(_IN_PARENTHESES, text):
        if len(ruby[2].strip("（()）")) <= _MOST_KANA_FOR_EACH_KANJI * len(ruby[1]):
            yield ruby.span(2)


def _missing_bases(text: str) -> Iterator[Stretch]:
    """All but the reading, where a note stands in for a character that the file could not hold."""
    for ruby in re.finditer(_RUBY_OF_A_MISSING_CHARACTER, text):
        yield ruby.start(), ruby.start("reading")
        yield ruby.end("reading"), ruby.end()


def _leave_out_legend(passages: list[Passage]) -> None:
    """The explanation of these signs, which stands between two rules after the title."""
    opening = passages[: 2 * _LONGEST_LEGEND]
    for start, passage in enumerate(opening):
        if passage.text.startswith(_LEGEND_TITLE):
            kinds = [line.kind for line in opening[start : start + _LONGEST_LEGEND]]
            if BlockKind.SCENE_BREAK in kinds:
                end = start + kinds.index(BlockKind.SCENE_BREAK)
                leave_out(opening[start:end], Reason.TYPESETTING)
