"""Finds where chapters start in text that the contents do not divide."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from audiobook.book import BlockKind, count_words
from audiobook.manuscript import Passage, narrated_words
from audiobook.structure.keywords import OWN_SECTION, THE_END, bare, gist, reads_as_prose
from audiobook.structure.numbering import Numbering, Rank, is_part, numbering_of, rank_of

_LONGEST_TITLE_WORDS = 16
_LONGEST_NUMBERED_TITLE_WORDS = 60
_LONGEST_USUAL_CHAPTER_WORDS = 10_000
# Lines that come more often than this are speakers, list items or stanzas.
_SHORTEST_USUAL_CHAPTER_WORDS = 150
_FEWEST_USES_OF_A_TITLE_SIZE = 3

Lines = dict[int, Passage]  # the narrated passages of a stretch, by their index in the book
Depths = dict[int, int]  # of the headings among them


@dataclass(frozen=True)
class SectionMark:
    """The start of a section."""

    index: int  # of its first passage
    depth: int
    title: str  # empty where the book gives it none
    is_on_its_page: bool = True  # False where the contents name a picture before this text


def chapter_headings(lines: Lines) -> list[SectionMark]:
    """Only headings that say "Chapter", and only where each has a chapter's worth of text."""
    depths = _numbered(lines, Rank.CHAPTER)
    is_sure = _has_chapters(depths) and _are_far_apart(lines, depths)
    return _titled(lines, depths) if is_sure else []


def best_headings(lines: Lines, printed_contents: set[str]) -> list[SectionMark]:
    """Heading elements, then lines that say "Chapter", then lines that only look like titles.

    `printed_contents` holds the gist of each line of the contents that the book prints.
    """
    marked, numbered = _marked(lines), _numbered(lines, Rank.CHAPTER)
    if _has_chapters(numbered) and 2 * len(marked.keys() & numbered) < len(numbered):
        return _titled(lines, numbered)
    if len(marked) >= 2 and _divides(lines, marked, largest_share=0.95):
        return _titled(lines, marked)
    listed = _unrepeated_titles(
        {i: p for i, p in lines.items() if gist(p.text[:200]) in printed_contents}
    )
    for depths in (
        _prominent(lines),
        _numbered(lines),
        listed,
        _in_capitals(lines),
        _in_title_case(lines),
    ):
        is_spread = _divides(lines, depths, largest_share=0.95)
        if len(depths) >= 2 and is_spread and _are_far_apart(lines, depths):
            return _titled(lines, dict.fromkeys(listed, max(depths.values())) | depths)
    return _titled(lines, marked)


def is_heading_like(passage: Passage) -> bool:
    """Whether a passage is a heading, or a line that could only be one."""
    return (
        passage.kind is BlockKind.HEADING
        or _is_named_section(passage)
        or (_line_rank(passage) or Rank.BARE) < Rank.BARE
    )


def _has_chapters(depths: Depths) -> bool:
    return sum(depth == Rank.CHAPTER for depth in depths.values()) >= 2


def _are_far_apart(lines: Lines, depths: Depths) -> bool:
    return narrated_words(lines.values()) >= _SHORTEST_USUAL_CHAPTER_WORDS * len(depths)


def _divides(lines: Lines, depths: Depths, largest_share: float) -> bool:
    """False of headings that all crowd onto the title page."""
    sizes = [0]
    for index, passage in lines.items():
        if index in depths:
            sizes.append(0)
        sizes[-1] += passage.words
    return max(sizes) <= largest_share * sum(sizes)


def _marked(lines: Lines) -> Depths:
    """Heading elements, down to the first level that divides the text into usual chapters."""
    headings = {index: passage for index, passage in lines.items() if passage.level}
    part_levels = {heading.level for heading in headings.values() if is_part(heading.text)}
    chapter_levels = [h.level for h in headings.values() if rank_of(h.text) is Rank.CHAPTER]
    words = narrated_words(lines.values())
    depths: Depths = {}
    for level in sorted({heading.level for heading in headings.values()}):
        depths = {index: h.level for index, h in headings.items() if h.level <= level}
        is_chapter_level = (
            level >= min(chapter_levels) if chapter_levels else level not in part_levels
        )
        is_fine_enough = words < _LONGEST_USUAL_CHAPTER_WORDS * len(depths)
        if is_chapter_level and is_fine_enough and _divides(lines, depths, largest_share=0.8):
            break
    return depths


def _numbered(lines: Lines, smallest: Rank = Rank.BARE) -> Depths:
    """Numbered lines by their rank, and beside the highest, lines such as "Prologue"."""
    ranks = {index: _line_rank(passage) for index, passage in lines.items()}
    depths: Depths = {index: rank for index, rank in ranks.items() if rank and rank <= smallest}
    units = {index: rank for index, rank in depths.items() if rank < Rank.BARE}
    if len(depths) < 2 * len(units):  # a few bare numbers among many acts are lines of the play
        depths = units
    top = min(depths.values(), default=0)
    named = {index: top for index, passage in lines.items() if _is_named_section(passage)}
    return named | depths


