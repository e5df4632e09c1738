import pytest

from audiobook.errors import UsageError
from tests.epubs import SENTENCE, narration, prose, skipped, texts, titles

TEXT = prose()
LICENCE = "<p>Updated editions will replace this one.</p><p>Give to Project Gutenberg.</p>"


def paragraphs(*lines):
    return "".join(f"<p>{line}</p>" for line in lines)


def around(read, title, body, *, first=True, **options):
    """A book with one page before or after its two chapters."""
    pages = [(title, body), ("Ebb", TEXT), ("Flood", TEXT)]
    pages = pages if first else pages[1:] + pages[:1]
    contents = [(name, f"{number}.xhtml") for number, (name, _) in enumerate(pages, 1) if name]
    return read([content for _, content in pages], contents, **options)


@pytest.mark.parametrize("first", [True, False])
@pytest.mark.parametrize(
    ("title", "body", "reason"),
    [
        (
            None,
            '<section epub:type="copyright-page"><p>Ours.</p></section>',
            "copyright or imprint",
        ),
        (None, '<div role="doc-index"><p>Boats, 3</p></div>', "index"),
        ("Cover", paragraphs("The Tide", "A. Writer"), "cover"),
        ("Copyright", paragraphs("Harbour Press", "1 Quay Street"), "copyright or imprint"),
        (
            None,
            paragraphs("THE TIDE", "Copyright © 2020 A. Writer", "All rights reserved.", "Quay St"),
            "copyright or imprint",
        ),
        (
            None,
            paragraphs(
                "Título original: The Tide", "Depósito legal: B. 1-2020", "Impreso en España"
            ),
            "copyright or imprint",
        ),
        ("Sommaire", paragraphs("Jusant", "Flot"), "contents"),
        (None, paragraphs("CONTENTS", "Ebb . . . 1", "Flood . . . 9"), "contents"),
        ("Index", "<h1>Index</h1>" + paragraphs("boats, 3, 7–9", "sea. See tide"), "index"),
        ("Also by A. Writer", paragraphs("The Fog", "The Lamp"), "advertising"),
        (None, paragraphs("Praise for The Tide", f"“{SENTENCE * 8}”", "—A Paper"), "advertising"),
        ("Notes", "<h1>Notes</h1>" + paragraphs("1. See above.", "2. Ibid."), "notes"),
        (None, paragraphs("Transcriber’s Note:", "Typos are mended."), "transcriber's note"),
    ],
)
def test_front_and_back_matter_is_left_out(read, title, body, reason, first):
    book = around(read, title, body, first=first)
    assert [piece.reason for piece in book.skipped] == [reason]
    assert titles(book) == ["Ebb", "Flood"]
    assert [chapter.word_count for chapter in book.chapters] == [200, 200]


@pytest.mark.parametrize(
    ("title", "body"),
    [
        *(
            (title, TEXT)
            for title in ("Cover", "Index", "Contents", "Notes", "Credit", "Copyright")
        ),
        *((title, TEXT) for title in ("Preface", "Prologue", "Appendix", "About the Author")),
        ("Dedication", paragraphs("For the keepers")),
        ("Praise for the Morning", "<p>Low sun,<br/>long sea.</p>"),
        ("Preface", paragraphs("First published in 1902, it was © by no one.", SENTENCE)),
        ("Labels", paragraphs("Printed in gold on the door was a name.") + TEXT),
        ("Slack", f'<div epub:type="cover">{prose(600)}</div>'),
        (
            "Slack",
            TEXT + "<table><tr><th>Contents</th></tr><tr><td>12</td><td>40</td></tr></table>",
        ),
    ],
)
def test_when_in_doubt_it_is_read(read, title, body):
    book = around(read, title, body)
    assert not book.skipped
    assert titles(book) == [title, "Ebb", "Flood"]


def test_a_list_of_cross_references_is_no_table_of_contents(read):
    names = ("Ebb", "Flood", "Slack")
    links = paragraphs(*(f'<a href="#{name}">{name}</a>' for name in names))
    story = "".join(f'<h2 id="{name}">{name}</h2>{TEXT}' for name in names)
    assert not read([TEXT + links + story]).skipped


def test_the_guide_names_pages_but_does_not_take_the_story_with_them(read):
    guide = (
        '<reference type="copyright-page" href="1.xhtml"/><reference type="toc" href="2.xhtml"/>'
    )
    book = around(read, None, paragraphs("Harbour Press"), guide=guide)
    assert skipped(book) == [("copyright or imprint", "Harbour Press")]


@pytest.mark.parametrize(
    "listing",
    [
        paragraphs("Contents", "I. Ebb", "II. Flood", "III. Slack"),
        "<h2>Contents</h2><p>Ebb 1<br/>Flood 9<br/>Slack 20</p>",
        paragraphs(*(f'<a href="#{name}">{name}</a>' for name in ("Ebb", "Flood", "Slack"))),
    ],
)
def test_printed_contents_in_the_storys_own_file(read, listing):
    story = "".join(f'<p id="{name}"><b>{name}</b></p>{TEXT}' for name in ("Ebb", "Flood", "Slack"))
    book = read([listing + story])
    assert titles(book) == ["Ebb", "Flood", "Slack"]
    assert texts(book)[0] == "Ebb"
    assert [piece.reason for piece in book.skipped] == ["contents"]


@pytest.mark.parametrize(
    ("header", "footer"),
    [
        (
            paragraphs(
                "The Project Gutenberg eBook of The Tide",
                "Title: The Tide",
                "*** START OF THE PROJECT GUTENBERG EBOOK THE TIDE ***",
            ),
            paragraphs("*** END OF THE PROJECT GUTENBERG EBOOK THE TIDE ***") + LICENCE,
        ),
        (
            "<pre>Project Gutenberg's The Tide\n\nLanguage: English\n"
            "*** START OF THIS PROJECT GUTENBERG EBOOK TIDE ***\n\nProduced by Volunteers</pre>",
            "<pre>End of Project Gutenberg's The Tide\n\nThis file is named 1.txt</pre>" + LICENCE,
        ),
        (
            paragraphs(
                "**The Project Gutenberg Etext of Tide**", "*END*THE SMALL PRINT! Ver.04*END*"
            ),
            paragraphs("End of The Project Gutenberg Etext of Tide"),
        ),
    ],
)
def test_gutenbergs_header_and_licence(read, header, footer):
    story = "Gutenberg built a press."
    assert texts(read([header + paragraphs(story) + footer])) == [story]
    assert texts(read([header + paragraphs(story) + footer] * 2)) == [story, story]


def test_pieces_go_back_in_their_place_and_keep_their_numbers(read):
    pages = [paragraphs("First."), paragraphs("Aside."), paragraphs("Last."), paragraphs("Key.")]
    assert skipped(read(pages, non_linear={2, 4})) == [
        ("non-linear item", "Aside."),
        ("non-linear item", "Key."),
    ]
    book = read(pages, non_linear={2, 4}, include=[1])
    assert narration(book).split() == ["First.", "Aside.", "Last."]
    assert [piece.number for piece in book.skipped] == [2]


def test_a_page_put_back_is_a_chapter_under_its_own_title(read):
    book = around(read, "Copyright", paragraphs("Harbour Press"), include=[1])
    assert titles(book) == ["Copyright", "Ebb", "Flood"]


def test_an_unknown_number_is_wrong_usage(read):
    with pytest.raises(UsageError, match="no skipped piece 7"):
        read([TEXT], include=[7])


def test_a_book_that_is_all_non_linear_is_read(read):
    assert texts(read([paragraphs("Ebb.")], non_linear={1})) == ["Ebb."]
