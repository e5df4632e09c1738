"""Writes a PDF's paragraphs into a manuscript, with its notes, its outline and what is left out."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise, takewhile

from audiobook.book import CJK, count_words
from audiobook.manuscript import Entry, Manuscript, Passage, Reason
from audiobook.readers.builder import Context, PassageBuilder
from audiobook.readers.pdf.columns import AFTER_DROP_CAPITAL
from audiobook.readers.pdf.document import Bookmark
from audiobook.readers.pdf.footnotes import Footnote
from audiobook.readers.pdf.page import RAISE, RAISED, BodyType, Line, Page, plain
from audiobook.readers.pdf.paragraphs import Paragraph
from audiobook.structure.keywords import gist, reads_as_prose
from audiobook.structure.numbering import is_only_a_number, rank_of

_HEADING_RATIO = 1.15  # of its size to the body's
_LONGEST_HEADING_LINES = 6
_LONGEST_NUMBERED_TITLE_LINES = 16
_MOST_TITLE_PAGE_WORDS = 40
_MOST_TITLE_PAGES = 6
_BOOKMARK_SLACK_EMS = 0.5

_CJK = re.compile(f"[{CJK}]")
_WORD = re.compile(r"[^\W\d_]+")
_DROP_CAPITAL = re.compile(rf"([^\W\d_]?){AFTER_DROP_CAPITAL}([^\W\d_]*)")
_ONE_LETTER_WORDS = "AEIOUYÀÈÉ"


def write_passages(
    manuscript: Manuscript,
    pages: list[Page],
    paragraphs: list[Paragraph],
    footnotes: list[Footnote],
    bookmarks: list[Bookmark],
    body: BodyType,
) -> None:
    """A page that follows a page break opens a new document, as a file of an EPUB does."""
    lines = [line for each in paragraphs for line in each.lines]
    lines += (line for note in footnotes for line in note.lines)
    _soften_added_hyphens(lines)
    _close_up_drop_capitals(lines)
    writer = _Writer(manuscript, footnotes, body, _heading_levels(paragraphs, body))
    starts = [paragraph.page_indexes[0] for paragraph in paragraphs]
    addresses, done_pages = [], 0
    for paragraph, start in zip(paragraphs, starts, strict=True):
        for page in pages[done_pages:start]:
            writer.add_margins(page)
        done_pages = start
        addresses.append(writer.add_paragraph(paragraph))
    for page in pages[done_pages:]:
        writer.add_margins(page)
    writer.add_footnotes()
    for bookmark in bookmarks:
        target = _target_of(bookmark, paragraphs, starts)
        address = addresses[target] if target < len(addresses) else None
        manuscript.contents.append(Entry(bookmark.title, address, bookmark.depth))


class _Writer:
    def __init__(
        self,
        manuscript: Manuscript,
        footnotes: list[Footnote],
        body: BodyType,
        heading_levels: dict[Paragraph, int],
    ) -> None:
        self._manuscript, self._body, self._heading_levels = manuscript, body, heading_levels
        self._document = "page-1"
        self._builder = PassageBuilder(manuscript, self._document)
        self._notes: dict[Footnote, list[Passage]] = {note: [] for note in footnotes}
        self._uncited: defaultdict[int, list[Footnote]] = defaultdict(list)  # by page
        for note in footnotes:
            self._uncited[note.page_index].append(note)
        self._last_paragraph: Passage | None = None

    def add_paragraph(self, paragraph: Paragraph) -> str:
        """Returns its address."""
        if paragraph.opens_a_page:
            self._open_document(f"page-{paragraph.page_indexes[0] + 1}")
        builder, lines = self._builder, paragraph.lines
        address = f"{self._document}#{len(self._manuscript.passages)}"
        builder.add_anchor(address)
        context = Context(
            heading_level=self._heading_levels.get(paragraph, 0),
            size=round(paragraph.size / self._body.size, 1),
            is_bold=all(line.is_bold for line in lines),
        )
        cited: list[Footnote] = []
        waiting = ""
        for number, text in enumerate(_joinable(lines)):
            if number in paragraph.kept_breaks or RAISE in text:
                builder.add_text(waiting, context)
                waiting = ""
            if number in paragraph.kept_breaks:
                builder.break_line(context)
            if RAISE in text:
                cited += self._add_marked(text, paragraph.page_indexes[number], context)
            else:
                waiting += text
        builder.add_paragraph(waiting, context)
        if self._manuscript.passages:
            self._last_paragraph = self._manuscript.passages[-1]
            self._last_paragraph.cites += (self._notes[note] for note in cited)
        return address

    def add_margins(self, page: Page) -> None:
        """What a page holds beside its paragraphs, once the last of those has ended."""
        for text in page.turned:
            self._builder.add_paragraph(plain(text))
        for reason, text in page.left_out:
            self._builder.add_paragraph(plain(text), Context(left_out=reason))
        if self._last_paragraph:  # a note whose marker was not found follows its page
            uncited = self._uncited.pop(page.index, [])
            self._last_paragraph.cites += (self._notes[note] for note in uncited)

    def add_footnotes(self) -> None:
        """They stand together, so that they are listed as one piece."""
        self._open_document("footnotes")
        for note, passages in self._notes.items():
            context = Context(left_out=Reason.NOTES, note=passages)
            self._builder.add_text(note.label, context._replace(cut=Reason.NOTE_MARKERS))
            for text in (" ", *_joinable(note.lines)):
                self._add_marked(text, -1, context)
            self._builder.end_passage()
        self._builder.end_document()

    def _open_document(self, name: str) -> None:
        self._builder.end_document()
        self._document, self._builder = name, PassageBuilder(self._manuscript, name)

    def _add_marked(self, text: str, page_index: int, context: Context) -> list[Footnote]:
        """Add text with superscripts, and return the page's notes that they cite."""
        cited = []
        for number, part in enumerate(RAISED.split(text)):
            if number % 2 == 0:
                self._builder.add_text(part, context)
                continue
            labels = part.split(",")
            notes = [note for note in self._uncited[page_index] if note.label in labels]
            for note in notes:
                self._uncited[page_index].remove(note)
            cut = Reason.NOTE_MARKERS if notes else None
            self._builder.add_text(part, context._replace(raised=True, cut=cut))
            cited += notes
        return cited


