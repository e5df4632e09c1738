"""Takes the footnotes from the foot of each column."""

import re
from dataclasses import dataclass, field
from itertools import groupby

from audiobook.readers.pdf.columns import Column
from audiobook.readers.pdf.page import LOWER, RAISE, RAISED, BodyType, Line, is_same_size
from audiobook.readers.pdf.paragraphs import ends_a_sentence

_APART_LEADINGS = 1.15  # from the last line of the text
_FULL_LINE_EMS = 2  # from the right margin
_SIGNS = "[*†‡§¶]{1,3}"
_LABEL = re.compile(
    rf"{RAISE}(?P<raised>[^{LOWER}]+){LOWER}|(?P<sign>{_SIGNS})(?![ *]*$)"
    r"|(?P<number>\d{1,3})(?![\d,]|\.\d|st|nd|rd|th)(?P<stop>[.)])?"
)
_SIGN_AFTER_A_WORD = re.compile(rf"(?<=[^\s*{RAISE}]){_SIGNS}(?![\w*])")


@dataclass(eq=False)
class Footnote:
    page_index: int
    label: str
    lines: list[Line] = field(default_factory=list)  # without the label
    last_page_index: int = 0
    may_go_on: bool = False  # its last line so far is unfinished, or fills the column

    def add(self, line: Line, column: Column) -> None:
        self.lines.append(line)
        self.last_page_index = column.page.index
        is_full = column.right - line.right < _FULL_LINE_EMS * line.size
        self.may_go_on = is_full or not ends_a_sentence(line.text)


def take_footnotes(columns: list[Column], body: BodyType) -> list[Footnote]:
    notes: list[Footnote] = []
    for index, group in groupby(columns, key=lambda column: column.page.index):
        markers: set[str] = set()
        page_columns, earlier = list(group), len(notes)
        for column in page_columns:
            last = notes[-1] if notes and notes[-1].last_page_index >= index - 1 else None
            unfinished = last if last and last.may_go_on else None
            start = _start_of_notes(column, markers, unfinished, body)
            for line in column.lines[start:]:
                label = _LABEL.match(line.text)
                if label and _opens_a_note(label, markers, notes, index):
                    notes.append(Footnote(index, _name(label)))
                    line.text = line.text[label.end() :].lstrip()
                elif not notes:
                    notes.append(Footnote(index, ""))
                notes[-1].add(line, column)
            del column.lines[start:]
        _raise_signs(page_columns, {note.label for note in notes[earlier:]})
    return notes


def _name(label: re.Match[str]) -> str:
    return label["raised"] or label["sign"] or label["number"]


def _opens_a_note(
    label: re.Match[str], markers: set[str], notes: list[Footnote], page: int
) -> bool:
    """A note's further line may start with a number too."""
    if not label["number"] or not notes:
        return True
    last = notes[-1]
    is_next = last.label.isdecimal() and int(last.label) + 1 == int(label["number"])
    is_cited = label["number"] in markers
    return is_cited or is_next or (not markers and last.page_index != page)


def _start_of_notes(
    column: Column, markers: set[str], unfinished: Footnote | None, body: BodyType
) -> int:
    """The index of the column's first line of notes. Adds the markers before it to `markers`."""
    lines = column.lines
    small = len(lines)  # where the small type at the foot starts
    while small and body.is_larger_than(lines[small - 1]):
        small -= 1
    for index, line in enumerate(lines):
        step = line.baseline - lines[index - 1].baseline
        is_apart = index > 0 and step > _APART_LEADINGS * body.leading * line.size
        label = _LABEL.match(line.text)
        if label and label["sign"] and column.page.is_recognised:
            # OCR measures small type badly, and seldom finds a marker.
            if (is_apart or index >= small) and 2 * index > len(lines):
                return index
        elif label and _name(label) in markers:
            is_no_list = not (label["stop"] or label["sign"] or body.is_smaller_than(line))
            if index >= small > 0 or (is_apart and is_no_list):
                return index
        elif index == small and is_apart:
            # In a text layer, numbered lines that no marker cites are a list.
            is_labelled = label and (column.page.is_recognised or label["raised"])
            if is_labelled or (unfinished and is_same_size(line.size, unfinished.lines[-1].size)):
                return index
        for raised in RAISED.findall(line.text, 1) + _SIGN_AFTER_A_WORD.findall(line.text):
            markers.update(raised.split(","))
    return len(lines)


def _raise_signs(columns: list[Column], labels: set[str]) -> None:
    """An asterisk is a marker without being set as a superscript."""

    def raised(sign: re.Match[str]) -> str:
        return f"{RAISE}{sign[0]}{LOWER}" if sign[0] in labels else sign[0]

    if not all(label.isalnum() for label in labels):
        for line in (line for column in columns for line in column.lines):
            line.text = _SIGN_AFTER_A_WORD.sub(raised, line.text)
