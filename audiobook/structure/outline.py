"""Decides where the sections of a book start: by its contents or, failing that, its headings."""

from collections import Counter
from itertools import groupby

from audiobook.book import BlockKind
from audiobook.manuscript import Entry, Manuscript, Passage, Reason, narrated, narrated_words
from audiobook.structure.headings import (
    Lines,
    SectionMark,
    best_headings,
    chapter_headings,
    is_heading_like,
)
from audiobook.structure.keywords import (
    MEANINGLESS_TITLE,
    OWN_SECTION,
    TITLE_PAGE,
    gist,
    meanings_of,
)
from audiobook.structure.numbering import Rank, is_only_a_number, is_part, rank_of

# A section this large, or with this share of the book, holds chapters that the contents omit.
_LONGEST_CHAPTER_WORDS = 30_000
_UNDIVIDED_SHARE = 0.6
_LONGEST_HEADING_WORDS = 40
_SHORTEST_FILE_CHAPTER_WORDS = 500
_SHORTEST_LISTED_CHAPTER_WORDS = 100
_FEWEST_LISTED_CHAPTERS = 3
_REPEATED_TITLE_SHARE = 0.8  # of the entries in the contents


def marks_from_contents(manuscript: Manuscript) -> list[SectionMark]:
    passages, anchors = manuscript.passages, manuscript.anchors
    entries = _meaningful(manuscript.contents)
    headings = _short_lines(passages) if any(e.address not in anchors for e in entries) else {}
    marks: list[SectionMark] = []
    # Backwards, so that a group's name, which links nowhere, can start where its first entry does.
    for entry in reversed(entries):
        index = anchors.get(entry.address or "")
        if index is None and entry.document in anchors:  # a broken anchor
            index = headings.get((entry.document, gist(entry.title)), anchors[entry.document])
        elif index is None and marks and marks[-1].depth > entry.depth:
            index = marks[-1].index
        if index is not None and index < len(passages):
            is_on_its_page = passages[index].document == entry.document
            marks.append(SectionMark(index, entry.depth, entry.title, is_on_its_page))
    depths = {mark.index: mark.depth for mark in marks if mark.is_on_its_page}
    kept = [mark for mark in reversed(marks) if _names_its_text(mark, depths.get(mark.index))]
    return sorted(kept, key=lambda mark: mark.index)


def complete_outline(passages: list[Passage], listed: list[SectionMark]) -> list[SectionMark]:
    """Add the sections that the contents fail to list. The result starts at the first passage."""
    for mark in listed:
        _make_heading(passages, mark)
    marks = listed if listed and not listed[0].index else [SectionMark(0, 0, ""), *listed]
    total = narrated_words(passages)
    listings = (passage for passage in passages if passage.left_out is Reason.CONTENTS)
    printed_contents = {gist(line) for passage in listings for line in passage.text.split("\n")}
    lists_chapters = _lists_chapters(passages, listed)
    outline = []
    for mark, end in zip(marks, ends_of(marks, len(passages)), strict=True):
        numbered = enumerate(passages[mark.index : end], mark.index)
        lines = {index: line for index, line in numbered if line.words and not line.left_out}
        words = narrated_words(lines.values())
        is_chapter = rank_of(mark.title) in (Rank.CHAPTER, Rank.BARE) and len(listed) > 1
        is_most_of_the_book = words > _UNDIVIDED_SHARE * total and not is_chapter
        if is_most_of_the_book or words > _LONGEST_CHAPTER_WORDS:
            may_guess = words > _LONGEST_CHAPTER_WORDS or not lists_chapters
            headings = best_headings(lines, printed_contents, may_guess=may_guess)
        elif OWN_SECTION.match(mark.title) or meanings_of(mark.title):
            headings = []  # a preface or the notes may go through the chapters by name
        else:
            headings = chapter_headings(lines)
        outline.append(mark)
        outline += _marks_under(mark, headings, lines) or _marks_at_files(
            mark, lines, every_file=is_most_of_the_book and len(listed) <= 2
        )
    return outline


