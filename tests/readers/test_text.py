import pytest

from audiobook.book import BlockKind, Span
from tests.epubs import blocks, page, skipped, texts

WRAPPED = (
    "The boats came home when the tide had turned, and the people of\n"
    "the town came down to meet them."
)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Bare <div>in a div <p>inner</p> after</div>", ["Bare", "in a div", "inner", "after"]),
        ("<p>un<i>believ</i><span>able</span>\n  news</p>", ["unbelievable news"]),
        ('<p><span class="dropcap">T</span>he tide</p>', ["The tide"]),
        ('<p><span style="float:left;display:block">T</span>\n<b>he</b> tide</p>', ["The tide"]),
        ('<div class="drop-cap">T</div>\n<p>he tide</p>', ["The tide"]),
        ('<p><span class="dropcap">I</span> went</p>', ["I went"]),
        ('<p><img src="t.png" alt="T"/>he tide <img src="b.png" alt="Boat"/></p>', ["The tide"]),
        ("<table><tr><td>Ann</td><td>Who is it?</td></tr></table>", ["Ann", "Who is it?"]),
        ("<ul><li>salt<ul><li>fine</li></ul></li><li>tar</li></ul>", ["salt", "fine", "tar"]),
        ("<p>One line,<br/>\n and another</p>", ["One line,\nand another"]),
        ("<div>First.<br/><br/>Second.</div>", ["First.", "Second."]),
        (
            '<div class="stanza"><div>Low sun,</div><div>long sea</div></div>',
            ["Low sun,\nlong sea"],
        ),
        ("<pre>Low sun\nlong sea[1]\n\nEbb</pre>", ["Low sun\nlong sea[1]", "Ebb"]),
        (f"<pre>{WRAPPED}</pre>", [WRAPPED.replace("\n", " ")]),
        ("<h2>Chapter 1<br/>The Long<br/>Night</h2>", ["Chapter 1", "The Long Night"]),
        ("<p>潮が\n満ちて、\n舟が帰る。</p>", ["潮が満ちて、舟が帰る。"]),
        ("<p>Caf&eacute;&nbsp;au &amp;lt; lait</p>", ["Café au &lt; lait"]),
        ("<p>a<script>var x</script><!-- not text -->b <![CDATA[c]]></p>", ["ab c"]),
        ("<p>10<sup>3</sup> in m<sup>2</sup> on the 4<sup>th</sup></p>", ["10³ in m² on the 4th"]),
        (
            '<p>Sea<span epub:type="pagebreak">gulls cried all night</span></p>',
            ["Seagulls cried all night"],
        ),
        ('<h2 class="pagebreak">1</h2><p>Tide</p>', ["1", "Tide"]),
    ],
)
def test_visible_text_is_read_once_and_in_order(read, body, expected):
    assert texts(read([body])) == expected


@pytest.mark.parametrize(
    ("body", "reason", "left_out"),
    [
        ('<p>The <span epub:type="pagebreak">12</span> tide</p>', "page numbers", "12"),
        ('<p>The ti<span role="doc-pagebreak">xiv</span>de</p>', "page numbers", "xiv"),
        ('<p>The<span class="pagenum"> [Pg 12] </span>tide</p>', "page numbers", "[Pg 12]"),
        ("<p>The [Pg 12] tide</p>", "page numbers", "[Pg 12]"),
        ('<div class="page-number">7</div><p>The tide</p>', "page numbers", "7"),
        ('<p>The tide<span class="linenum">10</span></p>', "line numbers", "10"),
        (
            "<p>The <ruby>tide<rp>(</rp><rt>shio</rt><rp>)</rp></ruby></p>",
            "ruby readings",
            "(shio)",
        ),
        ("<p>The tide<sup>3</sup></p>", "note markers", "3"),
        ('<p hidden="">Draft</p><p>The tide</p>', "hidden text", "Draft"),
        ('<p>The <b style="display: none">old </b>tide</p>', "hidden text", "old"),
        ("<p>[Illustration]</p><p>The tide</p>", "picture placeholders", "[Illustration]"),
    ],
)
def test_what_interrupts_the_text_is_listed_and_can_be_put_back(read, body, reason, left_out):
    book = read([body])
    assert texts(book) == ["The tide"]
    assert skipped(book) == [(reason, left_out)]
    restored = read([body], include=[1])
    assert left_out in " ".join(texts(restored))
    assert not restored.skipped


def test_blocks_have_kinds(read):
    body = "<h1>Tide</h1><hr/><p>Ebb.</p><p>* * *</p><hr/><p>Low,<br/>high</p><p>“…”</p><hr/>"
    assert [(block.kind, block.text) for block in blocks(read([body]))] == [
        (BlockKind.HEADING, "Tide"),
        (BlockKind.PARAGRAPH, "Ebb."),
        (BlockKind.SCENE_BREAK, ""),
        (BlockKind.VERSE, "Low,\nhigh"),
        (BlockKind.PARAGRAPH, "“…”"),
    ]


