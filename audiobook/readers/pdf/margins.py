"""Finds the running heads and page numbers at the top and the foot of each page."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from difflib import SequenceMatcher

from audiobook.manuscript import Reason
from audiobook.readers.pdf.page import RAISE, BodyType, Line, Page, merged, rows_of, unmarked
from audiobook.structure.keywords import gist
from audiobook.structure.numbering import Rank, numbering_of

_ROWS_AT_AN_EDGE = 3
_NEARBY_PAGES = 4
_LARGEST_HEAD_RATIO = 1.25  # of its size to the body's
_APART_LEADINGS = 1.25  # from the next row's baseline
_SAME_HEIGHT_POINTS = 3
_LEAST_SHARE_OF_A_HEIGHT = 0.5  # of the rows at one height that must recur, for all to be heads
_LEAST_LIKENESS = 0.8  # of two heads that OCR has read
_FEWEST_STAMPED_PAGES = 3

_NUMBER = re.compile(r"(?<![\w.,])\d{1,4}(?![\w]|[.,]\d)|^\W*[ivxl]{1,7}\b|\b[ivxl]{1,7}\W*$")
_ONLY_A_NUMBER = re.compile(
    r"\W*(?:(?i:page|p\.|pg\.?|seite|p[aá]gina) )?(?:\d{1,4}|[ivxl]{1,7})"
    r"(?: ?(?:/|\w{2,3}) ?\d+)?\W*"
)
_ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10, "l": 50}


@dataclass(eq=False)
class _Row:
    page: Page
    lines: list[Line]
    whole: Line
    is_top: bool
    is_apart: bool
    offsets: set[int]  # each of its numbers, less the page's index
    letters: str  # its gist, without digits
    recurs: bool = False

    @property
    def height(self) -> int:
        return round(self.whole.baseline / _SAME_HEIGHT_POINTS)


def leave_out_margins(pages: list[Page], body: BodyType) -> None:
    """Move running heads, page numbers and watermarks out of each page's lines."""
    edges = [_edges(page, body) for page in pages]
    for index, page_edges in enumerate(edges):
        nearby = edges[max(0, index - _NEARBY_PAGES) : index + _NEARBY_PAGES + 1]
        others = [row for near in nearby if near is not page_edges for e in near for row in e]
        for row in (row for edge in page_edges for row in edge):
            row.recurs = any(_is_repeated_by(row, other) for other in others)
    heights = _heights_of_heads(pages, [row for each in edges for edge in each for row in edge])
    for page_edges in edges:
        for edge in page_edges:
            for row in edge:
                if not _is_in_the_margin(row, heights):
                    break
                _leave_out(row)
    _leave_out_watermarks(pages)


def _edges(page: Page, body: BodyType) -> tuple[list[_Row], list[_Row]]:
    """The rows that could be heads and those that could be feet, the outermost first."""
    rows = rows_of(page.lines)

    def edge(inwards: list[list[Line]], is_top: bool) -> list[_Row]:
        found = []
        wholes = [merged(row) for row in inwards[: _ROWS_AT_AN_EDGE + 1]]
        for number, whole in enumerate(wholes[:_ROWS_AT_AN_EDGE]):
            is_large = whole.size > _LARGEST_HEAD_RATIO * body.size and not page.is_recognised
            if (is_large and is_top) or whole.text.startswith(RAISE):
                break
            step = min((abs(w.baseline - whole.baseline) for w in wholes[number + 1 :]), default=0)
            is_apart = not step or step > _APART_LEADINGS * body.leading * body.size
            offsets = {value - page.index for value in _possible_page_numbers(whole.text)}
            letters = re.sub(r"\d", "", gist(whole.text))
            found.append(_Row(page, inwards[number], whole, is_top, is_apart, offsets, letters))
        while found and not (found[-1].is_apart or page.is_recognised):
            found.pop()
        return found

    return edge(rows, True), edge(rows[::-1], False)


def _possible_page_numbers(text: str) -> list[int]:
    """The 3 of "Chapter 3" is none, even where each chapter is one page long."""
    numbering = numbering_of(text)
    if numbering and numbering.rank < Rank.BARE:
        text = numbering.rest
    return [_value_of(number.strip()) for number in _NUMBER.findall(text)]


def _value_of(number: str) -> int:
    if number.isdecimal():
        return int(number)
    digits = [_ROMAN_DIGITS[letter] for letter in number if letter in _ROMAN_DIGITS]
    return sum(-d if d < after else d for d, after in zip(digits, [*digits[1:], 0], strict=True))


def _is_repeated_by(row: _Row, other: _Row) -> bool:
    """Whether a nearby page has the same words in that place, or a number that follows on."""
    if row.offsets & other.offsets and (
        row.is_top == other.is_top or not (row.letters and other.letters)
    ):
        return row.is_apart or row.letters in ("", other.letters) or row.whole.text.isupper()
    if row.is_top != other.is_top or not row.letters:
        return False
    if not row.page.is_recognised:
        return row.whole.text == other.whole.text and abs(row.height - other.height) <= 1
    if _is_numbered_heading(row):
        return row.whole.text == other.whole.text
    match = SequenceMatcher(None, row.letters, other.letters)
    is_alike = match.quick_ratio() > _LEAST_LIKENESS and match.ratio() > _LEAST_LIKENESS
    return is_alike and (row.is_apart or row.whole.text.isupper())


def _is_numbered_heading(row: _Row) -> bool:
    numbering = numbering_of(row.whole.text)
    return bool(numbering and numbering.rank < Rank.BARE)


def _heights_of_heads(pages: list[Page], rows: list[_Row]) -> set[int]:
    """Where pages have heads and not text. A speaker's name may recur at the top of the text."""
    recurring = Counter(row.height for row in rows if row.recurs)
    used: defaultdict[int, set[int]] = defaultdict(set)
    for page in pages:
        for line in page.lines:
            used[round(line.baseline / _SAME_HEIGHT_POINTS)].add(page.index)
    return {h for h, count in recurring.items() if count > _LEAST_SHARE_OF_A_HEIGHT * len(used[h])}


def _is_in_the_margin(row: _Row, heights_of_heads: set[int]) -> bool:
    if not row.is_top and row.is_apart and _ONLY_A_NUMBER.fullmatch(row.whole.text):
        is_a_year = len(row.whole.text) == 4 and row.whole.text.isdecimal()
        if row.recurs or not (is_a_year or _is_at_the_top(row)):
            return True
    return row.recurs if row.page.is_recognised else row.height in heights_of_heads


def _is_at_the_top(row: _Row) -> bool:
    return all(line.baseline >= row.whole.baseline for line in row.page.lines)


def _leave_out(row: _Row) -> None:
    page = row.page
    taken = set(map(id, row.lines))
    kept = [line for line in page.lines if id(line) not in taken]
    if len(kept) < len(page.lines):  # the only row of a page is at both of its edges
        page.lines = kept
        for text in (unmarked(line.text) for line in row.lines):
            is_number = _ONLY_A_NUMBER.fullmatch(text)
            page.left_out.append((Reason.PAGE_NUMBERS if is_number else Reason.RUNNING_HEADS, text))


def _leave_out_watermarks(pages: list[Page]) -> None:
    uses = Counter(text for page in pages for text in set(page.turned))
    for page in pages:
        stamps = [text for text in page.turned if uses[text] >= _FEWEST_STAMPED_PAGES]
        page.left_out += ((Reason.WATERMARKS, text) for text in stamps)
        page.turned = [text for text in page.turned if text not in stamps]
