"""Reads a data table row by row, with the names of its columns. Other tables stay as they are."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from audiobook.book import BlockKind
from audiobook.manuscript import (
    LINE_BREAK,
    Cell,
    Passage,
    Reason,
    Run,
    Table,
    leave_out,
    mark_excludable,
    narrated,
)
from audiobook.structure.keywords import reads_as_prose


class _Punctuation(NamedTuple):
    after_name: str
    between_cells: str
    after_row: str


_USUAL_PUNCTUATION = _Punctuation(": ", "; ", ".")
_PUNCTUATION = dict.fromkeys(("zh", "ja"), _Punctuation("：", "；", "。"))
_FIGURE = re.compile(r"\W{0,3}\d[\d\W]*(?:[^\W\d]{1,4}\W{0,2})?")
_FILLER = re.compile(r"[\s.…·_*–—―−-]*")  # what stands in a cell that has no value
_LONGEST_NAME_WORDS = 12
_LONGEST_VALUE_WORDS = 5  # in a table that names no columns
_FEWEST_UNNAMED_ROWS = 2
_FEWEST_UNMARKED_COLUMNS = 3  # With two, a first row of words may be a label and its value.
_FIGURE_SHARE = 0.4  # of the values, in a table that names no columns
_SPEECH_SHARE = 0.7  # of a play's rows


@dataclass(eq=False)
class _Placed:
    cell: Cell
    column: int
    text: str

    @property
    def columns(self) -> range:
        return range(self.column, self.column + self.cell.columns)


_Row = list[_Placed]


def read_tables_by_row(tables: list[Table], headings: Collection[Passage], language: str) -> None:
    """`headings` start sections, so a table that holds one only lays out the page."""
    punctuation = _PUNCTUATION.get(language, _USUAL_PUNCTUATION)
    for table in tables:
        text = narrated(table.passages)
        if not text or any(p.level or p in headings for p in text[1:]):
            continue
        rows = [row for row in _placed_rows(table) if len(row) > 1 and any(p.text for p in row)]
        head = _head(rows)
        body = rows[len(head) :]
        if body and not _is_a_play(body) and (head or _holds_figures(body)):
            mark_excludable(table.passages, Reason.TABLES)
            _read(head, body, punctuation)


def _placed_rows(table: Table) -> Iterator[_Row]:
    """A cell that spans rows moves the cells below it to the right."""
    taken_until: defaultdict[int, int] = defaultdict(int)  # for each column, a row's number
    for number, cells in enumerate(table.rows):
        row, column = [], 0
        for cell in cells:
            while taken_until[column] > number:
                column += 1
            text = " ".join(p.text.replace("\n", " ") for p in cell.passages if not p.left_out)
            row.append(placed := _Placed(cell, column, "" if _FILLER.fullmatch(text) else text))
            taken_until.update(dict.fromkeys(placed.columns, number + cell.rows))
            column += cell.columns
        yield row


def _head(rows: list[_Row]) -> list[_Row]:
    """The rows that name the columns: by their markup, their weight, or the figures below."""
    if marked := [*takewhile(_is_marked_head, rows)]:
        return marked
    if len(rows) < 2 or not _may_be_names(first := rows[0]):
        return []
    is_bold = _least_prominence(first) > _least_prominence(rows[1])
    figures = _columns_of_figures(rows[1:])
    named = [placed for placed in first if placed.text]
    # "Name, Odile, Class, Mage" over "Strength, 9, Wit, 12" is two pairs, and no header.
    are_pairs = figures == {*range(1, len(first), 2)} and len(first) % 2 == 0
    stands_over_figures = (
        len(first) >= _FEWEST_UNMARKED_COLUMNS
        and len(rows) > _FEWEST_UNNAMED_ROWS
        and bool(figures)
        and not are_pairs
        and not any(_FIGURE.fullmatch(placed.text) for placed in named)
        and not any(placed.text[-1] in ":!?" for placed in named)
    )
    has_speech = any(" " in placed.text and placed.text[-1] in ".!?" for placed in named)
    return [first] if (is_bold and len(named) > 1 and not has_speech) or stands_over_figures else []


def _is_marked_head(row: _Row) -> bool:
    headers = [placed.cell.is_header for placed in row]
    return all(headers[1:]) and (headers[0] or not row[0].text) and _may_be_names(row)


def _may_be_names(row: _Row) -> bool:
    return all(len(placed.text.split()) <= _LONGEST_NAME_WORDS for placed in row)


def _least_prominence(row: _Row) -> float:
    return min(p.prominence for placed in row if placed.text for p in placed.cell.passages)


def _columns_of_figures(rows: list[_Row]) -> set[int]:
    cells = [placed for row in rows for placed in row if placed.text]
    wordy = {placed.column for placed in cells if not _FIGURE.fullmatch(placed.text)}
    return {placed.column for placed in cells} - wordy


def _holds_figures(rows: list[_Row]) -> bool:
    """Short values with figures among them, as in a list of prices or a game's statistics."""
    values = [placed.text for row in rows for placed in row[1:] if placed.text]
    labels = [row[0].text for row in rows]
    has_figures = sum(bool(_FIGURE.fullmatch(v)) for v in values) >= _FIGURE_SHARE * len(values)
    are_short = all(len(text.split()) <= _LONGEST_VALUE_WORDS for text in values + labels)
    is_full = len(values) >= len(rows)  # a poem numbers only some of its lines
    return len(rows) >= _FEWEST_UNNAMED_ROWS and are_short and is_full and has_figures


