import pytest

from audiobook.book import Block, BlockKind, Chapter
from audiobook.conversion.length.estimate import Pace, estimate_seconds
from audiobook.conversion.sample import sample_of
from audiobook.errors import OutputError
from audiobook.settings import Pauses
from tests.converting import names_beside, run

SENTENCE = "Mr. Hale walked down to the mill. "


def chapters(*outline):
    """From each chapter's title and the number of sentences in each of its paragraphs."""
    return [
        Chapter(
            number, title, tuple(Block(BlockKind.PARAGRAPH, (SENTENCE * n).strip()) for n in sizes)
        )
        for number, (title, sizes) in enumerate(outline, start=1)
    ]


@pytest.mark.parametrize(
    ("outline", "titles"),
    [
        ([("Title", [1]), ("Preface", [5] * 20), ("Chapter 1", [5] * 20)], ["Chapter 1"]),
        ([("To Ann", [1]), ("Foreword", [5] * 20), ("The Mill", [5] * 20)], ["The Mill"]),
        ([("Part One", [1]), ("I.", [500]), ("II.", [500])], ["I."]),
        (
            [("Dawn", [10]), ("Noon", [10]), ("Dusk", [10]), ("Night", [10])],
            ["Dawn", "Noon", "Dusk"],
        ),
    ],
)
@pytest.mark.parametrize("speed", [1, 1.1])
def test_a_sample_is_a_minute_of_whole_sentences_from_the_first_real_chapter(
    outline, titles, speed
):
    pace = Pace("en-us", "narrator", speed)
    sample = sample_of(chapters(*outline), pace)
    assert [chapter.title for chapter in sample] == titles
    assert 59 < sum(estimate_seconds(chapter.blocks, pace) for chapter in sample) < 76
    assert sample[-1].text.endswith("mill.")


def test_a_sample_replaces_the_last_sample_and_never_the_audiobook(book):
    run(book, sample=True, speed=1.2)
    run(book, sample=True)
    whole = run(book)
    assert whole.synthesized_chunks == 0
    assert names_beside(book) == ["story - Sample.m4b", "story.m4b", "story.md"]
    with pytest.raises(OutputError, match="--overwrite"):
        run(book, sample=True, output=whole.outputs[0])


def test_long_pauses_count_towards_a_sample_and_cut_no_short_paragraph():
    pace = Pace("en-us", "narrator", 0.5, Pauses(paragraph=10))
    (sample,) = sample_of(chapters(("Dawn", [1] * 50)), pace)
    assert [block.text for block in sample.blocks] == [SENTENCE.strip()] * 3