def test_style_sheets_hide_text_only_where_an_ordinary_reader_would(read):
    sheet = """.gone, .closed {display: none} .open .closed {display: block}
        @media amzn-mobi {.modern {display: none}} @media screen {p.paper {display: none}}"""
    body = "".join(
        f'<p class="{name}">{name}</p>' for name in ("gone", "closed", "modern", "paper")
    )
    document = page(body, head='<link rel="stylesheet" href="a.css"/>')
    assert texts(read([document], files={"OPS/a.css": sheet})) == ["closed", "modern"]


@pytest.mark.parametrize(
    "document",
    [
        page("<p>Café “noir”</p>").encode("utf-16"),
        page("<p>Café “noir”</p>").encode("utf-8-sig"),
        ('<?xml version="1.0" encoding="windows-1252"?>' + page("<p>Café “noir”</p>")).encode(
            "cp1252"
        ),
        ('\n<?xml version="1.0" encoding="ISO-8859-1"?>' + page("<p>Café “noir”</p>")).encode(),
        b"<html><title/><script src='a'/><BODY><P><a id='x'/>Caf&eacute; &#8220;noir&rdquo;",
        "<html><body><p>Café </body></html>“noir”",
        '<!DOCTYPE html [<!ENTITY c "Café">]><html><body><p>&c; “noir”</p></body></html>',
        "<html><body>" + "<font>" * 500 + "Café \x0c“noir”",
    ],
)
def test_documents_as_people_save_them(read, document):
    assert texts(read([document])) == ["Café “noir”"]


def test_foreign_words_carry_their_language(read):
    body = """<p lang="en-GB">She said <i xml:lang="fr">bon <b>voyage</b>,
        <a href="1.xhtml">ami</a></i> and left the harbour.</p>"""
    (block,) = blocks(read([body]))
    assert block.spans == (Span(9, 24, "fr"),)
    assert block.text[9:24] == "bon voyage, ami"


def test_a_language_stamped_on_the_whole_book_marks_nothing_as_foreign(read):
    book = read(['<p lang="de">The boats came home.</p>'])
    assert blocks(book)[0].spans == ()


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>Ebb.</p><!-- mend this", ["Ebb.", "mend this"]),
        ("<!-- a -><p>Ebb.</p><!-- unseen -->", ["a ->", "Ebb."]),
        ("<p><![CDATA[Ebb.</p>", ["Ebb."]),
        ("<p><![CDATA[a <b> c]]><br></p>", ["a <b> c"]),
        ("<p>Ebb <?what now</p>", ["Ebb <?what now"]),
        ("<p>Ebb <!Help> and </ slack></p>", ["Ebb <!Help> and </ slack>"]),
        ("<p><![if !lists]>Ebb.<![endif]><o:p></p>", ["Ebb."]),
        ('<p class="first>Ebb.</p><p class="second">Slack.</p>', ["Ebb.", "Slack."]),
        ("<p><I am here> it said. <Leave>.</p>", ["<I am here> it said. <Leave>."]),
        ("<p>If x<y, then go.</p>", ["If x<y, then go."]),
        ("<p>Use <style>.</p><p>Then </style>.</p>", ["Use <style>.", "Then ."]),
        ("<p>Use <script>.</p><script>a<b</script>", ["Use <script>."]),
        ('<script src="a.js"><p>Ebb.</p>', ["Ebb."]),
        *(
            (f"<p>The <{tag}> tag.</p>", [f"The <{tag}> tag."])
            for tag in ("title", "textarea", "xmp", "plaintext", "iframe", "template", "noframes")
        ),
    ],
)
def test_ill_formed_markup_swallows_no_text(read, body, expected):
    assert texts(read([f"{body}<p>Flood.</p>"])) == [*expected, "Flood."]


@pytest.mark.parametrize(
    "head", ["<title>Unseen</head>", "<style>p {color: red}</head>", "<title>Unseen</title>"]
)
def test_what_is_left_open_in_the_head_ends_with_it(read, head):
    assert texts(read([f"<html><head>{head}<body><p>Ebb.</p></body></html>"])) == ["Ebb."]


@pytest.mark.parametrize(
    ("ruby", "spoken", "listed"),
    [
        ('<img src="a.png"/><rt>しお</rt>', "しお", []),
        ("<rb/><rp>（</rp><rt>しお</rt><rp>）</rp>", "しお", ["（ ）"]),
        ("〓<rt>しお</rt>", "しお", ["〓"]),
        ("\ue000<rt>しお</rt>", "しお", ["\ue000"]),
        ('満<img src="a.png"/><rt>まんちょう</rt>', "まんちょう", ["満"]),
        ('満<rt>まん</rt><img src="a.png"/><rt>ちょう</rt>時', "満ちょう時", ["まん"]),
        ("<rb>満</rb><rb>潮</rb><rt>まん</rt><rt>ちょう</rt>", "満潮", ["まんちょう"]),
    ],
)
def test_a_ruby_reading_is_spoken_where_its_base_cannot_be(read, ruby, spoken, listed):
    book = read([f"<p>朝の<ruby>{ruby}</ruby>だ。</p>"])
    assert texts(book) == [f"朝の{spoken}だ。"]
    assert [piece.text for piece in book.skipped] == listed
