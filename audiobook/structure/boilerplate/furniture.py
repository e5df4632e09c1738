"""Leaves out what a site, a printer or a scanner put in among a book's lines."""

from collections.abc import Iterator
from contextlib import contextmanager

from audiobook.manuscript import FURNITURE, Manuscript, Passage, Reason, Role, Run
from audiobook.structure.boilerplate.authors_notes import mark_authors_notes
from audiobook.structure.boilerplate.layout import Layout
from audiobook.structure.boilerplate.navigation import leave_out_navigation
from audiobook.structure.boilerplate.notices import leave_out_notices
from audiobook.structure.boilerplate.ornaments import leave_out_ornaments
from audiobook.structure.boilerplate.pull_quotes import leave_out_pull_quotes
from audiobook.structure.boilerplate.running_heads import leave_out_running_heads
from audiobook.structure.boilerplate.sites import (
    leave_out_information_pages,
    leave_out_labels,
)
from audiobook.structure.boilerplate.typed_numbers import leave_out_typed_numbers
from audiobook.structure.boilerplate.watermarks import leave_out_watermarks
from audiobook.structure.headings import SectionMark

_REASONS = FURNITURE | {Reason.INFORMATION_PAGE}
_LONGEST_NUMBER = 8  # characters, with its brackets


def leave_out_furniture(manuscript: Manuscript, listed: list[SectionMark]) -> None:
    """`listed` holds the sections of the book's contents."""
    _cut_marked_runs(manuscript.passages)
    layout = Layout(manuscript, listed)
    leave_out_information_pages(layout)
    leave_out_navigation(layout)
    leave_out_notices(layout)
    leave_out_watermarks(layout)
    leave_out_labels(layout)
    leave_out_ornaments(layout)
    leave_out_running_heads(layout)
    leave_out_typed_numbers(layout)
    leave_out_pull_quotes(layout)
    mark_authors_notes(manuscript, layout)


@contextmanager
def furniture_in_place(passages: list[Passage]) -> Iterator[None]:
    """Lets a rule judge pages as they are printed. A page that it leaves out stays one piece."""
    furniture = {passage: passage.left_out for passage in passages if passage.left_out in _REASONS}
    for passage in furniture:
        passage.left_out = None
    yield
    for passage in passages:
        if passage.left_out and (cut := [r for r in passage.runs if r.left_out in FURNITURE]):
            for run in cut:
                run.left_out = None
            passage.refresh()
    for passage, reason in furniture.items():
        passage.left_out = passage.left_out or reason


def _cut_marked_runs(passages: list[Passage]) -> None:
    for passage in passages:
        marked = [run for run in passage.runs if run.roles and not run.left_out]
        if marked and not passage.left_out:
            for run in marked:
                run.left_out = _reason_to_cut(run)
            passage.refresh()


def _reason_to_cut(run: Run) -> Reason | None:
    text = run.text.strip()
    if Role.CONTROL in run.roles and len(text.split()) == 1:
        return Reason.NAVIGATION
    is_number = len(text) <= _LONGEST_NUMBER and any(map(str.isdigit, text))
    return Reason.TYPED_NUMBERS if is_number and Role.PARAGRAPH_NUMBER in run.roles else None
