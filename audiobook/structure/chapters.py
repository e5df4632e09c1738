"""Turns a book's sections into the chapters that a listener moves between."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from audiobook.book import BlockKind, Metadata
from audiobook.manuscript import SCATTERED, Passage, Reason, narrated, narrated_words
from audiobook.structure.headings import SectionMark
from audiobook.structure.keywords import OWN_SECTION, THE_END, TITLE_PAGE, bare, gist, meanings_of
from audiobook.structure.numbering import Rank, is_only_a_number, is_part, is_subsection, rank_of
from audiobook.structure.outline import ends_of
from audiobook.structure.titles import full_title, is_a_counter, joined, printed_title, shortened

_LONGEST_DIVIDER_WORDS = 40
_LONGEST_UNSPLIT_CHAPTER_WORDS = 10_000  # about an hour
_SHORTEST_NUMBERED_SECTION_WORDS = 400
_LONGEST_SUBSECTION_WORDS = 1000  # on average, where nothing else tells them from chapters
_LONGEST_REMNANT_WORDS = 15
_SHORT_LINE_WORDS = 12
_VERSE_SHARE = 0.8  # of a section's words
_WRAPPER_SHARE = 0.9  # of the book's words


@dataclass(eq=False)
class Section:
    title: str
    passages: list[Passage]  # up to its first subsection
    depth: int = 0
    children: list["Section"] = field(default_factory=list)
    parts: tuple[str, ...] = ()  # the titles of the sections that it stands in
    is_title_page: bool = False
    wraps_the_book: bool = False
    own_title: str = ""  # as its page prints it

    @property
    def words(self) -> int:
        return narrated_words(self.passages) + sum(child.words for child in self.children)

    @property
    def body_words(self) -> int:
        return narrated_words(p for p in self.passages if p.kind is not BlockKind.HEADING)

    @property
    def is_brief(self) -> bool:
        return self.body_words <= _LONGEST_DIVIDER_WORDS

    @property
    def is_verse(self) -> bool:
        """Mostly stanzas, or short lines that each make a paragraph."""
        text = narrated(self.passages)
        lines = [p for p in text if p.kind is BlockKind.VERSE or p.words < _SHORT_LINE_WORDS]
        return self.body_words > 0 and narrated_words(lines) > _VERSE_SHARE * narrated_words(text)

    @property
    def heading(self) -> str:
        """As printed, which may carry a number that the title in the contents lacks."""
        opening = narrated(self.passages[:3])[:1]
        return next((p.text for p in opening if p.kind is BlockKind.HEADING), "")

    def absorb_children(self) -> None:
        for child in self.children:
            child.absorb_children()
            self.passages += child.passages
        self.children = []


def divide(passages: list[Passage], marks: list[SectionMark], metadata: Metadata) -> list[Section]:
    """Chapters that hold every passage between them, in order, and each something to narrate."""
    book = _nest([*_sections(passages, marks, metadata)])
    _find_wrappers(book, book.words)
    _fold(book)
    chapters = _join_dividers([*_flatten(book)])
    _replace_counters(chapters)
    for chapter in chapters:
        is_whole_book = len(chapters) == 1 and not rank_of(chapter.title)
        if is_whole_book or (chapter is chapters[0] and not chapter.title):
            chapter.title = shortened(metadata.title)
        else:
            text = narrated(chapter.passages)
            chapter.title = full_title(chapter.parts, chapter.title, text, metadata.language)
    return chapters


def _sections(
    passages: list[Passage], marks: list[SectionMark], metadata: Metadata
) -> Iterator[Section]:
    main_title = metadata.title.partition(":")[0]
    names = {gist(name) for name in (metadata.title, main_title, *metadata.authors)}
    has_begun = False
    for mark, end in zip(marks, ends_of(marks, len(passages)), strict=True):
        section = Section(mark.title, passages[mark.index : end], mark.depth)
        if _names_what_is_left_out(section):
            text = narrated(section.passages)
            section.title = text[0].text if text and text[0].kind is BlockKind.HEADING else ""
        title, section.own_title = section.title, printed_title(section.passages)
        section.is_title_page = gist(title) in names or bool(TITLE_PAGE.fullmatch(title))
        if not has_begun and section.words:
            has_begun = True
            # A heading that opens the book with nothing under it is the book's printed title.
            if not section.body_words and not rank_of(title):
                names.add(gist(title))
        yield section


def _replace_counters(chapters: list[Section]) -> None:
    """Where the contents only count the chapters, their own headings name them."""
    counted = [chapter for chapter in chapters if is_a_counter(chapter.title)]
    uses = Counter(chapter.own_title for chapter in chapters)
    named = [
        chapter
        for chapter in counted
        if chapter.own_title
        and uses[chapter.own_title] <= max(1, len(counted) // 2)  # or it is the book's title
    ]
    has_names = any(not is_a_counter(chapter.own_title) for chapter in named)
    if has_names and 2 * len(counted) >= len(chapters):
        for chapter in named:
            chapter.title = chapter.own_title


def _names_what_is_left_out(section: Section) -> bool:
    """True of "Contents", which is no title for the unlisted text that may follow them."""
    if rank_of(section.title) or OWN_SECTION.match(section.title):
        return False
    passing = {*SCATTERED, Reason.HIDDEN, Reason.CODE, Reason.TABLES}
    visible = (p for p in section.passages if p.words and p.left_out not in passing)
    first = next(visible, None)
    reasons = {passage.left_out for passage in section.passages}
    return bool((first and first.left_out) or reasons & meanings_of(section.title))


def _nest(sections: list[Section]) -> Section:
    book = Section("", [], depth=-1)
    path = [book]
    for section in sections:
        while not _belongs_under(section, path[-1]):
            path.pop()
        path[-1].children.append(section)
        path.append(section)
    return book


def _belongs_under(section: Section, parent: Section) -> bool:
    rank, parent_rank = rank_of(section.title), rank_of(parent.title)
    if rank and rank == parent_rank and rank < Rank.BARE:
        return False  # whatever the contents say, Chapter 2 is no part of Chapter 1
    if section.depth != parent.depth:
        return section.depth > parent.depth
    # Flat contents list "Part One" beside its chapters, and "Epilogue" after the last of them.
    is_flat = not parent.children or parent.children[0].depth == parent.depth
    if not (parent_rank and parent_rank < Rank.CHAPTER and is_flat and parent.is_brief):
        return False
    return (
        rank > parent_rank if rank else not (parent.children and OWN_SECTION.match(section.title))
    )


def _find_wrappers(section: Section, book_words: int) -> None:
    """A section around nearly everything is no chapter, and its name tells no chapter apart."""
    is_nearly_all = section.words > _WRAPPER_SHARE * book_words
    section.wraps_the_book = is_nearly_all and not rank_of(section.title)
    for child in section.children if section.wraps_the_book else ():
        _find_wrappers(child, book_words)


def _fold(section: Section) -> None:
    """Take subsections into their section where they would make poor chapters."""
    children = section.children
    is_number = is_only_a_number(section.title) and not is_part(section.title)
    if is_number and children and not section.body_words and not rank_of(children[0].title):
        section.title = joined(section.title, children[0].title)
        section.passages += children[0].passages
        children[:1] = children[0].children
    if children and section.title and _is_one_chapter(section):
        section.absorb_children()
    is_chapter = _is_a_chapter(section)
    for child in section.children:
        if is_chapter:  # a chapter too long to stay whole is split once, and no further
            child.absorb_children()
        _fold(child)


def _is_a_chapter(section: Section) -> bool:
    """Whether a section's children are its subheadings, and not chapters or poems of their own."""
    children = section.children
    if not children or is_part(section.title) or section.is_title_page or section.wraps_the_book:
        return False
    if rank_of(section.title) is Rank.CHAPTER or is_subsection(
        children[0].heading or children[0].title
    ):
        return True
    if any(rank_of(child.title) for child in children):
        return False
    holds_poems = any(child.is_verse for child in children)
    if rank_of(section.title) or OWN_SECTION.match(section.title):
        return not section.is_brief if holds_poems else section.body_words > 0
    is_finely_cut = section.words < _LONGEST_SUBSECTION_WORDS * len(children)
    return is_finely_cut and not section.is_brief and not holds_poems