def _joinable(lines: list[Line]) -> Iterator[str]:
    """Each line with what parts it from the next. `structure` mends words broken by a newline."""
    for line, following in zip(lines, [*lines[1:], None], strict=True):
        text = line.text
        if not text or not following:
            yield text
        elif text[-1] in "-‐\xad¬" or _CJK.match(text[-1]):
            yield f"{text}\n"
        else:
            is_closed_dash = text[-1] in "—–" and text[-2:-1] != " "
            opens_with_one = following.text[:1] == "—" and following.text[1:2] != " "
            yield text if is_closed_dash or opens_with_one else f"{text} "


def _soften_added_hyphens(lines: list[Line]) -> None:
    """A browser that prints breaks words with U+2010. No other line then holds that character."""
    if not any("‐" in line.text[:-1] for line in lines):
        for line in lines:
            line.text = line.text.replace("‐", "\xad")


def _close_up_drop_capitals(lines: list[Line]) -> None:
    """The book's other words tell "A" and "lice" from "A" and "little"."""
    opening = [line for line in lines if AFTER_DROP_CAPITAL in line.text]
    others = (line.text for line in lines if opening and AFTER_DROP_CAPITAL not in line.text)
    used = set(_WORD.findall(" ".join(set(" ".join(others).lower().split()))))

    def closed_up(found: re.Match[str]) -> str:
        capital, rest = found.groups()
        is_a_word = capital and capital in _ONE_LETTER_WORDS
        is_apart = is_a_word and rest.lower() in used and (capital + rest).lower() not in used
        return f"{capital} {rest}" if is_apart else capital + rest

    for line in opening:
        line.text = _DROP_CAPITAL.sub(closed_up, line.text)


def _heading_levels(paragraphs: list[Paragraph], body: BodyType) -> dict[Paragraph, int]:
    """Short paragraphs in large type, ranked by size, and the bold titles under their numbers."""
    words: Counter[int] = Counter()
    for paragraph in paragraphs:
        words[paragraph.page_indexes[0]] += sum(count_words(line.text) for line in paragraph.lines)
    title_pages = set(takewhile(lambda page: words[page] <= _MOST_TITLE_PAGE_WORDS, words))
    if len(title_pages) > _MOST_TITLE_PAGES:  # as in a book of short poems
        title_pages = {0}
    sizes = {
        paragraph: round(paragraph.size)
        for paragraph in paragraphs
        if _is_heading(paragraph, body)
        and (paragraph.page_indexes[0] not in title_pages or rank_of(paragraph.lines[0].text))
    }
    ranked = sorted(set(sizes.values()), reverse=True)
    levels = {paragraph: ranked.index(size) + 1 for paragraph, size in sizes.items()}
    for number, title in pairwise(paragraphs):
        is_bold = len(title.lines) <= _LONGEST_NUMBERED_TITLE_LINES and title.lines[0].is_bold
        if number in sizes and is_bold and is_only_a_number(number.lines[-1].text):
            levels.setdefault(title, len(ranked) + 1)
    return levels


def _is_heading(paragraph: Paragraph, body: BodyType) -> bool:
    """OCR measures type too roughly to tell."""
    lines = paragraph.lines
    is_large = paragraph.size >= _HEADING_RATIO * body.size
    if not is_large or len(lines) > _LONGEST_HEADING_LINES or paragraph.column.page.is_recognised:
        return False
    is_prose = reads_as_prose(lines[-1].text.rstrip("?!"))
    return len(lines) == 1 or bool(rank_of(lines[0].text)) or not is_prose


def _target_of(bookmark: Bookmark, paragraphs: list[Paragraph], starts: list[int]) -> int:
    """The index of the paragraph on its page that spells its title, or else is at its height."""
    if bookmark.page_index is None:
        return len(paragraphs)
    first, end = (bisect_left(starts, bookmark.page_index + step) for step in (0, 1))
    title = gist(bookmark.title)

    def opening(index: int) -> str:
        return plain(paragraphs[index].lines[0].text)

    def is_below(index: int) -> bool:
        paragraph = paragraphs[index]
        foot = paragraph.lines[0].baseline + _BOOKMARK_SLACK_EMS * paragraph.size
        return bookmark.height is None or foot >= paragraph.column.page.top - bookmark.height

    def spells_title(index: int) -> bool:
        line = gist(opening(index))
        is_titled = title.endswith(line) or (rank_of(opening(index)) and line.endswith(title))
        return bool(line and title and (title.startswith(line) or is_titled))

    below = [index for index in range(first, end) if is_below(index)]
    titled = [index for index in (*below, *range(first, end)) if spells_title(index)]
    target = [*titled, *below, end][0]
    if first < target < end and not rank_of(opening(target)):
        # A label such as "Chapter 3" or "Adventure II" may stand over the title.
        label = opening(target - 1)
        if is_only_a_number(label) or is_only_a_number(label.partition(" ")[2]):
            return target - 1
    return target
