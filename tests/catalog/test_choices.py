from hypothesis import assume, given
from hypothesis import strategies as st

from audiobook.book import Block, BlockKind, Book, Chapter, Metadata
from audiobook.catalog.choices import numbering_of, renumbered
from audiobook.settings import Settings
from tests.stories import chapters_of


def reader(texts):
    """Its titles are the chapters' numbers, and so shift with them."""
    chapters = tuple(
        Chapter(number, str(number), (Block(BlockKind.PARAGRAPH, text),))
        for number, text in enumerate(texts, 1)
    )
    return lambda settings: Book(Metadata("Tales"), chapters)


@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1))
def test_ticks_stay_with_their_chapters_when_others_come_between(chapters):
    """Each chapter is (ticked, new)."""
    texts = list(chapters_of(1, len(chapters)).values())
    old = [(text, ticked) for text, (ticked, new) in zip(texts, chapters, strict=True) if not new]
    settings = Settings(chapters=tuple(n for n, (_, ticked) in enumerate(old, 1) if ticked))
    assume(settings.chapters)
    numbering = numbering_of(reader(text for text, _ in old), settings)
    expected = tuple(number for number, facts in enumerate(chapters, 1) if any(facts))
    assert renumbered(reader(texts), settings, numbering).chapters == expected


def test_a_ticked_chapter_that_was_joined_to_an_unticked_one_is_still_read():
    one, two, three = chapters_of(1).values()
    settings = Settings(chapters=(2,))
    numbering = numbering_of(reader([one, two, three]), settings)
    assert renumbered(reader([f"{one} {two}", three]), settings, numbering).chapters == (1,)
