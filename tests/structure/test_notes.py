import pytest

from audiobook.book import BlockKind, Notes
from tests.epubs import blocks, skipped, texts

# A marker and its note, as each kind of producer writes them.
FORMS = {
    "epub 3": (
        '<a epub:type="noteref" href="{notes}#n">1</a>',
        '<aside epub:type="footnote" id="n"><p>A note.</p></aside>',
    ),
    "list of endnotes": (
        '<a role="doc-noteref" href="{notes}#n">1</a>',
        '<section role="doc-endnotes"><h2>Notes</h2><ol><li id="n">'
        '<p>A note. <a href="1.xhtml">↩</a></p></li></ol></section>',
    ),
    "gutenberg": (
        '<a href="{notes}#n" class="fnanchor">[1]</a>',
        '<h3>FOOTNOTES:</h3><div class="footnote"><p><a id="n"/>'
        '<a href="1.xhtml"><span class="label">[1]</span></a> A note.</p></div>',
    ),
    "indesign": (
        '<span><a class="_idFootnoteLink" href="{notes}#n">1</a></span>',
        '<div id="n" class="_idFootnote"><p><a class="_idFootnoteAnchor" href="1.xhtml">1</a>'
        " A note.</p></div>",
    ),
    "google docs": (
        '<sup><a href="{notes}#n" id="r">[1]</a></sup>',
        '<hr/><p><a href="1.xhtml#r" id="n">[1]</a> A note.</p>',
    ),
    "bare links": (
        '<sup>[<a href="{notes}#n">1</a>]</sup>',
        '<h2>Notes</h2><p id="n"><a href="1.xhtml">1.</a> A note.</p>',
    ),
    "asterisk": ('<a href="{notes}#n">*</a>', '<p id="n"><a href="1.xhtml">*</a> A note.</p>'),
    "typed": ("[1]", "<p>[1] A note.</p>"),
}
EXPECTED = {
    Notes.SKIP: ["Ebb.", "Flood."],
    Notes.INLINE: ["Ebb.", "A note.", "Flood."],
    Notes.CHAPTER_END: ["Ebb.", "Flood.", "A note."],
}


@pytest.mark.parametrize("notes", Notes)
@pytest.mark.parametrize("own_file", [False, True])
@pytest.mark.parametrize("form", FORMS)
def test_notes_are_read_where_asked(read, form, own_file, notes):
    marker, note = FORMS[form]
    story = f"<p>Ebb.{marker.format(notes='2.xhtml' if own_file else '')}</p><p>Flood.</p>"
    book = read([story, note] if own_file else [story + note], notes=notes, non_linear={2})
    assert [text for text in texts(book) if text] == EXPECTED[notes]
    assert all(
        (block.kind is BlockKind.NOTE) == (block.text == "A note.") for block in blocks(book)
    )
    assert ("A note." in str(skipped(book))) == (notes is Notes.SKIP)


def test_endnotes_move_to_the_chapter_that_first_cites_them(read):
    pages = [
        '<p>Ebb.<a href="3.xhtml#a">1</a></p>',
        '<p>Flood.<a href="3.xhtml#b">2</a> Again.<a href="3.xhtml#a">1</a></p>',
        '<h1>Notes</h1><p id="a"><b>1</b> First.</p><p>More.</p><p id="b">[2] Second.</p>',
    ]
    contents = [("Low", "1.xhtml"), ("High", "2.xhtml"), ("Notes", "3.xhtml")]
    ebb, flood = read(pages, contents, notes=Notes.CHAPTER_END).chapters
    assert ebb.text.split() == ["Ebb.", "1", "First.", "More."]
    assert flood.text.split() == ["Flood.", "Again.", "Second."]


def test_text_between_notes_at_the_foot_of_paragraphs_is_story(read):
    body = "<p>Ebb.[1]</p><p>[1] First.</p><p>Slack.</p><p>Flood.[2]</p><p>[2] Second.</p>"
    assert texts(read([body])) == ["Ebb.", "Slack.", "Flood."]


def test_a_note_that_nothing_cites_is_read_where_it_stands(read):
    body = '<p>Ebb.</p><aside epub:type="footnote">A note.</aside><p>Flood.</p>'
    assert texts(read([body], notes=Notes.CHAPTER_END)) == ["Ebb.", "A note.", "Flood."]


def test_a_marker_alone_in_its_paragraph(read):
    body = (
        '<p>Ebb.</p><p><a href="#n">[1]</a></p><aside id="n" epub:type="footnote">A note.</aside>'
    )
    assert texts(read([body])) == ["Ebb."]
    assert texts(read([body], notes=Notes.INLINE)) == ["Ebb.", "A note."]


def test_a_note_within_the_line(read):
    body = '<p>Ebb.<span data-type="footnote"> A short note.</span> Flood.</p>'
    assert texts(read([body])) == ["Ebb. Flood."]
    assert texts(read([body], notes=Notes.INLINE)) == ["Ebb. A short note. Flood."]


def test_cross_references_are_no_notes(read):
    body = """<p>See rule <a href="#r">3</a> and list[1].</p><p id="r">3 Keep left.</p>
        <aside epub:type="note">Mind the step.</aside>"""
    assert texts(read([body])) == ["See rule 3 and list[1].", "3 Keep left.", "Mind the step."]
