"""Marks what an author or a translator says to the readers around a chapter. It is still read."""

from itertools import takewhile

from audiobook.book import BlockKind
from audiobook.manuscript import Manuscript, Passage, Reason, Role, mark_excludable, narrated
from audiobook.structure.boilerplate.layout import Layout, has_role
from audiobook.structure.keywords import any_of, reads_as_prose

_NAME = (
    r"(?-i:AN|TN|A\.N\.)|(?:author|translator|tl)['’]?s?['’]? notes?"
    r"|nda|note de l.auteure?|nota del? (?:la )?autora?"
)
_LABEL = any_of(
    r"[\W_]*(?-i:A/N|T/N|TL/N|E/N)\b|\W*a/n:",
    rf"[\W_]*(?:{_NAME})(?= ?(?:[:：\])—–]|- |$))",
    r"a note from \S+(?: author)?$|(?:chapter|end|chapter end) notes\W*$",
    r"\W*(?:作者有话要?说|作者的话)",
)
_BARE_LABEL = any_of(r"notes?:?|(?:chapter )?summary:?")
_LONGEST_LABEL_WORDS = 5
_MOST_LINES = 8  # of a note that no markup encloses


def mark_authors_notes(manuscript: Manuscript, layout: Layout) -> None:
    after_breaks = _lines_after_breaks(manuscript.passages)
    for chapter in map(narrated, layout.chapters):
        for place, line in enumerate(chapter):
            if has_role(line, Role.AUTHORS_NOTE):
                mark_excludable([line], Reason.AUTHORS_NOTES)
            elif _LABEL.match(line.text[:40]) or _heads_a_quoted_note(chapter, place):
                mark_excludable(_note_at(chapter, place, after_breaks), Reason.AUTHORS_NOTES)


def _heads_a_quoted_note(chapter: list[Passage], place: int) -> bool:
    """A story has "Notes:" too, but not over a quotation at the edge of a chapter."""
    if chapter[place].words > 2 or not _BARE_LABEL.fullmatch(chapter[place].text):
        return False
    is_at_an_edge = min(place, len(chapter) - place) <= _MOST_LINES
    following = chapter[place + 1 : place + 2]
    return is_at_an_edge and any(has_role(line, Role.QUOTATION) for line in following)


def _note_at(chapter: list[Passage], place: int, after_breaks: set[Passage]) -> list[Passage]:
    """A note's further lines are taken only where a quotation, a rule or the end closes it."""
    label = chapter[place]
    is_title = not place and label.level and label.words <= _LONGEST_LABEL_WORDS
    if is_title and not any(line.level for line in chapter[1:]):
        return chapter
    following = chapter[place + 1 : place + _MOST_LINES + 2]
    if quoted := [*takewhile(lambda line: has_role(line, Role.QUOTATION), following)]:
        return [label, *quoted]
    lines = [*takewhile(lambda line: line not in after_breaks and not line.level, following)]
    ends_the_chapter = place + len(lines) == len(chapter) - 1
    opens_the_chapter = all(
        line.level or line.excludable for line in chapter[max(0, place - 3) : place]
    )
    is_closed = ends_the_chapter != opens_the_chapter and len(lines) <= _MOST_LINES
    is_aside = label.text.endswith((")", "]"))
    if is_closed and not is_aside and (opens_the_chapter or label in after_breaks or label.level):
        return [label, *lines]
    is_alone = label.words <= _LONGEST_LABEL_WORDS and (
        label.text.endswith(":") or not (reads_as_prose(label.text) or ":" in label.text)
    )
    return [label, *lines[:1]] if is_alone else [label]


def _lines_after_breaks(passages: list[Passage]) -> set[Passage]:
    lines, is_after = set(), False
    for passage in passages:
        if passage.kind is BlockKind.SCENE_BREAK or passage.left_out is Reason.ORNAMENTS:
            is_after = True
        elif is_after and not passage.left_out:
            lines.add(passage)
            is_after = False
    return lines
