"""Finds page numbers, paragraph numbers and running heads that share a line with the text."""

import re
from collections import Counter, defaultdict
from itertools import pairwise
from typing import NamedTuple

from audiobook.book import BlockKind
from audiobook.manuscript import Passage, Reason
from audiobook.structure.boilerplate.layout import Layout
from audiobook.structure.boilerplate.running_heads import PAGE_WORD
from audiobook.structure.keywords import gist
from audiobook.structure.mending.runs import leave_out_stretches, raw_text

_BRACKETED = re.compile(
    rf"(?P<open>[\[{{(<|])\s?(?:(?P<word>{PAGE_WORD})\s?(?P<roman>(?<=[\s.])[ivxlc]+(?=\W))?)?"
    r"(?(roman)|(?P<number>\d{1,4}))\s?[\]})>|]",
    re.IGNORECASE,
)
_LEADING = re.compile(
    r"\s*(?P<open>[¶§\[{(]?)\s?(?P<number>\d{1,4})[\]})]?(?=\s*[^\w\s.,:)%-]|\s*\w)"
)
# As a scan's page opens: "12 THE MILL the boat was", or "THE MILL 13 the boat was".
_HEAD = re.compile(
    r"\s*(?P<left>\d{1,4}\s+)?(?P<head>(?:[A-ZÀ-Þ][A-ZÀ-Þ'’,.-]*\s+){0,10})"
    r"(?:(?=\d)|(?<!\b[AIO]\s))(?P<right>\d{1,4}\s)?"
)
_FOOT = re.compile(r"\s(?P<number>\d{1,4})\s*$")
_PLAIN_PAGE_WORDS = {"pg", "page"}  # In square or curly brackets, these need no series.
_FEWEST_IN_A_SERIES = 3
_FEWEST_WITHOUT_A_WORD = 5
_LONGEST_STEP = 3
_RISING_SHARE = 0.8  # of the steps from one number to the next
_NUMBERED_SHARE = 0.8  # of a book's paragraphs
_SHORTEST_PARAGRAPH_WORDS = 8
_SHORTEST_HEAD = 4  # letters


class _Number(NamedTuple):
    line: Passage
    span: tuple[int, int]
    value: int


def leave_out_typed_numbers(layout: Layout) -> None:
    lines = [line for line in layout.lines if not line.left_out]
    tops = [line for line in lines if line in layout.page_tops and not line.level]
    _cut(_paragraph_numbers(layout, lines))
    _cut(_bracketed_page_numbers(lines))
    _cut_heads([line for line in tops if line.words >= _SHORTEST_PARAGRAPH_WORDS])
    ends = [end for top in tops if (end := layout.beside(top, -1)) and not end.left_out]
    feet = [_number(end, foot) for end in ends if (foot := _FOOT.search(raw_text(end)))]
    _cut(feet if 2 * len(feet) > len(ends) and _is_a_series(feet) else [])


def _bracketed_page_numbers(lines: list[Passage]) -> list[_Number]:
    forms: defaultdict[tuple[str, str], list[_Number]] = defaultdict(list)
    for line in lines:
        if any(map(line.text.__contains__, "[{(<|")):
            for match in _BRACKETED.finditer(raw_text(line)):
                forms[match["open"], gist(match["word"] or "")].append(_number(line, match))
    return [n for form, numbers in forms.items() if _are_pages(*form, numbers) for n in numbers]


def _are_pages(bracket: str, word: str, numbers: list[_Number]) -> bool:
    """Citations look the same, but do not count steadily upwards. Lists and notes start at 1."""
    if bracket != "(" and word in _PLAIN_PAGE_WORDS:
        return True
    arabic = [number for number in numbers if number.value]
    if bracket == "(":
        return bool(word) and _is_a_series(arabic, _FEWEST_WITHOUT_A_WORD, longest_step=1)
    if word or bracket == "{":
        return _is_a_series(arabic) or (not arabic and len(numbers) >= _FEWEST_IN_A_SERIES)
    return _is_a_series(arabic, _FEWEST_WITHOUT_A_WORD) and arabic[0].value > 1


