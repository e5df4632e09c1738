"""Joins the paragraphs that a conversion broke at the end of each line or page.

A reader that knows only lines, as of a PDF, may add each as a paragraph and leave the rest to this.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from audiobook.book import CJK, BlockKind
from audiobook.manuscript import LINE_BREAK, SCATTERED, Passage, Reason, Run, columns
from audiobook.structure.keywords import reads_as_prose
from audiobook.structure.mending.runs import cut_at, raw_text
from audiobook.structure.mending.vocabulary import HYPHENS

# Lengths are in columns.
_LINE_WIDTHS = range(28, 141)
_USUAL_VERSE_LINE = 50
_LONG_LINE = 60  # a title, a signature or a line of verse is seldom longer
_LONGEST_VERSE_LINE = 100
_FULL_SHARE = 0.75  # of the usual line's width; type that is not fixed in width varies this much
_FEWEST_BREAKS = 3
_REGULAR_SHARE = 0.7  # of the broken lines, which must be of about one width
_BROKEN_SHARE = 0.02  # of a book's paragraphs
# Verse has its punctuation at the ends of its lines, and wrapped prose anywhere.
_INNER_STOPS_FOR_EACH_AT_AN_END = 2

_BETWEEN_PAGES = {*SCATTERED, Reason.NOTES, Reason.HIDDEN}
_INNER_STOP = re.compile(r"[.,;:!?।][\"'”’»]? |[，。、；：！？](?=.*\w)")
_SENTENCE_ENDS = tuple(".!?।。！？")
_INNER_SENTENCE_END = re.compile(r"[.!?।][\"'”’»]? |[。！？](?=.*\w)")
_ABBREVIATED_TITLE = re.compile(r"\b(?:Mrs?|Ms|Dr|St|Sra?|Mme|Mlle|Prof)\.$")
_OPENS_SPEECH = tuple("\"'“‘«„—–-「『•")
_FIRST_WORD = re.compile(rf"[^\s{CJK}]*")


class _Junction(NamedTuple):
    """Two paragraphs with no narrated text between them."""

    before: Passage
    after: Passage
    turns_page: bool


def has_broken_paragraphs(passages: list[Passage]) -> bool:
    """Whether so many paragraphs stop in mid-sentence that the book's were made by a converter."""
    breaks = sum(
        _breaks_a_sentence(before.text, after.text) and columns(before.text) >= _LONG_LINE
        for before, after, _ in _junctions(passages)
    )
    return breaks >= max(_FEWEST_BREAKS, _BROKEN_SHARE * len(passages))


def join_lines(passages: list[Passage], *, is_converted: bool) -> list[Passage]:
    """A chapter's passages. What was left out of a joined paragraph comes after it."""
    return _join([part for passage in passages for part in _as_paragraphs(passage)], is_converted)


def _join(passages: list[Passage], is_converted: bool) -> list[Passage]:
    junctions = list(_junctions(passages))
    width = _wrap_width([(before.text, after.text) for before, after, _ in junctions])
    lines_of: dict[Passage, list[Passage]] = {}  # each line's whole paragraph
    for junction in junctions:
        if _runs_on(junction, width, is_converted):
            lines = lines_of.setdefault(junction.before, [junction.before])
            lines.append(junction.after)
            lines_of[junction.after] = lines
    return [
        _joined(lines_of[passage]) if passage in lines_of else passage
        for passage in passages
        if passage not in lines_of or passage is lines_of[passage][0]
    ]


def _junctions(passages: list[Passage]) -> Iterator[_Junction]:
    before, turns_page = None, False
    for passage in passages:
        if passage.left_out in _BETWEEN_PAGES:
            turns_page = True
            continue
        is_body = passage.kind is BlockKind.PARAGRAPH and not (passage.left_out or passage.note)
        after = passage if is_body and passage.words and not passage.is_item else None
        if before and after:
            yield _Junction(before, after, turns_page or before.document != after.document)
        before, turns_page = after, False


