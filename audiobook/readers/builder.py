"""Builds a manuscript's passages from text, for a reader of any format."""

import re
from typing import NamedTuple

from audiobook.book import BlockKind
from audiobook.manuscript import (
    LINE_BREAK,
    ONE_LETTER_WORDS,
    Formula,
    Hint,
    Listing,
    Manuscript,
    Passage,
    Reason,
    Role,
    Run,
)
from audiobook.structure.numbering import (
    CJK_NUMBER,
    Rank,
    end_of_glued_number,
    is_only_a_number,
    rank_of,
)

SOLE_DOCUMENT = "text"  # the name of the document in a book that has only one

_BOLD_PROMINENCE = 0.05
_LONGEST_HEADING_WORDS = 80
_LONGEST_VERSE_LINE = 130  # characters
_LONGEST_RUN = 2000  # characters; this keeps appending cheap where a book is one paragraph
_WRAPPED_LINE_LENGTHS = range(55, 101)  # characters

_VISIBLE = re.compile(r"[^\s\u200b\u2060\ufeff]")
_ORNAMENT = re.compile(r"(?:[^\w\"'“”‘’«»「」?!？！…(){}=+<>$%&;]|_)++")
_BLANK_LINE = re.compile(r"(\n[^\S\n]*\n)")
# Lines that stand alone even where a converter ran them into a paragraph.
_LINE_APART = re.compile(
    rf"^([ \t\u3000]*(?:第{CJK_NUMBER}[回章](?:[ \u3000].{{0,40}})?|[—-]{{10,}}"
    r"|\*\*\* ?(?:START|END) OF .*\*\*\*)\r?)$",
    re.MULTILINE,
)
# What transcribers type in brackets, and why it is left out. The last may be a note's marker.
_BRACKETED = {
    r"\[(?:Pg|Page) ?[\divxlc]+\]": Reason.PAGE_NUMBERS,
    r"\[Illustration(?::[^\[\]]*)?\]": Reason.PICTURES,
    r"\[(?:\d{1,4}|[A-Z])\]|\[\^[\w-]+\](?::(?= ))?|\[Footnote \w+:": None,
}
_ANY_BRACKETED = re.compile("|".join(f"({pattern})" for pattern in _BRACKETED))


class Context(NamedTuple):
    """How a piece of text is marked up, by its own element or style and by those around it."""

    has_text: bool = True
    language: str | None = None
    link: str | None = None  # an address that `add_anchor` is given
    raised: bool = False  # as a superscript
    alphabet: str = "ipa"  # in which hints are written
    hint: Hint | None = None
    cut: Reason | None = None  # leaves runs out
    left_out: Reason | None = None  # leaves whole passages out
    note: list[Passage] | None = None  # the passages of one note share this list
    heading_level: int = 0
    is_preformatted: bool = False
    in_stanza: bool = False
    in_item: bool = False  # of a list or a table
    size: float = 1.0  # in em
    is_bold: bool = False
    roles: frozenset[Role] = frozenset()
    lowered: bool = False  # as a subscript
    listing: Listing | None = None
    excludable: tuple[Reason, ...] = ()


_BODY_TEXT = Context()