def _paragraph_numbers(layout: Layout, lines: list[Passage]) -> list[_Number]:
    """Numbers before nearly every paragraph of a book. "1." is a list's number, and is read."""
    paragraphs = [
        line
        for line in lines
        if line.kind is BlockKind.PARAGRAPH and line.words >= _SHORTEST_PARAGRAPH_WORDS
    ]
    if sum(not line.text[0].isalpha() for line in paragraphs) < _NUMBERED_SHARE * len(paragraphs):
        return []
    numbers = [
        _number(line, match)
        for line in lines
        if not line.level
        and line.words > 1
        and not layout.is_title(line)
        and (match := _LEADING.match(raw_text(line)))
        and not raw_text(line)[match.end() :].lstrip()[:1].isdigit()
        and (match["open"] or not raw_text(line)[match.end() :].lstrip()[:1].islower())
        and (match["open"] or not match[0].endswith(")"))
    ]
    is_throughout = len(numbers) >= _NUMBERED_SHARE * len(paragraphs)
    is_counted = _is_a_series(numbers, _FEWEST_WITHOUT_A_WORD, longest_step=1, may_restart=True)
    return numbers if is_throughout and is_counted else []


def _cut_heads(tops: list[Passage]) -> None:
    """Where a scan's page is one paragraph, its head and its number run into the first words."""
    matches = {line: match for line in tops if (match := _HEAD.match(raw_text(line)))}
    numbers = {
        line: _Number(line, match.span(side), int(match[side]))
        for line, match in matches.items()
        for side in ("right", "left")
        if match[side]
    }
    if not (3 * len(numbers) > len(tops) and _is_a_series([*numbers.values()])):
        numbers = {}
    uses = Counter(gist(match["head"]) for match in matches.values())
    # Capitals also open a speech or a chapter, but then no sentence goes on after them.
    heads = {
        head
        for line, match in matches.items()
        if uses[head := gist(match["head"])] >= _FEWEST_IN_A_SERIES
        and len(head) >= _SHORTEST_HEAD
        and (line in numbers or (3 * uses[head] > len(tops) and _goes_on(match)))
    }
    for line, match in matches.items():
        if end := _end_of_head(match, heads, line in numbers):
            leave_out_stretches(line, [(0, end)], Reason.RUNNING_HEADS)


def _goes_on(head: re.Match[str]) -> bool:
    return head.string[head.end() :][:1].islower()


def _end_of_head(match: re.Match[str], heads: set[str], is_numbered: bool) -> int:
    if is_numbered and not match["left"] and not match["head"].startswith(("CHAP", "PART", "BOOK")):
        return match.end()
    # The page's text may itself start in capitals.
    for word in reversed([*re.finditer(r"\S+\s+", match["head"])]):
        if gist(match["head"][: word.end()]) in heads:
            return match.start("head") + word.end()
    return match.end("left") if is_numbered and match["left"] else 0


def _number(line: Passage, match: re.Match[str]) -> _Number:
    return _Number(line, match.span(), int(match["number"] or 0))


def _is_a_series(
    numbers: list[_Number],
    fewest: int = _FEWEST_IN_A_SERIES,
    longest_step: int = _LONGEST_STEP,
    may_restart: bool = False,
) -> bool:
    rising = sum(
        0 < following.value - number.value <= longest_step or (may_restart and following.value == 1)
        for number, following in pairwise(numbers)
    )
    return len(numbers) >= fewest and rising >= _RISING_SHARE * (len(numbers) - 1)


def _cut(numbers: list[_Number]) -> None:
    spans: defaultdict[Passage, list[tuple[int, int]]] = defaultdict(list)
    for number in numbers:
        spans[number.line].append(number.span)
    for line, places in spans.items():
        leave_out_stretches(line, sorted(places), Reason.TYPED_NUMBERS)
