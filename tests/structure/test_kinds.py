"""Kinds of text that are put back or left out as a whole."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from audiobook.errors import UsageError
from audiobook.reading import read_book
from tests.epubs import narration, prose, titles, write_epub
from tests.structure.test_tables import table

CODE = '<pre class="python">{}()</pre>'
SECTIONS = {
    "For Ann": "<p>Always.</p>",
    "Foreword": f"<p>Forewarned.</p>{prose(100)}",
    "Prologue": prose(100),
    "The Ebb": prose(100) + table("!Port|!Range", "Brest|7") + CODE.format("ebb"),
    "Acknowledgements": f"<p>Midway.</p>{prose(100)}",
    "Epilogue": prose(100),
    "Appendix": prose(100) + table("!Ship|!Tons", "Tern|80") + CODE.format("flood"),
    "About the Author": "<p>She sails.</p>",
}
MARKS = ["Always", "Forewarned", "Brest", "ebb()", "Midway", "Tern", "flood()", "She sails"]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    pages = [f"<h1>{title}</h1>{body}" for title, body in SECTIONS.items()]
    contents = [(title, f"{number}.xhtml") for number, title in enumerate(SECTIONS, 1)]
    return write_epub(tmp_path_factory.mktemp("kinds") / "book.epub", pages, contents)


def test_matter_is_only_at_the_ends(path):
    book = read_book(path, exclude_kinds=["front-matter", "Back matter"])
    assert titles(book) == ["Prologue", "The Ebb", "Acknowledgements", "Epilogue"]
    assert narration(book).count("Code listing omitted.") == 1


def test_markup_names_matter_of_any_title(epub):
    pages = [f'<section epub:type="frontmatter"><h1>Why</h1>{prose()}</section>', prose()]
    book = read_book(epub(pages), exclude_kinds=["front-matter"])
    assert [(piece.kind, piece.text[:3]) for piece in book.skipped] == [("front-matter", "Why")]


def test_short_poems_are_no_matter(epub):
    poems = [f"<h1>{title}</h1><p>Low sun,<br/>long sea.</p>" for title in ("Ebb", "Flood", "Neap")]
    assert not read_book(epub(poems), exclude_kinds=["front-matter", "back-matter"]).skipped


def test_a_number_holds_over_its_kind(path):
    first, _ = (p for p in read_book(path, exclude_kinds=["table"]).skipped if p.kind == "tables")
    text = narration(read_book(path, exclude_kinds=["tables"], include=[first.number]))
    assert "Port: Brest" in text and "Tern" not in text


@given(
    st.sets(st.sampled_from(["code", "column-names"])),
    st.sets(st.sampled_from(["tables", "front-matter", "back-matter"])),
)
def test_all_is_narrated_or_listed_once_and_keeps_its_number(path, include, exclude):
    book, usual = read_book(path, include_kinds=include, exclude_kinds=exclude), read_book(path)
    everything = narration(book) + "".join(piece.text for piece in book.skipped)
    assert [everything.count(mark) for mark in MARKS] == [1] * len(MARKS)
    usual_kinds = {piece.number: piece.kind for piece in usual.skipped}
    assert all(piece.kind in (*exclude, usual_kinds.get(piece.number)) for piece in book.skipped)
    assert book.kinds == usual.kinds
    assert ("ebb()" in narration(book)) == ("code" in include)
    assert ("flood()" in narration(book)) == ("code" in include and "back-matter" not in exclude)


@pytest.mark.parametrize(
    ("include", "exclude", "message"),
    [(["maps"], [], "'maps' is no kind.*tables.*code"), (["code"], ["Code"], "both included")],
)
def test_a_wrong_kind_is_refused(path, include, exclude, message):
    with pytest.raises(UsageError, match=message):
        read_book(path, include_kinds=include, exclude_kinds=exclude)