class PassageBuilder:
    """Adds one document's text to a manuscript, a paragraph or a piece of one at a time.

    It recognises typed ornaments, note markers and page numbers, and tells verse from prose.
    """

    def __init__(self, manuscript: Manuscript, document: str = SOLE_DOCUMENT) -> None:
        self._manuscript = manuscript
        self._document = document
        self._offset = 0
        self._waiting_anchors = [document]
        self._runs: list[Run] = []
        self._can_extend_run = False
        self._opening: Context | None = None  # of the passage's first visible text
        self._prominence = 1.0
        self._line_length = 0  # 0 until the line has visible text
        self._after_drop_capital = False
        self._label = ""

    @property
    def end_of_line(self) -> str:
        """The last of the line's text so far."""
        runs = (run for run in self._runs[-4:] if self._line_length and not run.left_out)
        return "".join(run.text[-40:] for run in runs)

    @property
    def is_at_line_start(self) -> bool:
        return not self._line_length

    def add_paragraph(self, text: str, context: Context = _BODY_TEXT) -> None:
        """Add a whole paragraph, or a heading if the context has a heading level."""
        self.add_text(text, context)
        self.end_passage()

    def add_anchor(self, address: str) -> None:
        """The anchor leads to whichever passage gets the next visible text."""
        self._waiting_anchors.append(address)

    def label_next_passage(self, label: str) -> None:
        """Give the number that an ordered list shows before the item that starts here."""
        self._label = label

    def add_text(self, text: str | None, context: Context) -> None:
        if not text:
            return
        if not context.has_text:
            self._pass_over(text)
            return
        if self._after_drop_capital:
            text = self._close_up_to_drop_capital(text)
        if context.heading_level and not context.cut:
            text = self._part_from_number(text, context)
        pieces = _BLANK_LINE.split(text) if context.is_preformatted else [text]
        if "\n" in text:
            pieces = [part for piece in pieces for part in _LINE_APART.split(piece)]
        for number, piece in enumerate(pieces):
            if number or self._starts_a_chapter_line(piece):
                self.end_passage()
            self._add_piece(piece, context)

    def add_pictured_text(self, text: str, context: Context) -> None:
        self._add_own_run(Run(text, None), context)

    def add_formula(self, formula: Formula, text: str, context: Context) -> None:
        """`text` is all that the formula's text nodes hold."""
        run = Run(formula.printed, None, formula=formula)
        if text.strip():
            run.offset, run.stands_for = self._offset, len(text)
        if context.has_text:
            self._add_own_run(run, context)
        self._pass_over(text)

    def hold_for_rest_of_word(self) -> None:
        """A drop capital was just added, so no space or new block comes before the next text."""
        self._after_drop_capital = bool(self._runs)

    def break_line(self, context: Context) -> None:
        if self._after_drop_capital or self._opening is None:
            return
        if self._line_length > _LONGEST_VERSE_LINE or self._is_a_headings_number(context):
            self.end_passage()
        else:
            self._add_run(Run(LINE_BREAK, self._offset), context)
            self._line_length = 0
            self._can_extend_run = False  # the document has no character for the break

    def break_scene(self, context: Context) -> None:
        self.end_passage()
        self._add_passage(Passage(BlockKind.SCENE_BREAK, [], self._document), context)

    def end_passage(self) -> None:
        if (context := self._opening) is None or self._after_drop_capital:
            return
        kind = _kind_of(self._raw_text(), context)
        level = context.heading_level if kind is BlockKind.HEADING else 0
        passage = Passage(kind, self._runs, self._document, level, self._prominence)
        self._add_passage(passage, context)
        self._runs, self._opening, self._line_length = [], None, 0

    def end_document(self) -> None:
        self._after_drop_capital = False
        self.end_passage()
        self._settle_anchors()

    def _pass_over(self, text: str) -> None:
        self._offset += len(text)
        self._can_extend_run = False

    def _close_up_to_drop_capital(self, text: str) -> str:
        rest = text.lstrip()
        self._after_drop_capital = not rest
        if rest and self._runs[-1].text.endswith(ONE_LETTER_WORDS):
            return text
        if rest != text:
            self._pass_over(text[: len(text) - len(rest)])
        return rest

    def _part_from_number(self, text: str, context: Context) -> str:
        """Add a space where a heading's number runs into its title. Give the text after it."""
        before = self.end_of_line
        end = end_of_glued_number(before + text[:100], len(before)) - len(before)
        if end < 0 or not (before or end) or self._line_length > len(before):
            return text
        self._add_piece(text[:end], context)
        self._add_own_run(Run(" ", None), context)
        return text[end:]

    def _starts_a_chapter_line(self, text: str) -> bool:
        is_further_line = self._opening is not None and self.is_at_line_start
        return is_further_line and rank_of(text.strip()[:60]) is Rank.CHAPTER

    def _add_piece(self, text: str, context: Context) -> None:
        if context.is_preformatted:
            text = text.replace("\n", LINE_BREAK)
        start, done = self._offset, 0
        for bracketed in _ANY_BRACKETED.finditer(text) if "[" in text else ():
            reason = [*_BRACKETED.values()][(bracketed.lastindex or 1) - 1]
            self._add_run(Run(text[done : bracketed.start()], start + done), context)
            self._add_own_run(
                Run(bracketed[0], start + bracketed.start(), left_out=reason), context
            )
            done = bracketed.end()
        self._add_run(Run(text[done:], start + done), context)
        self._offset += len(text)

    def _add_own_run(self, run: Run, context: Context) -> None:
        self._can_extend_run = False
        self._add_run(run, context)
        self._can_extend_run = False

    def _add_run(self, run: Run, context: Context) -> None:
        run.language, run.link, run.raised = context.language, context.link, context.raised
        run.lowered = context.lowered
        run.hint, run.left_out = context.hint, context.cut or run.left_out
        run.roles = context.roles
        if _VISIBLE.search(run.text):
            self._note_visible(run, context)
        elif self._opening is None or not run.text:
            return
        if self._runs and self._can_extend_run and _can_join(self._runs[-1], run):
            self._runs[-1].text += run.text
        else:
            self._runs.append(run)
        self._can_extend_run = True

    def _note_visible(self, run: Run, context: Context) -> None:
        self._settle_anchors()
        self._line_length += len(run.text.strip())
        prominence = context.size + _BOLD_PROMINENCE * context.is_bold
        if self._opening is None:
            self._opening, self._prominence = context, prominence
        elif not run.left_out and not run.raised:
            self._prominence = min(self._prominence, prominence)

    def _settle_anchors(self) -> None:
        while self._waiting_anchors:
            address = self._waiting_anchors.pop()
            self._manuscript.anchors.setdefault(address, len(self._manuscript.passages))

    def _raw_text(self) -> str:
        return "".join(run.text for run in self._runs)

    def _is_a_headings_number(self, context: Context) -> bool:
        """Such a number is a passage of its own, so that a pause parts it from the title."""
        if len(self._runs) > 4 or self._line_length > 40:
            return False
        text = " ".join(self._raw_text()[:200].split())
        return is_only_a_number(text) and bool(context.heading_level or rank_of(text) != Rank.BARE)

    def _add_passage(self, passage: Passage, context: Context) -> None:
        passage.left_out = context.left_out or passage.left_out
        passage.is_item = context.in_item
        passage.label, self._label = self._label, ""
        passage.listing, passage.excludable = context.listing, context.excludable
        if context.note is not None:
            passage.note = context.note
            context.note.append(passage)
        self._manuscript.passages.append(passage)


def _can_join(run: Run, following: Run) -> bool:
    return (
        len(run.text) < _LONGEST_RUN
        and run.language == following.language
        and run.link == following.link
        and run.hint is following.hint
        and run.roles == following.roles
        and run.left_out == following.left_out
        and run.lowered == following.lowered
        and (run.raised == following.raised or run.link is not None)
    )


def _kind_of(raw_text: str, context: Context) -> BlockKind:
    if _ORNAMENT.fullmatch(raw_text) and not (context.link or context.cut):
        return BlockKind.SCENE_BREAK
    if context.heading_level and len(raw_text.split()) <= _LONGEST_HEADING_WORDS:
        return BlockKind.HEADING
    *lines, last = raw_text.strip().split(LINE_BREAK)
    is_wrapped_prose = all(len(line.strip()) in _WRAPPED_LINE_LENGTHS for line in lines) and any(
        line.lstrip()[:1].islower() for line in (*lines[1:], last)
    )
    return BlockKind.VERSE if lines and not is_wrapped_prose else BlockKind.PARAGRAPH
