"""Gathers lines into paragraphs by indents, gaps and type, across columns and pages."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto
from statistics import median

from audiobook.readers.pdf.columns import AFTER_DROP_CAPITAL, Column
from audiobook.readers.pdf.page import BodyType, Line, is_same_size, plain
from audiobook.structure.numbering import Rank, is_only_a_number, rank_of

_INDENT_EMS = 0.6
_GAP_LEADINGS = 1.17  # from baseline to baseline
_RECOGNISED_GAP_LEADINGS = 1.45
_WIDE_GAP_LEADINGS = 2.6  # which parts even an unfinished sentence
_HEADING_LEADING_EMS = 1.75
# Beyond the room that the next word needs, since its width is estimated.
_SPARE_RATIO, _SPARE_EMS = 1.2, 1.5
_PAGE_BREAK_SHARE = 0.3  # of a page left empty; keeping a paragraph whole leaves less
_FEWEST_FULL_LINES = 3
_LONGEST_CHAPTER_LABEL = 30  # characters
_ALIGNED_EMS = 0.1
_MOST_INTERRUPTING_PAGES = 2
_MOST_INTERRUPTING_PARAGRAPHS = 40
_LONGEST_VERSE_LINE_SHARE = 0.85  # of the column's width

_SENTENCE_END = re.compile(r"[.!?:…。！？][\s\"'”’»«“)\]」』*]*$|[—–][\"'”’»]$")
_BULLET = re.compile(r"[•◦▪■●‣]")
_LIST_NUMBER = re.compile(r"\(?(?:\d{1,3}|[a-z])[.)] ")
# With what a no-break space may tie to it, as in "Mr. Hyde".
_FIRST_WORD = re.compile(r"[\u2e80-\u9fff]|(?:\W?\w{1,4}\. )*\S+(?: […—–!?:;»]\S*)?")
_CONTENTS_LINE = re.compile(r"(?:[.·…] ?){3}\s*\w{1,5}$")


class _Join(Enum):
    SAME_LINE = auto()  # the line only wrapped
    NEW_LINE = auto()  # as in verse
    NEW_PARAGRAPH = auto()


@dataclass(eq=False)
class Paragraph:
    column: Column  # where it starts
    lines: list[Line]
    page_indexes: list[int]  # of each line
    kept_breaks: set[int] = field(default_factory=set)  # the lines that are broken before, by index
    opens_a_page: bool = False  # after one that ended early

    @property
    def size(self) -> float:
        return self.lines[0].size

    def add(self, line: Line, column: Column) -> None:
        self.lines.append(line)
        self.page_indexes.append(column.page.index)


def ends_a_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(plain(text)[-8:]))


def paragraphs_of(columns: list[Column], body: BodyType) -> list[Paragraph]:
    columns = [column for column in columns if column.lines]
    if not columns:
        return []
    _widen_sparse_columns(columns)
    usual_foot = median(column.lines[-1].baseline for column in columns)
    feet = {id(last) for c in columns for last in {line.size: line for line in c.lines}.values()}
    paragraphs: list[Paragraph] = []
    current: Paragraph | None = None
    last_column = columns[0]
    for column in columns:
        for line in column.lines:
            join = _join(current, last_column, line, column, body) if current else None
            if current and join is not _Join.NEW_PARAGRAPH:
                if join is _Join.NEW_LINE:
                    current.kept_breaks.add(len(current.lines))
                current.add(line, column)
            elif current := _interrupted(paragraphs, line, column, feet):
                current.add(line, column)
            else:
                current = Paragraph(column, [line], [column.page.index])
                room = usual_foot - last_column.lines[-1].baseline
                ended_early = room > _PAGE_BREAK_SHARE * usual_foot
                is_new_page = column.page is not last_column.page
                current.opens_a_page = is_new_page and (ended_early or body.is_smaller_than(line))
                paragraphs.append(current)
            last_column = column
    return paragraphs


def _widen_sparse_columns(columns: list[Column]) -> None:
    """A page of verse or of short speeches has no line that shows where its margin is."""
    widths = sorted(column.right - column.left for column in columns if column.is_full_width)
    for column in columns:
        if column.is_full_width and not column.page.is_recognised:
            full = sum(column.right - line.right < line.size for line in column.lines)
            if full < _FEWEST_FULL_LINES:
                column.right = max(column.right, column.left + widths[len(widths) // 2])


def _join(
    paragraph: Paragraph, above_column: Column, line: Line, column: Column, body: BodyType
) -> _Join:
    above, is_below = paragraph.lines[-1], column is above_column
    is_finished = ends_a_sentence(above.text)
    runs_on = not is_finished and plain(line.text)[:1].islower()
    is_full = _is_full(paragraph, above_column, line)
    is_wrapped = runs_on and is_full and is_below
    is_alike = is_same_size(above.size, line.size)
    if _opens_something(paragraph, line, is_finished or not is_full) or not (
        is_alike or is_wrapped
    ):
        return _Join.NEW_PARAGRAPH
    if is_alike and body.is_smaller_than(above):
        goes_on = _goes_on_with_heading(paragraph, line, body) if is_below else runs_on
        return _Join.SAME_LINE if goes_on else _Join.NEW_PARAGRAPH
    if is_below and _has_gap(above, line, column, body, is_wrapped=is_wrapped):
        return _Join.NEW_PARAGRAPH
    if runs_on:
        return _Join.SAME_LINE
    if above.is_bold != line.is_bold and (is_finished or not is_full):
        return _Join.NEW_PARAGRAPH
    if not is_full:
        is_verse = is_below and _is_verse(paragraph, line, column)
        return _Join.NEW_LINE if is_verse else _Join.NEW_PARAGRAPH
    is_new = is_finished and _is_indented(paragraph, above_column, line, column)
    return _Join.NEW_PARAGRAPH if is_new else _Join.SAME_LINE


def _goes_on_with_heading(heading: Paragraph, line: Line, body: BodyType) -> bool:
    above = heading.lines[-1]
    most_ems = max(_HEADING_LEADING_EMS, body.leading * _GAP_LEADINGS)
    is_its_number = len(heading.lines) == 1 and is_only_a_number(above.text)
    return line.baseline - above.baseline < most_ems * line.size and not is_its_number


def _has_gap(above: Line, line: Line, column: Column, body: BodyType, *, is_wrapped: bool) -> bool:
    most = _RECOGNISED_GAP_LEADINGS if column.page.is_recognised else _GAP_LEADINGS
    leading = body.leading * max(line.size, above.size)
    return line.baseline - above.baseline > (_WIDE_GAP_LEADINGS if is_wrapped else most) * leading


def _opens_something(paragraph: Paragraph, line: Line, may_end: bool) -> bool:
    """Whether the line starts a chapter or an item of a list, whatever its place."""
    text = line.text
    if _BULLET.match(text) or AFTER_DROP_CAPITAL in text:
        return True
    if _CONTENTS_LINE.search(paragraph.lines[-1].text[-20:]):
        return True
    is_item = _LIST_NUMBER.match(text) and _LIST_NUMBER.match(paragraph.lines[0].text)
    is_short = may_end and len(text) < _LONGEST_CHAPTER_LABEL and not text[0].islower()
    return bool(may_end and is_item) or (is_short and rank_of(text) is Rank.CHAPTER)


def _is_full(paragraph: Paragraph, column: Column, following: Line) -> bool:
    """Whether the paragraph's last line had no room for the word that follows it."""
    above = paragraph.lines[-1]
    word = _FIRST_WORD.match(following.text)
    letters = len(word[0]) if word else 0
    needed = (following.right - following.left) * letters / len(following.text)
    room = column.right - above.right
    if len(paragraph.lines) > 1 or not ends_a_sentence(above.text):
        # A quotation is set in from both margins.
        inset = min(above.left, following.left) - above.inset - column.left
        is_wide = above.right - above.left > (column.right - column.left) / 2
        is_block = abs(above.left - following.left) < _ALIGNED_EMS * above.size
        room -= inset * (is_wide and is_block)
    return room < needed * _SPARE_RATIO + _SPARE_EMS * above.size


