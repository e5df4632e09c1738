import base64

import pytest

from audiobook.book import Notes
from tests.documents import fb2, picture, prose, said, skipped, titles, zipped


def section(title, content):
    return f"<section><title>{title}</title>{content}</section>"


def test_sections_are_chapters_within_their_parts(read_bytes):
    chapters = [section(f"<p>Chapter {n}</p><p>Tide</p>", f"<p>{prose(n)}</p>") for n in (1, 2)]
    body = section("<p>Part One</p>", "".join(chapters)) + section("<p>After</p>", "<p>Calm.</p>")
    assert titles(read_bytes("a.fb2", fb2(body))) == [
        "Part One: Chapter 1: Tide",
        "Part One: Chapter 2: Tide",
        "After",
    ]


@pytest.mark.parametrize("name", ["a.fb2", "a.fb2.zip", "a.fbz"])
def test_metadata_and_cover_in_an_old_encoding(read_bytes, name):
    data = fb2(
        "<section><p>Маяк горел всю ночь.</p></section>",
        "<author><first-name>Ада</first-name><last-name>Крапивина</last-name></author>"
        "<book-title>Маяк</book-title><annotation><p>О море.</p></annotation><lang>ru</lang>"
        '<coverpage><image l:href="#c.jpg"/></coverpage><sequence name="Берег" number="2"/>',
        f'<binary id="c.jpg" content-type="image/jpeg">{base64.encodebytes(picture()).decode()}'
        "</binary>",
        "windows-1251",
    )
    book = read_bytes(name, data if name == "a.fb2" else zipped({"book.fb2": data}))
    metadata = book.metadata
    assert (metadata.title, metadata.authors) == ("Маяк", ("Ада Крапивина",))
    assert (metadata.series, metadata.series_index, metadata.language) == ("Берег", "2", "ru")
    assert (metadata.description, metadata.cover.image) == ("О море.", picture())
    assert said(book) == ["Маяк горел всю ночь."]


def test_notes_come_from_their_own_body(read_bytes):
    data = fb2(
        '<section><p>It burned.<a l:href="#n1" type="note">[1]</a></p><p>She slept.</p></section>',
        rest='<body name="notes"><title><p>Notes</p></title><section id="n1">'
        "<title><p>1</p></title><p>Whale oil.</p><p>It smoked.</p></section></body>",
    )
    book = read_bytes("a.fb2", data)
    assert said(book) == ["It burned.", "She slept."]
    assert "Whale oil. It smoked." in skipped(book)["notes"]
    inline = read_bytes("a.fb2", data, notes=Notes.INLINE)
    assert said(inline) == ["It burned.", "Whale oil.", "It smoked.", "She slept."]


def test_verse_keeps_its_lines_and_bad_markup_loses_nothing(read_bytes):
    body = (
        "<section><poem><stanza><v>The sea is wide</v><v>The night is long</v></stanza></poem>"
        "<p>Salt & tar, 2 < 3, <emphasis>and so</p><p>on to <the end>.</p></section>"
    )
    assert said(read_bytes("a.fb2", fb2(body))) == [
        "The sea is wide\nThe night is long",
        "Salt & tar, 2 < 3, and so",
        "on to <the end>.",
    ]


def test_a_bold_line_that_opens_an_untitled_section_is_its_title(read_bytes):
    long = "In which the keeper goes down to the shore at night, and finds what no one had lost."
    names = ["The lamp.", long, "Home."]
    body = "".join(
        f"<section><empty-line/><p><strong>{name}</strong></p><p>{prose('sea')}</p>"
        f"<p><strong>NO LANDING</strong></p><p>{prose('sand')}</p></section>"
        for name in names
    )
    assert titles(read_bytes("a.fb2", fb2(body))) == names
