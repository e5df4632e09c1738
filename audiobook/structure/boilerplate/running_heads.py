"""Finds the page numbers and running heads that a conversion left as lines of the text.

Chapters, stanzas and diaries count upwards too, and refrains and speakers' names repeat. So a
series of lines goes only with a sign of pages: it breaks into sentences, stands at page anchors,
repeats the book's name, or pays no heed to where chapters start.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import accumulate, pairwise
from statistics import median
from typing import NamedTuple

from audiobook.book import BlockKind
from audiobook.manuscript import Passage, Reason, Role, leave_out, narrated_words
from audiobook.structure.boilerplate.layout import QUOTATION_MARKS, Layout, has_role, pattern_of
from audiobook.structure.keywords import gist, reads_as_prose
from audiobook.structure.numbering import is_only_a_number

PAGE_WORD = r"(?:page|pg|p|p[aá]g(?:ina)?|seite|s|blz|str(?:ana)?|стр|с)\.?"
_LONE_NUMBER = re.compile(
    rf"\W*(?P<word>{PAGE_WORD} ?|第 ?)?(?P<number>\d{{1,4}})(?: ?(?:of|/|de|sur|von) ?\d+)?"
    r"(?P<after> ?[页頁]| ?\| ?p ?a ?g ?e)?[^\w.%:?!]*",
    re.IGNORECASE,
)
_NUMBER_AT_AN_END = re.compile(r"\W?(\d{1,4})\W? +(\D.*)|(.*\D) \W?(\d{1,4})\W?")
_ENDS_IN_PAGE = re.compile(rf"[|•·—–-] ?{PAGE_WORD}$", re.IGNORECASE)
_ROMAN_PAGE = re.compile(r"[ivxl]{1,6}")
_SENTENCE_END = re.compile(r"[.!?]")
_LONGEST_HEAD_WORDS = 14
_FEWEST_PAGES = 3
_FEWEST_EVEN_PAGES = 8  # where their even length is the only sign
_MOST_UNNUMBERED_PAGES = 3  # in a row
_EARLIEST_YEAR = 1400  # A series that starts later counts years.
_LONGEST_PAGE_WORDS = 1000
_USUAL_PAGE_WORDS = range(150, 651)
_SHORTEST_PAGE_WORDS = 20
_SHORTEST_BROKEN_LINE_WORDS = 4
_SHORTEST_PARAGRAPH_WORDS = 8
_PAGE_LENGTH_TOLERANCE = 0.3
_BREAKING_SHARE = 0.2  # Of the pages, at least so many end in mid-sentence.
_MOST = 0.6  # the share of a series that a sign must hold for
_NEARLY_ALL = 0.8


class _Folio(NamedTuple):
    """A line that may give a page's number."""

    line: Passage
    number: int
    head: str  # the gist of the words beside the number
    says_page: bool = False
    is_number_first: bool = False


def leave_out_running_heads(layout: Layout) -> None:
    _Finder(layout).leave_out()


