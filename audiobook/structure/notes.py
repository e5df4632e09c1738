"""Finds footnotes and endnotes, and the markers that refer to them."""

import re
from collections import defaultdict
from itertools import groupby, pairwise

from audiobook.book import BlockKind
from audiobook.manuscript import Manuscript, Passage, Reason, Run
from audiobook.structure.keywords import gist, meanings_of

_SIGN = r"\d{1,4}(?:[a-z]|(?:[,–-] ?\d{1,4})*)|[ivxl]{1,6}|[A-Za-z]|[*†‡§¶]{1,3}|[⁰¹²³⁴-⁹]+"
_MARKER = re.compile(rf"[\[({{]?[←^]?(?:{_SIGN})[\])}}]?\.?")
_TYPED_MARKER = re.compile(r"\[(?:Footnote |\^)?([\w-]+)(?:\]:?|:)")
_NOTE_LABEL = re.compile(r"\W*(?:(?:foot)?note )?(\w+)", re.IGNORECASE)
_BACK_ARROW = re.compile(r"[\s↩↑←⤴^\ufe0e\ufe0f]+")
# A raised number after one of these is a marker, and not an exponent.
_END_OF_A_WORD = re.compile(r"(?:[.,;:!?”’\"»。，]|[^\W\d_]{4})\s?$")
_MOST_FURTHER_PARAGRAPHS = 10  # of one note
_LONGEST_TITLE_WORDS = 7


def find_notes(manuscript: Manuscript) -> None:
    """Leave notes and their markers out, and tie each note to the passage that cites it."""
    passages = manuscript.passages
    typed = _typed_citations(passages)
    citations = [*_linked_citations(manuscript), *typed]
    first_cited_at: dict[int, int] = {}
    for citing, run, cited in citations:
        first_cited_at.setdefault(cited, citing)
        target = passages[cited]
        if target.note is None:
            target.note, target.left_out = [target], Reason.NOTES
        if _is_sign(run):
            run.left_out = Reason.NOTE_MARKERS
        passages[citing].cites.append(target.note)
    _gather_further_paragraphs(passages, first_cited_at, {cited for _, _, cited in typed})
    for passage in passages:
        if len(passage.runs) > 1 or passage.note or passage.cites:
            _leave_out_remaining_markers(passage)
            passage.refresh()
    _leave_out_headings_of_notes(passages)


def _linked_citations(manuscript: Manuscript) -> list[tuple[int, Run, int]]:
    """Each link to a note, as the citing passage's index, the link, and the note's index."""
    passages = manuscript.passages
    citations = []
    for index, passage in enumerate(passages):
        for position, run in enumerate(passage.runs):
            cited = manuscript.anchors.get(run.link or "", len(passages))
            if cited in (index, len(passages)) or passage.note:
                continue
            before = passage.runs[position - 1].text if position else ""
            if passages[cited].note or (cited > index and _cites(before, run, passages[cited])):
                citations.append((index, run, cited))
    return citations


def _cites(before: str, link: Run, target: Passage) -> bool:
    """Whether a link is a marker, and not a cross-reference or a line of the contents."""
    text = link.text.strip()
    if target.level or not before:
        return False
    if link.left_out is Reason.NOTE_MARKERS and "#" in (link.link or ""):
        return True
    if not link.raised and any(run.formula for run in target.runs) and text.startswith("("):
        return False  # "by (1)" refers to a numbered equation
    is_set_apart = link.raised or link.left_out or not text.isalnum() or not before[-1].isspace()
    if not (is_set_apart and _MARKER.fullmatch(text)):
        return False
    opening = "".join(run.text for run in target.runs[:3]).strip()
    label = _NOTE_LABEL.match(opening)
    has_same_label = opening.startswith(text) or (label and gist(label[1]) == gist(text))
    return bool(has_same_label) or any(map(_is_a_backlink, target.runs))


def _is_a_backlink(run: Run) -> bool:
    return bool(run.link and _BACK_ARROW.fullmatch(run.text))


def _typed_citations(passages: list[Passage]) -> list[tuple[int, Run, int]]:
    """Each unlinked "[1]" that a later paragraph answers by starting with it."""
    waiting: defaultdict[str, list[tuple[int, Run]]] = defaultdict(list)
    citations = []
    for index, passage in enumerate(passages):
        for position, run in enumerate(passage.runs):
            if run.link or not (marker := _TYPED_MARKER.fullmatch(run.text)):
                continue
            if position:
                waiting[marker[1]].append((index, run))
            elif len(passage.runs) > 1:
                citations += [(*citation, index) for citation in waiting.pop(marker[1], [])]
    return citations


def _gather_further_paragraphs(
    passages: list[Passage], first_cited_at: dict[int, int], typed: set[int]
) -> None:
    """What stands between two notes of one list belongs to the first.

    A story may number its own lines, so typed notes must also stand under a title such as "Notes",
    or leave their bracket open.
    """
    is_titled = False
    for start, following in pairwise(sorted(first_cited_at)):
        is_titled = is_titled or _is_title_of_notes(passages[start - 1])
        note, between = passages[start].note, passages[start + 1 : following]
        is_one_list = (
            first_cited_at[following] < start
            and passages[start].document == passages[following].document
            and len(between) <= _MOST_FURTHER_PARAGRAPHS
            and not any(passage.level or passage.cites for passage in between)
        )
        is_titled &= is_one_list
        is_open = passages[start].text.count("[") > passages[start].text.count("]")
        if note is not None and is_one_list and (start not in typed or is_titled or is_open):
            for passage in between:
                if passage.note is None:
                    passage.note, passage.left_out = note, Reason.NOTES
                    note.append(passage)


def _is_title_of_notes(passage: Passage) -> bool:
    return passage.words <= _LONGEST_TITLE_WORDS and Reason.NOTES in meanings_of(passage.text)


def _leave_out_remaining_markers(passage: Passage) -> None:
    """A note's own label and its backlink, and raised numbers that link to nothing."""
    is_marker = _is_label_or_backlink if passage.note else _is_raised_marker
    before = ""
    for run in passage.runs:
        if is_marker(before, run):
            run.left_out = run.left_out or Reason.NOTE_MARKERS
        before = run.text


def _is_label_or_backlink(before: str, run: Run) -> bool:
    return (not before and _is_sign(run)) or _is_a_backlink(run)


def _is_raised_marker(before: str, run: Run) -> bool:
    text = run.text.strip()
    if not run.raised or text.isalpha():
        return False
    is_no_exponent = run.link or _END_OF_A_WORD.search(before[-6:])
    return text in ("[", "]", ",") or bool(_is_sign(run) and is_no_exponent)


def _is_sign(run: Run) -> bool:
    return bool(_MARKER.fullmatch(run.text.strip()) or _TYPED_MARKER.fullmatch(run.text))


def _leave_out_headings_of_notes(passages: list[Passage]) -> None:
    """Headings with nothing but notes under them: "Notes", and in a file of notes, any."""
    for _, group in groupby(passages, key=lambda passage: passage.document):
        page = [passage for passage in group if passage.words]
        is_under_notes = False
        for passage, following in pairwise(page):
            is_title = _is_title_of_notes(passage)
            is_subtitle = is_under_notes and passage.kind is BlockKind.HEADING
            leads_on = following.note or (is_title and following.level > passage.level > 0)
            if (is_title or is_subtitle) and leads_on and not passage.note:
                passage.kind, passage.left_out = BlockKind.HEADING, Reason.NOTES
                is_under_notes = True
            elif not passage.left_out:
                is_under_notes = False
