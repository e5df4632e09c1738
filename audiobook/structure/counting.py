"""Tells the numbers that count chapters from a countdown, a score or a mention in the story."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from audiobook.structure.numbering import Numbering, Rank

_CROWDED_WORDS = 40  # Numbers with less text between them belong to one list.
_RISING_SHARE = 0.6  # of the steps from one number to the next
_FEWEST_STEPS_DOWN = 4  # for chapters that are counted backwards

_ENGLISH_WORDS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
_ENGLISH = dict(zip(_ENGLISH_WORDS.split(), [*range(1, 20), *range(20, 100, 10)], strict=True))
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}
_CHINESE = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"〇": 0}
_CHINESE_POWERS = {"十": 10, "百": 100, "千": 1000}
_CHINESE_NUMERALS = "".join(_CHINESE | _CHINESE_POWERS)
_NUMERALS = re.compile(
    rf"(?P<figures>\d+)|\b(?P<roman>[IVXLC]+)$|(?P<chinese>[{_CHINESE_NUMERALS}]+)"
)


class NumberedLine(NamedTuple):
    position: int  # of its passage in the book
    numbering: Numbering
    words_before: int  # in the book
    is_worded_as_a_sentence: bool

    @property
    def value(self) -> int | None:
        return value_of(self.numbering.label)


def value_of(label: str) -> int | None:
    """Of "Chapter 12", "XII", "Twelve" or "第十二章". None for words of other languages."""
    if not (numeral := _NUMERALS.search(label)):
        words = re.findall("[a-z]+", label.lower())
        return None if "hundred" in words else sum(_ENGLISH.get(word, 0) for word in words) or None
    if numeral["figures"]:
        return int(numeral[0])
    if numeral["roman"]:
        values = [*map(_ROMAN.__getitem__, numeral[0]), 0]
        return sum(-value if value < after else value for value, after in pairwise(values))
    total = digits = 0
    for character in numeral[0]:
        if character in _CHINESE_POWERS:
            total, digits = total + (digits or 1) * _CHINESE_POWERS[character], 0
        else:
            digits = 10 * digits + _CHINESE[character]
    return total + digits


def lines_of_the_story(lines: list[NumberedLine]) -> set[int]:
    """The positions of those that do not count the book's sections."""
    series: defaultdict[object, list[NumberedLine]] = defaultdict(list)
    for line in lines:
        numeral = _NUMERALS.search(line.numbering.label)
        is_bare = line.numbering.rank is Rank.BARE
        series[line.numbering.rank, is_bare and numeral and numeral.lastgroup].append(line)
    kept = {line.position for members in series.values() for line in _counting(members)}
    return {line.position for line in lines} - kept


def _counting(series: list[NumberedLine]) -> list[NumberedLine]:
    if series[0].numbering.rank is not Rank.BARE:
        return _without_strays(series)
    series = _without_strays([*_without_lists(series)])
    values = [line.value or 0 for line in series]
    steps = [after - before for before, after in pairwise(values) if after != 1 or before == 2]
    rises = sum(step > 0 for step in steps) >= _RISING_SHARE * len(steps)
    counts_down = len(steps) >= _FEWEST_STEPS_DOWN and set(steps) == {-1}
    return series if len(series) > 1 and (rises or counts_down) else []


def _without_lists(series: list[NumberedLine]) -> Iterator[NumberedLine]:
    """A crowd of numbers is a list, unless it goes on with the count as very short chapters do."""
    crowds: list[list[NumberedLine]] = []
    for line in series:
        if crowds and line.words_before - crowds[-1][-1].words_before < _CROWDED_WORDS:
            crowds[-1].append(line)
        else:
            crowds.append([line])
    for number, crowd in enumerate(crowds):
        before = crowds[number - 1][-1] if number else None
        after = crowds[number + 1][0] if number + 1 < len(crowds) else None
        if len(crowd) == 1 or _follows(before, crowd[0]) or _follows(crowd[-1], after):
            yield from crowd


def _without_strays(series: list[NumberedLine]) -> list[NumberedLine]:
    are_sentences = 2 * sum(line.is_worded_as_a_sentence for line in series) > len(series) > 1
    kept: list[NumberedLine] = []
    for line, after in zip(series, [*series[1:], None], strict=False):
        before = kept[-1] if kept else None
        is_in_turn = _follows(before, line) or _follows(line, after)
        if line.is_worded_as_a_sentence and not (are_sentences and (is_in_turn or not line.value)):
            is_stray = not is_in_turn or _follows(before, after)
        else:
            is_stray = not is_in_turn and _follows(before, after)
        if not is_stray:
            kept.append(line)
    return kept


def _follows(before: NumberedLine | None, after: NumberedLine | None) -> bool:
    value = before.value if before else None
    return after is not None and value is not None and after.value == value + 1