def _is_one_chapter(section: Section) -> bool:
    children = section.children
    names_a_unit = any(rank_of(child.title) not in (None, Rank.BARE) for child in children)
    if names_a_unit or is_part(section.title) or section.words > _LONGEST_UNSPLIT_CHAPTER_WORDS:
        return False
    only_child = children[0].title if len(children) == 1 and not children[0].children else None
    is_subtitle = only_child is not None and (
        only_child.startswith((*'(“"',)) or gist(only_child) in gist(section.title)
    )
    are_stanzas = (
        all(is_only_a_number(child.title) for child in children)
        and section.words < _SHORTEST_NUMBERED_SECTION_WORDS * len(children)
        and (not section.wraps_the_book or children[0].is_verse)
    )
    return is_subtitle or are_stanzas or _is_a_chapter(section)


def _flatten(section: Section) -> Iterator[Section]:
    yield section
    is_a_part = section.title and not (section.is_title_page or section.wraps_the_book)
    for child in section.children:
        child.parts = (*section.parts, section.title) if is_a_part else section.parts
        yield from _flatten(child)


def _join_dividers(sections: list[Section]) -> list[Section]:
    """A section of a few words joins the chapter that it leads to, or else the one before."""
    chapters: list[Section] = []
    waiting: list[Passage] = []
    number = ""  # of a chapter whose title the contents list apart
    for section in sections:
        is_remnant = _is_remnant(section)
        if is_remnant and chapters and not waiting:
            chapters[-1].passages += section.passages
            number = number or _chapter_number(section)
        elif is_remnant or _is_divider(section):
            waiting += section.passages
            number = _chapter_number(section) or (number if is_remnant else "")
        else:
            if number and not rank_of(section.title):
                section.title = joined(number, section.title)
            section.passages[:0] = waiting
            chapters.append(section)
            waiting, number = [], ""
    if not chapters:
        return [Section("", waiting)]
    chapters[-1].passages += waiting
    return chapters


def _is_remnant(section: Section) -> bool:
    is_nameless = not section.title or THE_END.fullmatch(bare(section.title))
    is_tiny = is_nameless and section.body_words <= _LONGEST_REMNANT_WORDS
    return bool(is_tiny) or not narrated_words(section.passages)


def _is_divider(section: Section) -> bool:
    leads_on = section.children or section.is_title_page or not section.title
    return section.is_brief if leads_on else not section.body_words


def _chapter_number(section: Section) -> str:
    is_chapter = not section.children and rank_of(section.title) in (Rank.CHAPTER, Rank.BARE)
    return section.title if is_chapter else ""