def ends_of(marks: list[SectionMark], passage_count: int) -> list[int]:
    return [*(mark.index for mark in marks[1:]), passage_count]


def _lists_chapters(passages: list[Passage], listed: list[SectionMark]) -> bool:
    """Whether the contents divide the story itself, so that a long chapter is only long."""
    chapters = 0
    for mark, end in zip(listed, ends_of(listed, len(passages)), strict=False):
        title = mark.title
        is_matter = meanings_of(title) or OWN_SECTION.match(title) or TITLE_PAGE.fullmatch(title)
        words = narrated_words(passages[mark.index : end])
        chapters += not (is_matter or is_part(title)) and words >= _SHORTEST_LISTED_CHAPTER_WORDS
    return chapters >= _FEWEST_LISTED_CHAPTERS


def _meaningful(entries: list[Entry]) -> list[Entry]:
    """Converters fill the contents with file names, or with one title over and over."""
    uses = Counter(entry.title for entry in entries)
    most_uses = max(2, _REPEATED_TITLE_SHARE * len(entries))
    return [
        entry
        for entry in entries
        if entry.title
        and uses[entry.title] <= most_uses
        and not MEANINGLESS_TITLE.fullmatch(entry.title)
    ]


def _short_lines(passages: list[Passage]) -> dict[tuple[str, str], int]:
    """The last wins, as an earlier one is likely a line of the printed contents."""
    return {
        (passage.document, gist(passage.text)): index
        for index, passage in enumerate(passages)
        if passage.words <= _LONGEST_HEADING_WORDS
    }


def _names_its_text(mark: SectionMark, depth_of_own_entry: int | None) -> bool:
    """A picture called "Cover" or "Map" says nothing of the text that comes after it."""
    if mark.is_on_its_page or rank_of(mark.title):
        return True
    has_own_entry = depth_of_own_entry is not None and depth_of_own_entry <= mark.depth
    return not has_own_entry and not meanings_of(mark.title)


def _make_heading(passages: list[Passage], mark: SectionMark) -> None:
    """The lines that spell out a section's title are its heading, however they are marked up."""
    title = gist(mark.title)
    for passage in narrated(passages[mark.index : mark.index + 4])[:2]:
        if passage.words > _LONGEST_HEADING_WORDS:
            return
        line = gist(passage.text)
        if not (title.startswith(line) or title.endswith(line) or is_only_a_number(passage.text)):
            return
        passage.kind = BlockKind.HEADING


def _marks_under(
    parent: SectionMark, headings: list[SectionMark], lines: Lines
) -> list[SectionMark]:
    shallowest = min((heading.depth for heading in headings), default=0)
    # Chapters that follow a listed chapter stand beside it. Anything else stands under it.
    is_beside = not parent.title or rank_of(parent.title) is Rank.CHAPTER
    depth = parent.depth if is_beside else parent.depth + 1
    first = next(iter(lines), None)
    return [
        SectionMark(heading.index, depth + heading.depth - shallowest, heading.title)
        for heading in headings
        if not (heading.index == first and gist(lines[first].text) in gist(parent.title))
    ]


def _marks_at_files(parent: SectionMark, lines: Lines, *, every_file: bool) -> list[SectionMark]:
    """A file that the contents omit goes on with the chapter before, unless it opens a section."""
    marks = []
    follows_text = False
    for _, group in groupby(lines.items(), key=lambda line: line[1].document):
        file = dict(group)
        start, opening = next(iter(file.items()))
        title = opening.text.partition("\n")[0] if is_heading_like(opening) else ""
        is_section = OWN_SECTION.match(title) or is_part(title) or rank_of(title) is Rank.CHAPTER
        is_long = narrated_words(file.values()) >= _SHORTEST_FILE_CHAPTER_WORDS
        if (title and not parent.title) or (
            follows_text and (is_section or (every_file and is_long))
        ):
            marks.append(SectionMark(start, parent.depth, title))
        follows_text |= any(line.kind is not BlockKind.HEADING for line in file.values())
    return marks
