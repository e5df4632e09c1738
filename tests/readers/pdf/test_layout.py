"""From where text stands on the pages to paragraphs in reading order."""

import random
from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from audiobook.book import BlockKind, Notes
from tests.pdfs import LEFT, TOP, Text, lines, paged, wrapped


def texts(book):
    return [block.text for chapter in book.chapters for block in chapter.blocks]


def skipped(book):
    return {piece.reason: piece.text for piece in book.skipped}


def with_margins(pages):
    return [
        [
            Text("THE KEEPER" if index % 2 else "A. N. AUTHOR", 170, 50, 8),
            *page,
            Text(str(index + 7), 200, 550),
        ]
        for index, page in enumerate(pages)
    ]


QUICK = settings(
    max_examples=15, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck)
)


@QUICK
@given(seed=st.integers(0, 999), letters=st.integers(36, 56), count=st.integers(12, 36))
def test_indented_paragraphs_come_back_whole_at_any_page_size(
    read_pdf, prose, seed, letters, count
):
    paragraphs = prose(30, seed)
    book = read_pdf(with_margins(paged(wrapped(paragraphs, letters), count)))
    assert texts(book) == paragraphs
    assert skipped(book).keys() == {"running heads", "page numbers"}


def test_gaps_part_paragraphs_that_have_no_indent(read_pdf, prose):
    assert texts(read_pdf([lines(wrapped(prose(5), indent=""))])) == prose(5)