class _Finder:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._words_before = [0, *accumulate(line.words for line in layout.lines)]
        self._short = [
            line
            for line in layout.lines
            if line.words <= _LONGEST_HEAD_WORDS
            and not line.text.startswith(QUOTATION_MARKS[:3])
            and not line.is_item
            and not line.left_out
            and not layout.is_title(line)
        ]
        self._folios = _without_countdowns(layout, [*filter(None, map(_folio, self._short))])
        self._repeats: defaultdict[str, list[Passage]] = defaultdict(list)
        for line in self._short:
            if _could_be_a_head(line.text):
                self._repeats[pattern_of(line.text)].append(line)
        self._chapter_of = {
            line: number for number, chapter in enumerate(layout.chapters) for line in chapter
        }

    def leave_out(self) -> None:
        layout = self._layout
        pages: set[Passage] = set()
        heads = {line for line in self._short if has_role(line, Role.RUNNING_HEAD)}
        numbers = {folio.line for folio in self._folios if not folio.head}
        for series in self._series():
            if self._counts_pages(series, numbers):
                pages.update(folio.line for folio in series)
            elif self._counts_paragraphs(series):
                leave_out((folio.line for folio in series), Reason.TYPED_NUMBERS)
        for lines in self._repeats.values():
            if len(lines) >= _FEWEST_PAGES and self._is_a_head(lines, pages, numbers):
                heads.update(lines)
        heads -= {chapter[0] for chapter in layout.chapters if chapter[0].level}
        heads -= self._first_uses_as_titles(heads, pages)
        roman = {line for line in self._short if _ROMAN_PAGE.fullmatch(line.text)}
        pages.update(line for line in numbers | roman if self._touches(line, heads))
        leave_out(pages & (numbers | roman), Reason.TYPED_NUMBERS)
        layout.leave_out_repeated(heads | pages, Reason.RUNNING_HEADS)

    def _series(self) -> Iterator[list[_Folio]]:
        """Numbers that count upwards, at most a page apart."""
        uses = Counter(folio.head for folio in self._folios)
        found: list[list[_Folio]] = []
        by_last_number: dict[int, list[_Folio]] = {}
        for folio in self._folios:
            if folio.head and uses[folio.head] == 1:
                continue
            fitting = [
                series
                for step in range(1, _MOST_UNNUMBERED_PAGES + 2)
                if (series := by_last_number.get(folio.number - step))
                and self._words_between(series[-1].line, folio.line) <= step * _LONGEST_PAGE_WORDS
            ]
            if fitting:
                series = by_last_number.pop(max(fitting, key=len)[-1].number)
            else:
                found.append(series := [])
            series.append(folio)
            by_last_number[folio.number] = series
        return (
            series
            for series in found
            if len(series) >= _FEWEST_PAGES and series[0].number < _EARLIEST_YEAR
        )

    def _counts_pages(self, series: list[_Folio], numbers: Collection[Passage]) -> bool:
        lines, most = [folio.line for folio in series], _MOST * len(series)
        named = sum(folio.says_page or folio.head in self._layout.names for folio in series)
        if named >= most or self._stand_between_pages(lines, self._neighbours(lines)):
            return True
        if sum(line in numbers for line in lines) < most:
            # Facing pages have their numbers on opposite sides.
            turns = sum(a.is_number_first != b.is_number_first for a, b in pairwise(series))
            return turns >= most
        lengths = self._gaps(lines)
        usual = median(lengths)
        if not _SHORTEST_PAGE_WORDS <= usual < _USUAL_PAGE_WORDS.stop:
            return False
        even = sum(abs(length - usual) <= _PAGE_LENGTH_TOLERANCE * usual for length in lengths)
        is_even = even >= max(_FEWEST_EVEN_PAGES, most) and usual >= _USUAL_PAGE_WORDS.start
        # The numbers of chapters and sections start at 1, and stand before their text.
        starts_late = series[0].number > 1
        neighbours = Counter(pattern_of(line.text) for line in self._neighbours(lines))
        has_head = any(
            uses >= most and (starts_late or head in self._layout.book_names)
            for head, uses in neighbours.items()
        )
        return has_head or (is_even and starts_late) or self._ignores_chapters(lines)

    def _neighbours(self, lines: list[Passage]) -> set[Passage]:
        """The repeated lines that stand beside these."""
        beside = (self._layout.beside(line, step) for line in lines for step in (-1, 1))
        return {
            line
            for line in beside
            if line
            and line.words <= _LONGEST_HEAD_WORDS
            and len(self._repeats.get(pattern_of(line.text), ())) >= _FEWEST_PAGES
        }

    def _ignores_chapters(self, lines: list[Passage]) -> bool:
        """Whether numbers run on through chapters that open with text, and not with a number."""
        firsts = {self._chapter_of[line]: line for line in reversed(lines)}
        opening = sum(self._opens_its_chapter(line) for line in firsts.values())
        return len(firsts) > 1 and 2 * opening < len(firsts)

    def _opens_its_chapter(self, line: Passage) -> bool:
        start = self._layout.chapters[self._chapter_of[line]][0]
        return self._words_between(start, line) <= _LONGEST_HEAD_WORDS

    def _counts_paragraphs(self, series: list[_Folio]) -> bool:
        """Whether each number has one paragraph, in a book that has chapters besides."""
        layout = self._layout
        lines = [folio.line for folio in series if not folio.head]
        single = sum(
            layout.place[following] - layout.place[line] == 2
            or self._chapter_of[line] != self._chapter_of[following]
            for line, following in pairwise(lines)
        )
        texts = [after for line in lines if (after := layout.beside(line, 1))]
        prose = [text for text in texts if text.kind is not BlockKind.VERSE]
        chapters = {self._chapter_of[line] for line in lines}
        return (
            len(lines) == len(series) >= 2 * len(chapters)
            and (len(chapters) > 1 or (len(layout.chapters) > 1 and len(lines) > _FEWEST_PAGES))
            and single >= _NEARLY_ALL * (len(lines) - 1)
            and narrated_words(prose) >= _SHORTEST_PARAGRAPH_WORDS * len(lines)
        )

    def _is_a_head(self, lines: list[Passage], pages: set[Passage], numbers: set[Passage]) -> bool:
        if sum(self._touches(line, pages) for line in lines) >= _MOST * len(lines):
            return True
        text = lines[0].text
        if not (text.isupper() or _is_in_title_case(text) or gist(text) in self._layout.names):
            return False
        return self._stand_between_pages(lines, numbers) or self._repeats_a_name(lines)

    def _repeats_a_name(self, lines: list[Passage]) -> bool:
        """The book's title is also a speaker's name, if other names recur in the same way."""
        names = self._layout.book_names
        return (
            gist(lines[0].text) in names
            and len(lines) > _FEWEST_PAGES
            and median(self._gaps(lines)) >= _SHORTEST_PAGE_WORDS
            and all(
                gist(others[0].text) in self._layout.names or others[0].level
                for others in self._repeats.values()
                if len(others) >= _FEWEST_PAGES
            )
        )

    def _stand_between_pages(self, lines: list[Passage], passed: Collection[Passage]) -> bool:
        """`passed` holds the other lines that may stand there."""
        if median(self._gaps(lines)) < _SHORTEST_PAGE_WORDS:
            return False
        tops = self._layout.page_tops
        at_anchors = sum(line in tops or self._layout.beside(line, 1) in tops for line in lines)
        breaking = sum(self._breaks_a_sentence(line, passed) for line in lines)
        return at_anchors >= _MOST * len(lines) or breaking >= max(2, _BREAKING_SHARE * len(lines))

    def _breaks_a_sentence(self, line: Passage, passed: Collection[Passage]) -> bool:
        beside = self._layout.beside
        before, after = (
            beside(line, 2 * step if beside(line, step) in passed else step) for step in (-1, 1)
        )
        if not before or not after or before.words < _SHORTEST_BROKEN_LINE_WORDS:
            return False
        is_open = not reads_as_prose(before.text) or before.text.endswith(",")
        # Chat and free verse start in lower case too, but have no sentences.
        nearby = (other for step in (-2, -1, 1, 2, 3) if (other := beside(line, step)))
        return (
            is_open
            and after.text[0].islower()
            and any(_SENTENCE_END.search(other.text) for other in nearby if other is not line)
        )

    def _first_uses_as_titles(self, heads: set[Passage], pages: set[Passage]) -> set[Passage]:
        """A head repeats the title of its book or chapter, and that title is to be read."""
        firsts = (lines[0] for lines in self._repeats.values() if lines[0] in heads)
        return {
            line
            for line in firsts
            if line.level
            or (self._opens_its_chapter(line) and gist(line.text) in self._layout.names)
            or (
                (before := self._layout.beside(line, -1))
                and is_only_a_number(before.text)
                and not before.text.isdigit()
                and before not in pages
            )
        }

    def _touches(self, line: Passage, others: Collection[Passage]) -> bool:
        return any(self._layout.beside(line, step) in others for step in (-1, 1))

    def _gaps(self, lines: list[Passage]) -> list[int]:
        return [self._words_between(line, following) for line, following in pairwise(lines)]

    def _words_between(self, line: Passage, later: Passage) -> int:
        place = self._layout.place
        return self._words_before[place[later]] - self._words_before[place[line]]