def _is_named_section(passage: Passage) -> bool:
    name = bare(passage.text[:40].partition("\n")[0].partition(":")[0])
    return passage.words <= _LONGEST_TITLE_WORDS and bool(OWN_SECTION.fullmatch(name))


def _line_rank(passage: Passage) -> Rank | None:
    line = passage.text[:1000].partition("\n")[0]
    numbering = numbering_of(line)
    if numbering and (passage.level or not _is_a_sentence(line, numbering)):
        return numbering.rank
    return None


def _is_a_sentence(line: str, numbering: Numbering) -> bool:
    """True of "Chapter 3 shows how." and of "3. Add the eggs.", which are no headings."""
    words = count_words(line)
    if words > _LONGEST_NUMBERED_TITLE_WORDS:
        return True
    if not numbering.rest or line.isupper():
        return False
    if numbering.label.isdigit():
        return words > _LONGEST_TITLE_WORDS or reads_as_prose(line) or numbering.rest[0].islower()
    after_number = line.partition(numbering.label)[2]
    if after_number.lstrip().startswith((*".:—–-：",)):
        return False
    if after_number[0].isalpha():  # as Chinese is written, with no space
        return reads_as_prose(line) or "，" in line
    goes_on = numbering.rest[0].islower() or after_number.startswith((",", "，"))
    return goes_on or (reads_as_prose(line) and line.count(" ") >= 10)


def _could_be_a_title(passage: Passage) -> bool:
    text = passage.text
    return (
        passage.words <= _LONGEST_TITLE_WORDS
        and "\n" not in text
        and text[0].isalnum()
        and not text[0].islower()
        and not THE_END.fullmatch(bare(text))
    )


def _prominent(lines: Lines) -> Depths:
    """Short lines in the largest type that is used three times, or in any larger."""
    words_by_size: Counter[float] = Counter()
    for passage in lines.values():
        words_by_size[passage.prominence] += passage.words
    body_size = max(words_by_size, key=words_by_size.__getitem__, default=0)
    sizes = {
        index: passage.prominence
        for index, passage in lines.items()
        if passage.prominence > body_size and _could_be_a_title(passage)
        if not _is_within_a_sentence(lines, index)
    }
    uses = Counter(sizes.values())
    ranked = sorted(uses, reverse=True)
    smallest = next((size for size in ranked if uses[size] >= _FEWEST_USES_OF_A_TITLE_SIZE), 0)
    return {index: ranked.index(size) for index, size in sizes.items() if size >= smallest}


def _is_within_a_sentence(lines: Lines, index: int) -> bool:
    """True of a name that has a line to itself, between "translated by" and "for"."""
    before, after = lines.get(index - 1), lines.get(index + 1)
    return bool(before and after and before.text[-1].islower() and after.text[0].islower())


def _in_capitals(lines: Lines) -> Depths:
    return _unrepeated_titles({index: line for index, line in lines.items() if line.text.isupper()})


def _in_title_case(lines: Lines) -> Depths:
    def is_title_case(text: str) -> bool:
        long_words = (word for word in text.split() if len(word) > 4)
        return not reads_as_prose(text) and not any(word[0].islower() for word in long_words)

    return _unrepeated_titles({i: line for i, line in lines.items() if is_title_case(line.text)})


def _unrepeated_titles(lines: Lines) -> Depths:
    """A line that comes again and again is a speaker's name or a signature."""
    uses = Counter(passage.text for passage in lines.values())
    return {i: 0 for i, line in lines.items() if uses[line.text] == 1 and _could_be_a_title(line)}


def _titled(lines: Lines, depths: Depths) -> list[SectionMark]:
    """Name each heading. A number on a line of its own takes the short line after it as well."""
    following = dict(pairwise(lines))
    headings = []
    for index, depth in sorted(depths.items()):
        passage = lines[index]
        title, *further_lines = passage.text.split("\n")
        numbering = numbering_of(title)
        is_short = len(further_lines) <= 1 and passage.words <= _LONGEST_NUMBERED_TITLE_WORDS
        if numbering and not numbering.rest:
            after = following.get(index)
            if further_lines and passage.words <= _LONGEST_TITLE_WORDS:
                title = f"{numbering.label}: {' '.join(further_lines)}"
            elif not further_lines and after and after not in depths and _is_subtitle(lines[after]):
                title = f"{numbering.label}: {lines[after].text}"
                lines[after].kind = BlockKind.HEADING
        if is_short:
            passage.kind = BlockKind.HEADING
        headings.append(SectionMark(index, depth, title))
    return headings


def _is_subtitle(passage: Passage) -> bool:
    text = passage.text
    is_clause = reads_as_prose(text.removesuffix("etc.")) or "，" in text
    is_title = text.isupper() or not is_clause or (text.istitle() and " " in text)
    return passage.kind is BlockKind.HEADING or (_could_be_a_title(passage) and is_title)