@pytest.mark.parametrize("columns", [2, 3])
def test_columns_are_read_in_turn_whatever_the_order_in_the_file(read_pdf, prose, columns):
    rows = wrapped(prose(6), 80 // columns - 3)
    height = -(-len(rows) // columns)
    page = [Text("A title that runs across the whole of the page", LEFT, 50, 12)]
    for n in range(columns):
        page += lines(rows[n * height : (n + 1) * height], 20 + n * 384 / columns, TOP, 8, 10)
    random.Random(1).shuffle(page)
    assert texts(read_pdf([page]))[1:] == prose(6)


def test_a_table_is_read_by_rows(read_pdf):
    cells = [("Oats", "3 sacks."), ("Rye", "5 sacks."), ("Barley", "8 sacks.")]
    page = [*lines(name for name, _ in cells), *lines((amount for _, amount in cells), x=250)]
    assert " ".join(texts(read_pdf([page]))) == "Oats 3 sacks. Rye 5 sacks. Barley 8 sacks."


def test_hyphens_follow_the_books_own_words_across_a_page(read_pdf):
    first = [
        "The lighthouse was a well-known mark, and a light-",
        "house is seen from afar. Every sailor had a well-",
        "known story to tell of the keeper and of the light-",
    ]
    book = read_pdf([lines(first), lines(["house, and the ﬁrst was the best."])])
    assert texts(book) == [
        "The lighthouse was a well-known mark, and a lighthouse is seen from afar. Every sailor "
        "had a well-known story to tell of the keeper and of the lighthouse, and the first was "
        "the best."
    ]


@pytest.mark.parametrize(
    ("capital", "rest", "opening"),
    [
        ("T", "here was", "There was"),
        ("A", "lice was", "Alice was"),
        ("A", "boat was", "A boat was"),
    ],
)
def test_a_drop_capital_opens_its_paragraph(read_pdf, capital, rest, opening):
    beside = [
        f"{rest} at the quay when the tide came in.",
        "It rose over the steps and the old stone wall.",
    ]
    below = ["Nobody had seen a boat so far up the little river.", "   Alice came down."]
    page = [
        *lines(beside, x=LEFT + 24),
        Text(capital, LEFT, TOP + 12, 32),
        *lines(below, y=TOP + 24),
    ]
    assert texts(read_pdf([page])) == [
        " ".join([beside[0].replace(rest, opening), beside[1], below[0]]),
        "Alice came down.",
    ]


def test_verse_keeps_its_lines(read_pdf, prose):
    stanza = ["The tide is out,", "The lamp is lit,", "And all about", "The petrels flit."]
    book = read_pdf([lines([*wrapped(prose(2)), "", *stanza, "", *wrapped(prose(1, 5))])])
    verse = [block.text for block in book.chapters[0].blocks if block.kind is BlockKind.VERSE]
    assert verse == ["\n".join(stanza)]


def test_a_sentence_goes_on_after_a_caption(read_pdf):
    before = [
        "The keeper climbed the stair at dusk, as she had",
        "done for thirty years, and trimmed the lamp, and",
    ]
    pages = [
        [*lines(before), Text("The lamp in 1890.", LEFT, 300, 8)],
        lines(["waited for the boats."]),
    ]
    assert texts(read_pdf(pages)) == [
        f"{' '.join(before)} waited for the boats.",
        "The lamp in 1890.",
    ]


def test_a_speaker_who_opens_many_pages_is_no_running_head(read_pdf, prose):
    names = ["ANN.", "TOM.", "ANN.", "BEN.", "EVE.", "KIT.", "JOE."]
    pages = [lines([name, "", *wrapped(prose(2, n))]) for n, name in enumerate(names)]
    assert not read_pdf(pages).skipped


def test_text_outside_the_crop_box_and_a_watermark_are_listed(read_pdf, prose):
    extras = [
        Text("Proof 3, Tuesday", LEFT, 15),
        Text("SAMPLE", 150, 400, 40, True, ".7 .7 -.7 .7"),
    ]
    pages = [page + extras for page in paged(wrapped(prose(20)))]
    book = read_pdf(pages, page_keys="/CropBox[30 30 390 570]")
    assert texts(book) == prose(20)
    assert skipped(book) == {
        "text outside the page": " ".join(["Proof 3, Tuesday"] * len(pages)),
        "watermarks": " ".join(["SAMPLE"] * len(pages)),
    }


def test_a_page_that_is_stored_on_its_side(read_pdf, prose):
    page = [
        Text(piece.text, piece.y - 40, 600 - piece.x, direction="0 1 -1 0")
        for piece in lines(wrapped(prose(3)))
    ]
    assert texts(read_pdf([page], page_keys="/Rotate 90")) == prose(3)


STORY = [
    "The keeper lit the lamp. Then she went down the",
    "stair, and waited at the door for the boats that",
    "were still out on the water.",
    "   They came at dawn.",
]
CITING = " ".join(STORY[:3])
NOTE = "It burned colza oil, which came from France."


@pytest.mark.parametrize(
    ("notes", "expected"),
    [
        (Notes.SKIP, [CITING, "They came at dawn."]),
        (Notes.INLINE, [CITING, NOTE, "They came at dawn."]),
        (Notes.CHAPTER_END, [CITING, "They came at dawn.", NOTE]),
    ],
)
@pytest.mark.parametrize(("marker", "rise"), [("1", 4), ("*", 0)])
def test_a_footnote_that_runs_over_two_pages_follows_notes(read_pdf, notes, expected, marker, rise):
    first = [
        Text("The keeper lit the lamp.", LEFT, TOP),
        Text(marker, LEFT + 144, TOP - rise, 7),
        Text("Then she went down the", LEFT + 156, TOP),
        *lines(STORY[1:2], y=TOP + 12),
        Text(f"{marker} It burned colza oil, which", LEFT, 500, 8),
    ]
    book = read_pdf([first, [*lines(STORY[2:]), Text("came from France.", LEFT, 500, 8)]], notes)
    assert texts(book) == expected
    assert skipped(book).get("notes") == (NOTE if notes is Notes.SKIP else None)


@QUICK
@given(
    st.lists(
        st.lists(
            st.tuples(
                st.sampled_from(["Gull", "a tern flew by.", "12", "A", "* Note", "Chapter 2"]),
                st.integers(-60, 400),
                st.integers(1, 49),
                st.sampled_from([7, 10, 10, 30]),
            ),
            max_size=12,
            unique_by=lambda piece: piece[2],
        ),
        max_size=5,
    )
)
def test_no_letter_is_lost_wherever_it_stands(read_pdf, prose, scattered):
    pages = [lines(wrapped(prose(3)))]
    pages += [[Text(text, x, 12 * row, size) for text, x, row, size in page] for page in scattered]
    book = read_pdf(pages)
    found = "".join([*texts(book), *(piece.text for piece in book.skipped)])
    written = "".join(piece.text for page in pages for piece in page)
    assert Counter(filter(str.isalnum, found)) == Counter(filter(str.isalnum, written))


def test_a_dash_that_starts_a_line_is_closed_up(read_pdf):
    rows = ["The keeper climbed the stair at dusk with her lamp", "—the last one on that coast."]
    assert texts(read_pdf([lines(rows)])) == ["".join(rows)]


def test_the_hyphen_that_a_browser_adds_always_goes(read_pdf):
    rows = ["The keeper lit the lamp in her house, as the lamp‐", "house was dark."]
    assert "as the lamphouse was dark." in texts(read_pdf([lines(rows)]))[0]