def _folio(line: Passage) -> _Folio | None:
    if line.level:
        return None
    if lone := _LONE_NUMBER.fullmatch(line.text):
        return _Folio(line, int(lone["number"]), "", bool(lone["word"] or lone["after"]))
    both = _NUMBER_AT_AN_END.fullmatch(line.text)
    if both and not is_only_a_number(line.text):
        says_page = bool(_ENDS_IN_PAGE.search(both[3] or ""))
        head = gist(both[2] or both[3])
        return _Folio(line, int(both[1] or both[4]), head, says_page, bool(both[1]))
    return None


def _without_countdowns(layout: Layout, folios: list[_Folio]) -> list[_Folio]:
    falling = {
        folio
        for pair in pairwise(folios)
        if layout.beside(pair[0].line, 1) is pair[1].line and pair[0].number == pair[1].number + 1
        for folio in pair
    }
    return [folio for folio in folios if folio not in falling]


def _could_be_a_head(text: str) -> bool:
    is_sentence = reads_as_prose(text) and not (text.isupper() and text.endswith("."))
    return not is_sentence and not is_only_a_number(text) and not _LONE_NUMBER.fullmatch(text)


def _is_in_title_case(text: str) -> bool:
    return text[0].isupper() and not any(word[0].islower() for word in text.split() if word[4:])
