"""Puts a page's lines in reading order, by where they stand and not as the file lists them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

from audiobook.readers.pdf.page import DROP_CAPITAL_RATIO, Line, Page, merged, rows_of

_SHORTEST_COLUMN_LINE_EMS = 7  # narrower ones are a table's, which is read row by row
_FEWEST_COLUMN_LINES = 3
_MOST_GUTTERS_TRIED = 8
_MOST_COLUMN_SPLITS = 6
_CAPITAL_HEIGHT_EMS = 0.75
_DROP_CAPITAL_GAP_EMS = 2.5
_DROP_CAPITAL_DEPTH_EMS = 1.7  # its tail may push aside one more line
_DROP_CAPITAL = re.compile(r"[“‘\"'«„¿¡(]? ?[^\W\d_]['’]?")

AFTER_DROP_CAPITAL = "\x11"  # in a line's text, where a space may or may not belong


@dataclass(slots=True)
class Column:
    page: Page
    lines: list[Line]
    left: float
    right: float
    is_full_width: bool


def columns_of(page: Page) -> list[Column]:
    _attach_drop_capitals(page.lines)
    found = [_whole_lines(lines) for lines in _in_reading_order(page.lines) if lines]
    return [
        Column(
            page,
            lines,
            min(line.left - line.inset for line in lines),
            max(line.right for line in lines),
            is_full_width=len(found) == 1,
        )
        for lines in found
    ]


def _whole_lines(lines: list[Line]) -> list[Line]:
    return [merged(row) for row in rows_of(lines)]


def _attach_drop_capitals(lines: list[Line]) -> None:
    for capital in [line for line in lines if _DROP_CAPITAL.fullmatch(line.text)]:
        top = capital.baseline - _CAPITAL_HEIGHT_EMS * capital.size
        beside = [
            line
            for line in lines
            if capital.size > DROP_CAPITAL_RATIO * line.size
            and top < line.baseline < capital.baseline + line.size * _DROP_CAPITAL_DEPTH_EMS
            and -line.size < line.left - capital.right < _DROP_CAPITAL_GAP_EMS * line.size
            and line.left > (capital.left + capital.right) / 2
        ]
        if not (beside and capital.text.isupper()):
            continue
        first = min(beside, key=lambda line: line.baseline)
        if first.baseline - first.size < capital.baseline:
            first.text = capital.text.replace(" ", "") + AFTER_DROP_CAPITAL + first.text
            lines[:] = [line for line in lines if line is not capital]
            for line in beside:
                line.inset = line.left - capital.left


def _in_reading_order(lines: list[Line], splits: int = 0) -> Iterator[list[Line]]:
    """Lines that cross a gutter, such as a title, part the columns above from those below."""
    for gutter in _possible_gutters(lines) if splits < _MOST_COLUMN_SPLITS else ():
        bands = [(band, _sides(band, gutter)) for band in _bands(lines, gutter)]
        if not any(sides for _, sides in bands):
            continue
        across: list[Line] = []
        for band, sides in bands:
            if sides:
                for part in (across, *sides):
                    yield from _in_reading_order(part, splits + 1)
                across = []
            else:
                across += band
        yield from _in_reading_order(across, splits + 1)
        return
    yield lines


def _possible_gutters(lines: list[Line]) -> list[float]:
    """Places where several long lines start, with another wholly to their left."""
    long_lines = [line for line in lines if _is_long(line)]
    first_end = min((line.right for line in long_lines), default=0)
    starts = Counter(line.left // line.size * line.size for line in long_lines)
    edges = [
        min(line.left for line in long_lines if line.left >= start - line.size) - 1
        for start, _ in starts.most_common(_MOST_GUTTERS_TRIED)
    ]
    return [edge for edge in edges if edge >= first_end - 1]


def _is_long(line: Line) -> bool:
    return line.right - line.left >= _SHORTEST_COLUMN_LINE_EMS * line.size


def _bands(lines: list[Line], gutter: float) -> Iterator[list[Line]]:
    band: list[Line] = []
    for row in rows_of(lines):
        if any(line.left < gutter < line.right - 1 for line in row):
            yield from (band, row)
            band = []
        else:
            band += row
    yield band


def _sides(band: list[Line], gutter: float) -> tuple[list[Line], list[Line]] | None:
    """The band's two columns, if it is two columns of text that stand side by side."""
    left = [line for line in band if line.left < gutter]
    right = [line for line in band if line.left >= gutter]
    sides = _whole_lines(left), _whole_lines(right)
    fewer, more = sorted(map(len, sides))
    if fewer < _FEWEST_COLUMN_LINES - 1 or more < _FEWEST_COLUMN_LINES:
        return None
    overlap = min(side[-1].baseline for side in sides) - max(side[0].baseline for side in sides)
    widths = [median((line.right - line.left) / line.size for line in side) for side in sides]
    return (left, right) if overlap >= 0 and min(widths) >= _SHORTEST_COLUMN_LINE_EMS else None