def _as_paragraphs(passage: Passage) -> list[Passage]:
    """What was taken for a stanza, as the paragraphs that it is if it is wrapped prose."""
    if passage.kind is not BlockKind.VERSE or passage.left_out or passage.is_item:
        return [passage]
    if not _wrap_width(list(pairwise(passage.text.split("\n")))):
        return [passage]
    ends = (found.end() for found in re.finditer(LINE_BREAK, raw_text(passage)))
    lines = [
        replace(passage, kind=BlockKind.PARAGRAPH, runs=runs, cites=[])
        for runs in cut_at(passage.runs, ends)
    ]
    lines[-1].cites = passage.cites
    return _join([line for line in lines if line.words or line.cites], is_converted=False)


def _wrap_width(pairs: list[tuple[str, str]]) -> float | None:
    """The usual width of lines, each given with the next, if they are wrapped prose."""
    lengths = [columns(line) for line, following in pairs if _breaks_a_sentence(line, following)]
    if len(lengths) < _FEWEST_BREAKS or int(width := median(lengths)) not in _LINE_WIDTHS:
        return None

    def is_full(length: int) -> bool:
        return _FULL_SHARE * width <= length <= width / _FULL_SHARE

    full = [line for line, _ in pairs if is_full(columns(line))]
    inner_stops = sum(len(_INNER_STOP.findall(line)) for line in full)
    is_prose = inner_stops > _INNER_STOPS_FOR_EACH_AT_AN_END * sum(map(reads_as_prose, full))
    if width < _USUAL_VERSE_LINE:  # enjambed verse passes that test, but seldom this one
        inner_ends = sum(len(_INNER_SENTENCE_END.findall(line)) for line in full)
        is_prose &= inner_ends > sum(line.endswith(_SENTENCE_ENDS) for line in full)
    is_regular = sum(map(is_full, lengths)) >= _REGULAR_SHARE * len(lengths)
    return width if is_prose and is_regular else None


def _runs_on(junction: _Junction, width: float | None, is_converted: bool) -> bool:
    line, following = junction.before.text, junction.after.text
    is_broken = is_converted or junction.turns_page
    is_open = _is_unfinished(line)
    if not (width or is_open):
        return False
    length = columns(line)
    is_full = length >= (_FULL_SHARE * width if width else _LONG_LINE)
    if _breaks_a_sentence(line, following):
        if width or is_converted or line[-1] in HYPHENS:
            return length >= _FULL_SHARE * _LINE_WIDTHS.start or junction.turns_page
        return (is_broken and is_full) or (following[0].islower() and length > _LONGEST_VERSE_LINE)
    is_title = following.isupper() or (
        not reads_as_prose(following) and columns(following) < _FULL_SHARE * (width or _LONG_LINE)
    )
    if is_title or not is_full or junction.before.prominence != junction.after.prominence:
        return False
    if is_open:
        return bool(width or (is_broken and _INNER_STOP.search(line)))
    # A sentence ends here. So does the paragraph, unless the next word would not have fitted.
    next_word = len(_FIRST_WORD.findall(following[: _LINE_WIDTHS.start])[0])
    overflows = bool(width and length <= width / _FULL_SHARE and length + 1 + next_word > width)
    return following[0].islower() or (overflows and not following.startswith(_OPENS_SPEECH))


def _breaks_a_sentence(line: str, following: str) -> bool:
    return following[0].isalpha() and not following[0].isupper() and _is_unfinished(line)


def _is_unfinished(line: str) -> bool:
    end = line[-1]
    if end == ".":
        return bool(_ABBREVIATED_TITLE.search(line[-6:]))
    return end in ",;，、" or (not reads_as_prose(line) and end not in '”’"»)]」』')


def _joined(lines: list[Passage]) -> Passage:
    runs: list[Run] = []
    for line in lines:
        if runs:
            runs.append(Run("\n", None))
        is_elsewhere = line.document != lines[0].document
        runs += (replace(run, document=line.document) if is_elsewhere else run for run in line.runs)
    return replace(lines[0], runs=runs, cites=[note for line in lines for note in line.cites])
