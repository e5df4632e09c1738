"""Finds where chapters start in text that the contents do not divide."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from audiobook.book import BlockKind, count_words
from audiobook.manuscript import Passage, narrated_words
from audiobook.structure.counting import NumberedLine, lines_of_the_story
from audiobook.structure.keywords import OWN_SECTION, THE_END, bare, gist, reads_as_prose
from audiobook.structure.numbering import (
    Numbering,
    Rank,
    is_only_a_number,
    is_only_a_unit,
    is_part,
    numbering_of,
    rank_of,
    unframed,
)

_LONGEST_TITLE_WORDS = 16
_LONGEST_NUMBERED_TITLE_WORDS = 60
_LONGEST_USUAL_CHAPTER_WORDS = 10_000
# Lines that come more often than this are speakers, list items or stanzas.
_SHORTEST_USUAL_CHAPTER_WORDS = 150
_FEWEST_USES_OF_A_TITLE_SIZE = 3
_FEWEST_SURE_TITLES = 5  # Fewer lines that only look like titles must start near the beginning.
_OPENING_SHARE = 0.25  # of the words
_SHORTEST_CUT_LINE_WORDS = 5
_LONGEST_LINE = 1000  # characters; no heading is longer

# Where a name such as "Prologue" or "Interlude 2" ends, and its title starts.
_AFTER_A_NAME = re.compile(r"[:：—–·]| - |\. |(?<=[^\x00-\u2e7f]) | (?:\d+|[IVX]+)\b")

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


def best_headings(
    lines: Lines, printed_contents: set[str], *, may_guess: bool
) -> list[SectionMark]:
    """Heading elements, then lines that say "Chapter", then lines that only look like titles.

    `printed_contents` holds the gist of each line of the contents that the book prints.
    """
    marked, numbered = _marked(lines), _numbered(lines, Rank.CHAPTER)
    if _has_chapters(numbered) and 2 * len(marked.keys() & numbered) < len(numbered):
        return _titled(lines, numbered)
    if len(marked) >= 2 and _divides(lines, marked, largest_share=0.95):
        return _titled(lines, marked)
    return _titled(lines, (may_guess and _guessed(lines, printed_contents)) or marked)


def _guessed(lines: Lines, printed_contents: set[str]) -> Depths:
    listed = _unrepeated_titles(
        {i: p for i, p in lines.items() if gist(p.text[:200]) in printed_contents}
    )
    apart = _outside_sentences(lines)
    for depths in (
        _prominent(apart),
        _numbered(lines),
        listed,
        _from_the_start(lines, _in_capitals(apart)),
        _from_the_start(lines, _in_title_case(apart)),
    ):
        is_spread = _divides(lines, depths, largest_share=0.95)
        if len(depths) >= 2 and is_spread and _are_far_apart(lines, depths):
            return dict.fromkeys(listed, max(depths.values())) | depths
    return {}


def _outside_sentences(lines: Lines) -> Lines:
    """Without the short lines that the line before leads into, or that the line after completes."""
    inside, has_begun = set(), False
    for (index, line), (next_index, following) in pairwise(lines.items()):
        is_cut = line.words >= _SHORTEST_CUT_LINE_WORDS and line.text[-1].islower()
        has_begun = has_begun or reads_as_prose(line.text)  # a title page has no full stops
        is_cut &= has_begun and not line.level and line.prominence == following.prominence
        if (is_cut or line.text.endswith((*":,：，",))) and following.words <= _LONGEST_TITLE_WORDS:
            inside.add(next_index)
        if following.text[0].islower() and line.words <= _LONGEST_TITLE_WORDS:
            inside.add(index)
    return {index: line for index, line in lines.items() if line.level or index not in inside}


def _from_the_start(lines: Lines, depths: Depths) -> Depths:
    """A few such lines in the middle of a story are signs or headlines that it quotes."""
    first = min(depths, default=0)
    before = narrated_words(line for index, line in lines.items() if index < first)
    is_early = before <= _OPENING_SHARE * narrated_words(lines.values())
    return depths if is_early or len(depths) >= _FEWEST_SURE_TITLES else {}


def is_heading_like(passage: Passage) -> bool:
    """Whether a passage is a heading, or a line that could only be one."""
    return (
        passage.kind is BlockKind.HEADING
        or _is_named_section(passage)
        or bool((numbering := _heading_number(passage)) and numbering.rank < Rank.BARE)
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
    found = [line for line in _numbered_lines(lines) if line.numbering.rank <= smallest]
    story = lines_of_the_story(found)
    depths: Depths = {
        line.position: line.numbering.rank
        for line in found
        if line.position not in story or lines[line.position].level
    }
    units = {index: rank for index, rank in depths.items() if rank < Rank.BARE}
    if len(depths) < 2 * len(units):  # a few bare numbers among many acts are lines of the play
        depths = units
    top = min(depths.values(), default=0)
    named = {index: top for index, passage in lines.items() if _is_named_section(passage)}
    return named | depths


def _is_named_section(passage: Passage) -> bool:
    if passage.words > _LONGEST_TITLE_WORDS:
        return False
    line = unframed(passage.text.partition("\n")[0]).strip("【】")
    name = _AFTER_A_NAME.split(line, 1)[0]
    return bool(OWN_SECTION.fullmatch(bare(name))) and not _is_worded_as_a_sentence(line)


def _numbered_lines(lines: Lines) -> Iterator[NumberedLine]:
    words = 0
    passages = [*lines.values(), None]
    for (index, passage), following in zip(lines.items(), passages[1:], strict=True):
        is_prose = passage.words > _LONGEST_NUMBERED_TITLE_WORDS and "\n" not in passage.text
        if (passage.level or not is_prose) and (numbering := _heading_number(passage, following)):
            before, line = lines.get(index - 1), _title_lines(passage, following)[0]
            if not (before and is_only_a_unit(before.text)):
                yield NumberedLine(index, numbering, words, _is_worded_as_a_sentence(line))
        words += passage.words


def _heading_number(passage: Passage, following: Passage | None = None) -> Numbering | None:
    line = _title_lines(passage, following)[0]
    numbering = numbering_of(line)
    is_heading = numbering and (passage.level or not _is_a_sentence(line, numbering))
    return numbering if is_heading else None


def _title_lines(passage: Passage, following: Passage | None) -> list[str]:
    """A passage's lines, where "CHAPTER" and the number under it count as one."""
    first, *further = passage.text[:_LONGEST_LINE].split("\n")
    second = further[0] if further else following.text[:_LONGEST_LINE] if following else ""
    number = second.partition("\n")[0] if is_only_a_unit(first) else ""
    if number and is_only_a_number(f"{first} {number}"):
        return [f"{first} {number}", *further[1:]]
    return [unframed(first), *further]