def _is_verse(paragraph: Paragraph, line: Line, column: Column) -> bool:
    longest = _LONGEST_VERSE_LINE_SHARE * (column.right - column.left)
    is_wrapped = len(paragraph.lines) - 1 > 2 * len(paragraph.kept_breaks)
    above = paragraph.lines[-1].text
    is_whole = ends_a_sentence(above) or above.endswith(("—", "–")) or is_only_a_number(above)
    is_open = bool(paragraph.kept_breaks) or not is_whole
    return is_open and not is_wrapped and line.right - line.left < longest


def _is_indented(paragraph: Paragraph, above_column: Column, line: Line, column: Column) -> bool:
    """Whether the line starts elsewhere than a further line of the paragraph would."""
    above = paragraph.lines[-1]
    indent = line.left - line.inset - column.left
    least = _INDENT_EMS * line.size
    if len(paragraph.lines) == 1:
        is_hanging = _BULLET.match(above.text) or _LIST_NUMBER.match(above.text)
        shift = indent - (above.left - above.inset - above_column.left)
        return indent > least and shift > -least and not is_hanging
    return abs(indent - (above.left - above.inset - above_column.left)) > least and not line.inset


def _interrupted(
    paragraphs: list[Paragraph], line: Line, column: Column, feet: set[int]
) -> Paragraph | None:
    """The paragraph that a line goes on with, after a caption, a box or a page of pictures.

    `feet` holds the identity of each column's last line in each size of type.
    """
    if not line.text[0].islower():
        return None
    for distance, paragraph in enumerate(reversed(paragraphs[-_MOST_INTERRUPTING_PARAGRAPHS:])):
        last = paragraph.lines[-1]
        if column.page.index - paragraph.page_indexes[-1] > _MOST_INTERRUPTING_PAGES:
            break
        was_cut = id(last) in feet or line is not column.lines[0]
        if last.size == line.size and len(paragraph.lines) > 1 and was_cut:
            is_at_the_top = line is column.lines[0]
            if (last.text[-1].isalpha() or last.text[-1] in ",;-") and (distance or is_at_the_top):
                return paragraph
            if not is_at_the_top:
                break
    return None
