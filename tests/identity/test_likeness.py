from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from audiobook.book import Block, BlockKind, Chapter, Metadata
from audiobook.identity.likeness import Identity, earlier_version
from audiobook.identity.sections import Section, match_sections
from audiobook.reading import read_book
from tests.stories import chapters_of

TIDE = Metadata("The Tide", ("Ann Writer",), identifiers=("1",))
UNNAMED = Metadata("book")


def chapters(*texts):
    return [
        Chapter(number, f"Chapter {number}", (Block(BlockKind.PARAGRAPH, text),))
        for number, text in enumerate(texts, 1)
    ]


def is_same(earlier_metadata, earlier, metadata, later):
    before = Identity.of(earlier_metadata, earlier, "book")
    return earlier_version(Identity.of(metadata, later, "book"), later, [before]) == 0


STORY, OTHER = (list(chapters_of(seed, 10, 8).values()) for seed in (1, 2))
CASES = {
    "retitled": (TIDE, replace(TIDE, title="Ebb"), STORY, True),
    "its author's name turned round": (TIDE, replace(TIDE, authors=("Writer, A.",)), STORY, True),
    "exported with a new identifier": (TIDE, replace(TIDE, identifiers=("2",)), STORY, True),
    "set in capitals": (UNNAMED, UNNAMED, [text.upper() for text in STORY], True),
    "a chapter rewritten": (UNNAMED, UNNAMED, [OTHER[0], *STORY[1:]], True),
    "grown to twice its length": (UNNAMED, UNNAMED, OTHER + STORY, True),
    "a sequel with the same metadata": (TIDE, TIDE, OTHER, False),
    "a sequel that quotes a chapter": (TIDE, TIDE, [STORY[-1], *OTHER], False),
    "an omnibus with a shared identifier": (TIDE, replace(TIDE, title="All"), STORY + OTHER, False),
    "an excerpt": (TIDE, TIDE, STORY[:3], False),
    "another file of that name": (UNNAMED, UNNAMED, OTHER, False),
    "another title and identifier": (TIDE, Metadata("Ebb", identifiers=("2",)), STORY, False),
}


@pytest.mark.parametrize("case", CASES)
def test_which_books_are_the_same(case):
    earlier, later, texts, expected = CASES[case]
    assert is_same(earlier, chapters(*STORY), later, chapters(*texts)) is expected


@pytest.mark.parametrize("name", ["se-candide", "pg2-hongloumeng-zh", "idpf-kusamakura-ja"])
def test_one_half_of_a_real_book_is_not_the_other_but_grows_into_the_whole(shared, name):
    book = read_book(shared / "books" / f"{name}.epub")
    about, whole = book.metadata, book.chapters
    first, second = whole[: len(whole) // 2], whole[len(whole) // 2 :]
    assert not is_same(about, first, about, second)
    assert not is_same(about, whole[2:3], about, second)
    assert is_same(about, first, about, whole)


@given(st.permutations(range(10)), st.integers(0, 9), st.integers(0, 10))
def test_chapters_are_found_however_they_are_renumbered(order, dropped, inserted_at):
    texts = [STORY[index].replace(".", ", they said.", 1) for index in order if index != dropped]
    texts.insert(inserted_at, OTHER[0])
    later = [replace(chapter, title="") for chapter in chapters(*texts)]
    pairs = match_sections(list(map(Section.of, chapters(*STORY))), later).pairs
    assert {old: texts[new - 1][-60:] for old, new in pairs.items()} == {
        index + 1: text[-60:] for index, text in enumerate(STORY) if index != dropped
    }


def test_a_rewritten_chapter_is_found_by_its_title():
    earlier = list(map(Section.of, chapters(*STORY[:3])))
    assert match_sections(earlier, chapters(STORY[0], OTHER[0], STORY[2])).pairs[2] == 2