def _is_worded_as_a_sentence(line: str) -> bool:
    """True of "Chapter eleven." and of "Conclusion: he lied.", but not of "Chapter Eleven."."""
    words = line.split()
    is_lower_case = len(words) > 1 and words[-1].islower()
    return line.endswith(("。", "”", "」")) or (is_lower_case and line.endswith((*".!?",)))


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
        and not (text.endswith("-") and text[-2].isalpha())  # it ends in a broken word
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
    }
    uses = Counter(sizes.values())
    ranked = sorted(uses, reverse=True)
    smallest = next((size for size in ranked if uses[size] >= _FEWEST_USES_OF_A_TITLE_SIZE), 0)
    return {index: ranked.index(size) for index, size in sizes.items() if size >= smallest}


def _in_capitals(lines: Lines) -> Depths:
    capitals = {index: line for index, line in lines.items() if line.text.isupper()}
    calm = {index: line for index, line in capitals.items() if not line.text.endswith((*"!?…—",))}
    if 2 * len(calm) <= len(capitals):  # they are shouts
        return {}
    return _unrepeated_titles({i: line for i, line in capitals.items() if line.text[-1] != "!"})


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
    numbers = set()  # that stand under a word such as "CHAPTER"
    for index, depth in sorted(depths.items()):
        if index in numbers:
            continue
        passage, after = lines[index], following.get(index)
        title, *further_lines = _title_lines(passage, lines[after] if after else None)
        if after and is_only_a_unit(passage.text) and title != passage.text:
            numbers.add(after)
            further_lines = lines[after].text.split("\n")[1:]
            lines[after].kind, after = BlockKind.HEADING, following.get(after)
        numbering = numbering_of(title)
        is_short = len(further_lines) <= 1 and passage.words <= _LONGEST_NUMBERED_TITLE_WORDS
        if numbering and not numbering.rest:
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
