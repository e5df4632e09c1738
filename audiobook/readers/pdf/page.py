"""The lines of a page and where they stand, whether a text layer or OCR gave them.

Lengths are in points, from the page's top left corner. An em is the size of the type.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from audiobook.manuscript import Reason

# A line's text holds its superscripts between these two control characters.
RAISE, LOWER = "\x0e", "\x0f"
RAISED = re.compile(f"{RAISE}([^{LOWER}]*){LOWER}")

DROP_CAPITAL_RATIO = 1.7  # of its size to the text's

_SAME_ROW_EMS = 0.5
_SAME_SIZE_RATIO = 1.08
_USUAL_LEADING_EMS = 1.2
_LEADING_RANGE_EMS = (0.8, 3.0)


@dataclass(slots=True)
class Line:
    """Words on one baseline. Until a page is put in order, a wide space also ends a line."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool = False
    inset: float = 0  # the width that a drop capital takes from the line's start


@dataclass(slots=True)
class Page:
    index: int  # from 0
    lines: list[Line] = field(default_factory=list)
    turned: list[str] = field(default_factory=list)  # text that runs in another direction
    left_out: list[tuple[Reason, str]] = field(default_factory=list)
    top: float = 0  # the height of its upper edge in the file's own coordinates
    is_picture: bool = False  # it is mostly a picture, and has next to no text layer
    is_recognised: bool = False  # its text comes from OCR, so letters and sizes are inexact


@dataclass(frozen=True)
class BodyType:
    """How most of a book's text is set."""

    size: float
    leading: float  # from one baseline to the next, in ems

    def is_smaller_than(self, line: Line) -> bool:
        return line.size >= self.size * _SAME_SIZE_RATIO

    def is_larger_than(self, line: Line) -> bool:
        return self.size >= line.size * _SAME_SIZE_RATIO


def body_type(pages: list[Page]) -> BodyType:
    size = usual_size(line for page in pages for line in page.lines)
    steps = Counter(
        round((below.baseline - above.baseline) / size, 1)
        for page in pages
        for above, below in pairwise(page.lines)
        if is_same_size(above.size, size) and above.text[-1].isalpha()
    )
    least, most = _LEADING_RANGE_EMS
    leadings = (step for step, _ in steps.most_common() if least <= step <= most)
    return BodyType(size, next(leadings, _USUAL_LEADING_EMS))


def usual_size(lines: Iterable[Line]) -> float:
    letters: Counter[float] = Counter()
    for line in lines:
        letters[line.size] += len(line.text)
    return max(letters, key=letters.__getitem__, default=1.0)


def is_same_size(one: float, other: float) -> bool:
    return one < other * _SAME_SIZE_RATIO and other < one * _SAME_SIZE_RATIO


def plain(text: str) -> str:
    """Without its superscripts."""
    return RAISED.sub("", text) if RAISE in text else text


def unmarked(text: str) -> str:
    """With its superscripts as ordinary text."""
    return text.replace(RAISE, "").replace(LOWER, "")


def rows_of(lines: Iterable[Line]) -> list[list[Line]]:
    """From top to bottom, the lines that share a baseline, each row from left to right."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        last = rows[-1][-1] if rows else None
        if last and line.baseline - last.baseline < _SAME_ROW_EMS * line.size:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.left) for row in rows]


def merged(row: list[Line]) -> Line:
    if len(row) == 1:
        return row[0]
    longest = max(row, key=lambda line: len(line.text))
    text = " ".join(line.text for line in row)
    right, is_bold = max(line.right for line in row), all(line.is_bold for line in row)
    return Line(text, row[0].left, right, longest.baseline, longest.size, is_bold, row[0].inset)