def _is_a_play(rows: list[_Row]) -> bool:
    """Two columns, of speakers who come back and of what they say."""
    if any(len(row) != 2 for row in rows):
        return False
    speakers = [row[0].text for row in rows if row[0].text]
    speeches = sum(reads_as_prose(row[1].text) for row in rows)
    return len(set(speakers)) < len(speakers) and speeches >= _SPEECH_SHARE * len(rows)


def _read(head: list[_Row], body: list[_Row], punctuation: _Punctuation) -> None:
    over: defaultdict[int, list[_Placed]] = defaultdict(list)
    for name in (placed for row in head for placed in row if placed.text):
        for column in name.columns:
            over[column].append(name)
    said: set[_Placed] = set()
    for row in body:
        # A row of headers further down is read as it stands.
        names = {} if _is_marked_head(row) else {p: over[p.column] for p in row if p.text}
        said.update(name for above in names.values() for name in above)
        _join(row, {p: " ".join(name.text for name in names[p]) for p in names}, punctuation)
    for row in head:
        for name in row:
            if name in said or not name.text:
                leave_out(name.cell.passages, Reason.COLUMN_NAMES)


def _join(row: _Row, names: dict[_Placed, str], punctuation: _Punctuation) -> None:
    """Move a row's text to its first passage, or to the first after one that is left out."""
    hosts: list[Passage] = []
    is_open = False
    for placed in row:
        name = names.get(placed, "").rstrip(":： ")
        for passage in placed.cell.passages:
            if passage.left_out:
                is_open = False
                continue
            runs, passage.runs = passage.runs, []
            if runs and passage.label:
                runs.insert(0, _standing_for(runs[0], f"{passage.label} "))
            passage.kind, passage.label = BlockKind.PARAGRAPH, ""
            if placed.text and runs:
                if name:
                    runs.insert(0, _standing_for(runs[0], name + punctuation.after_name))
                    name = ""
                if is_open:
                    _end_with(hosts[-1], punctuation.between_cells)
                    hosts[-1].cites += passage.cites
                    passage.cites = []
                else:
                    hosts.append(passage)
                hosts[-1].runs += runs
                is_open = True
            if not passage.runs:
                passage.refresh()
    for host in hosts:
        _end_with(host, punctuation.after_row)
        host.refresh()


def _end_with(passage: Passage, stop: str) -> None:
    spoken = (run for run in reversed(passage.runs) if not run.left_out)
    if last := next((run for run in spoken if run.text.replace(LINE_BREAK, "").strip()), None):
        for run in takewhile(lambda run: run is not last, reversed(passage.runs)):
            run.text = run.text if run.left_out else ""
        last.text = last.text.rstrip()
        is_stopped = reads_as_prose(last.text)
        passage.runs.append(_standing_for(last, stop[1:] if is_stopped else stop))


def _standing_for(run: Run, text: str) -> Run:
    return Run(text, run.offset, stands_for=run.stands_for or len(run.text))
