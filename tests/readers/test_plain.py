import textwrap

import pytest

from audiobook.book import Metadata, Notes
from audiobook.reading import read_book
from tests.epubs import narration, texts, titles

PARAGRAPH = (
    "The boats came home when the tide had turned, and the people of the town came down to the "
    "café on the quay to meet them. “Nobody is missing,” said the keeper, who had counted every "
    "sail twice over from the top of her tower before she dared to go to bed."
)
CHAPTERS = ["Chapter 1", *[PARAGRAPH] * 4, "Chapter 2", *[PARAGRAPH] * 4]


@pytest.mark.parametrize(
    "text",
    [
        "\n\n".join(CHAPTERS),
        "\n".join(CHAPTERS),
        "\n\n".join(textwrap.fill(part, 72) for part in CHAPTERS),
        "\n\n".join(textwrap.fill(part, 50) for part in CHAPTERS).replace("\n", " \r\n"),
        "\r".join(textwrap.fill(part, 66, initial_indent="   ") for part in CHAPTERS),
    ],
    ids=["spaced", "a line each", "wrapped", "windows", "indented"],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_as_people_save_it(read_file, text, encoding):
    book = read_file("tide.TXT", text, encoding)
    assert texts(book) == CHAPTERS
    assert titles(book) == ["Chapter 1", "Chapter 2"]


def test_verse_keeps_its_lines_and_markup_stays_text(read_file):
    verse = "Low sun, long sea,\nand <b>one</b> sail & me"
    text = f"{textwrap.fill(PARAGRAPH, 72)}\n\n{textwrap.indent(verse, '  ')}"
    assert texts(read_file("tide.txt", text)) == [PARAGRAPH, verse]


def test_a_terminals_colours_are_no_text(read_file):
    assert texts(read_file("log.txt", "The \x1b[1;32mtide\x1b[0m turned.")) == ["The tide turned."]


def test_a_gutenberg_text(read_file):
    story = "\n\n".join([textwrap.fill(PARAGRAPH, 70)] * 4)
    parts = [
        "The Project Gutenberg eBook of The Tide",
        "Title: The Tide\n\nAuthor: A. Writer\n\nLanguage: English",
        "*** START OF THE PROJECT GUTENBERG EBOOK THE TIDE ***",
        "Contents\n\n CHAPTER I.   Ebb\n CHAPTER II.  Flood",
        f"CHAPTER I.\nEbb\n\n{story}\n\nCHAPTER II.\nFlood\n\n{story}",
        "*** END OF THE PROJECT GUTENBERG EBOOK THE TIDE ***",
    ]
    book = read_file("1.txt", "\n\n".join(parts))
    assert book.metadata == Metadata("The Tide", ("A. Writer",), "en")
    assert titles(book) == ["CHAPTER I: Ebb", "CHAPTER II: Flood"]
    assert texts(book)[:3] == ["CHAPTER I.", "Ebb", PARAGRAPH]


def test_markdown(read_file):
    text = """\
        # The Tide

        ## Ebb

        The *boats* left[^a] for
        [the bank](https://example.org). ![A boat](boat.png)

        ### Later

        Signed <A. Writer>

        ## Flood

        They came home.

        [^a]: Early.
    """
    book = read_file("notes.md", textwrap.dedent(text), notes=Notes.INLINE)
    assert book.metadata.title == "The Tide"
    assert titles(book) == ["Ebb", "Flood"]
    assert texts(book)[2:6] == [
        "The boats left for the bank.",
        "Early.",
        "Later",
        "Signed <A. Writer>",
    ]


@pytest.mark.parametrize("line_end", ["\n", " \r\n"])
def test_markdown_front_matter(read_file, line_end):
    lines = ["---", 'title: "Marée"', "author: A. Writer", "lang: fr", "---", "", "La mer.\0"]
    book = read_file("a.md", line_end.join(lines))
    assert book.metadata == Metadata("Marée", ("A. Writer",), "fr")
    assert texts(book) == ["La mer."]


@pytest.mark.parametrize(("header", "expected"), [("", "pt"), ("Language: es\n\n", "es")])
def test_a_given_language_stands_in_only_where_the_book_names_none(tmp_path, header, expected):
    path = tmp_path / "a.txt"
    path.write_text(f"{header}The boats came home when the tide had turned, and nobody slept.")
    assert read_book(path, language="pt").metadata.language == expected


@pytest.mark.parametrize(
    "opening",
    [
        "PERSONNEL\n\nName: Ada Voss\nTitle: Harbour Master\nLanguage: fr",
        "Rank: Captain\nTitle: Harbour Master",
        "The Card\n\nTitle: Harbour Master\n\nLanguage: fr",
        "She turned the book over.\n\nTitle: Harbour Master\nAuthor: Ada Voss",
        "Chapter 1\n\nTitle: Harbour Master\nAuthor: Ada Voss",
    ],
)
def test_fields_in_the_story_do_not_name_the_book(read_file, opening):
    book = read_file("tide.txt", f"{opening}\n\n{PARAGRAPH}")
    assert book.metadata == Metadata("tide", (), "en")
    assert "Title: Harbour Master" in narration(book)


@pytest.mark.parametrize(
    ("opening", "title", "authors"),
    [
        ("Title: Ebb", "Ebb", ()),
        ("Title: Ebb\nFandom: Boats\nAuthor: A. Writer", "Ebb", ("A. Writer",)),
        ("Where Is the Tide?\n\nAuthor: A. Writer", "tide", ("A. Writer",)),
        ("Title: Ebb\n\nShe read on.\n\nAuthor: unknown", "Ebb", ()),
    ],
)
def test_fields_before_the_story_name_the_book(read_file, opening, title, authors):
    book = read_file("tide.txt", f"{opening}\n\n{PARAGRAPH}")
    assert book.metadata == Metadata(title, authors, "en")


@pytest.mark.parametrize(("name", "a", "b"), [("a.txt", "[1]", "[2]"), ("a.md", "[^a]", "[^b]")])
def test_the_story_between_numbered_lines_is_no_note(read_file, name, a, b):
    colon = ":" * name.endswith(".md")
    lines = [f"Two rules{a} hung there{b}.", f"{a}{colon} No dogs.", "Ann laughed."]
    book = read_file(name, "\n\n".join([*lines, f"{b}{colon} No singing."]))
    assert texts(book) == ["Two rules hung there.", "Ann laughed."]


@pytest.mark.parametrize(
    "notes",
    [
        "NOTES\n\n[1] First.\n\n[2] Second.\n\nMore.\n\n[3] Third.",
        "[Footnote 1: First.]\n\n[Footnote 2: Second.\n\nMore.]\n\n[Footnote 3: Third.]",
    ],
)
def test_a_typed_note_may_have_several_paragraphs(read_file, notes):
    assert texts(read_file("a.txt", f"Ebb,[1] slack,[2] flood.[3]\n\n{notes}")) == [
        "Ebb, slack, flood."
    ]
