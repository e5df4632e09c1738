"""What an author says to the readers is read, unless the listener excludes it."""

import pytest

from audiobook.manuscript import Reason
from audiobook.reading import read_book
from tests.epubs import narration
from tests.structure.test_furniture import (
    NAMES,
    assert_all_is_read,
    assert_only_the_story,
    chapters,
    contents,
    p,
)

AUTHORS_NOTES = {
    "marked": lambda n, *lines: (
        f"<div class='author-note'>{p('Late again!', 'Sorry.')}</div>{p(*lines)}"
    ),
    "typed above a rule": lambda n, *lines: p("A/N: Late again!", "Sorry.") + "<hr/>" + p(*lines),
    "typed above an ornament": lambda n, *lines: p("AN: Late again!", "Sorry.", "o0o", *lines),
    "typed with no rule": lambda n, *lines: p("Author's Note: Late again! Sorry.", *lines),
    "typed below a rule": lambda n, *lines: (
        p(*lines) + "<hr/>" + p("T/N:", "Late again!", "Sorry.")
    ),
    "in mid-chapter": lambda n, a, b, c: p(a, "(A/N: Late again! Sorry.)", b, c),
    "quoted": lambda n, *lines: (
        p(*lines, "Chapter End Notes") + f"<blockquote>{p('Late again!', 'Sorry.')}</blockquote>"
    ),
}


@pytest.mark.parametrize("name", AUTHORS_NOTES)
def test_an_authors_note_is_read_unless_it_is_excluded(epub, name):
    path = epub(chapters(AUTHORS_NOTES[name]), contents())
    assert narration(read_book(path)).count("Sorry.") == len(NAMES)
    assert_only_the_story(read_book(path, exclude_kinds=["authors-notes"]), Reason.AUTHORS_NOTES)


def test_notes_in_a_story_are_not_the_authors(epub):
    pages = chapters(lambda n, a, b, c: p("AN OLD DEBT", a, "Notes:", b, "N/A", "Ann: hello", c))
    assert_all_is_read(read_book(epub(pages, contents()), exclude_kinds=["authors-notes"]), pages)
