"""What is highlighted, and when."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from audiobook.book import Notes
from audiobook.errors import BookError
from audiobook.output.readalong import SpokenSentence, write_read_along
from audiobook.reading import read_book
from tests.epubs import page, prose, write_epub
from tests.output.readalong.narrating import TONE_SECONDS, body_text, highlights, member, narrate
from tests.readers.test_nothing_is_lost import WORD, books, write


def shown(path):
    return [highlight.text for highlight in highlights(path)]


def body_of(path):
    """The first page's body, with our spans written as brackets."""
    body = re.search("<body>(.*)</body>", member(path, "OPS/1.xhtml").decode(), re.DOTALL)[1]
    return re.sub(r'<span class="read-along" id="\w+">(.*?)</span>', r"[\1]", body)


@pytest.mark.parametrize(
    ("body", "marked"),
    [
        ("<p>10<sup>3</sup></p>", "<p>[10<sup>3</sup>]</p>"),
        ("<p>It is <i>not</i> so. Go.</p>", "<p>[It is <i>not</i> so.] [Go.]</p>"),
        (
            '<p>Say <i id="x">no. Never <b>ever. Not</b></i> now.</p>',
            '<p>[Say <i id="x">no.</i>]<i> [Never <b>ever.</b>]<b> </b></i>'
            "[<i><b>Not</b></i> now.]</p>",
        ),
        (
            '<p>See <a href="#x">this. Then</a> go.</p>',
            '<p>[See ]<a href="#x">[this.] [Then]</a>[ go.]</p>',
        ),
        (
            '<p>One <a epub:type="pagebreak">7</a>more. Two.</p>',
            '<p>[One <a epub:type="pagebreak">7</a>more.] [Two.]</p>',
        ),
        (
            "<p><ruby>山<rt>やま</rt></ruby>だ。<ruby>川<rt>かわ</rt></ruby></p>",
            '<p>[<ruby>山<rt>やま</rt></ruby>だ。]<ruby id="ra2">川<rt>かわ</rt></ruby></p>',
        ),
        (
            '<p><img alt="T" src="t.png"/>he end. Yes.</p>',
            '<p><img alt="T" src="t.png"/>[he end.] [Yes.]</p>',
        ),
    ],
)
def test_a_sentence_gets_one_element_where_the_markup_allows(epub, tone, result, body, marked):
    narrate(epub([body]), tone, result)
    assert body_of(result) == marked


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("i { color: red; margin: 0 }", ["A b.", "C d e f."]),
        ("div > b, .poem p > b { color: red }", ["A b.", "C d e f."]),
        ("p > b { color: red }", ["A b.", "C d", "e", "f."]),
        ("@media screen { b:last-child { color: red } }", ["A b.", "C d", "e", "f."]),
        ("i { border: 1px solid }", ["A", "b.", "C", "d e f."]),
        ("i::before { content: '«' }", ["A", "b.", "C", "d e f."]),
    ],
)
def test_nothing_is_moved_or_cut_where_it_would_show(epub, tone, result, style, expected):
    source = epub([page("<p>A <i>b. C</i> d <b>e</b> f.</p>", f"<style>{style}</style>")])
    narrate(source, tone, result)
    assert shown(result) == expected


def test_a_sentence_in_pieces_shares_its_time(epub, tone, result):
    lines = "<div>aaaaa</div><div>bb bb. Cccc</div><div>ddddd.</div>"
    narrate(epub([f'<div class="stanza">{lines}</div>']), tone, result)
    times = [(highlight.text, highlight.start) for highlight in highlights(result)]
    assert times == [
        ("aaaaa", 0),
        ("bb bb.", 2.5),
        ("Cccc", 5),
        ("ddddd.", pytest.approx(7, abs=0.1)),
    ]


def test_the_pauses_are_played_too(epub, tone, result):
    source = epub(["<p>One. Two.</p>"])
    sentences = [SpokenSentence(1, 0, 0, 5, 0.25, 1), SpokenSentence(1, 0, 4, 9, 1.5, 3)]
    write_read_along(source, read_book(source), sentences, {1: tone}, result)
    assert [(h.text, h.start, h.end) for h in highlights(result)] == [
        ("One.", 0.25, 1.5),
        ("Two.", 1.5, pytest.approx(TONE_SECONDS, abs=0.2)),
    ]


@pytest.mark.parametrize(
    ("chosen", "expected"),
    [(None, [(1, 1), (1, 2), (2, 2), (3, 3)]), ({2}, [(1, 2), (2, 2)]), ({3}, [(3, 3)])],
)
def test_chapters_share_pages_and_span_them(epub, tone, result, chosen, expected):
    pages = [
        f'<h1>Ebb</h1>{prose()}<h1 id="b">Flow</h1>{prose()}',
        prose(),
        f"<h1>Calm</h1>{prose()}",
    ]
    source = epub(pages, [("Ebb", "1.xhtml"), ("Flow", "1.xhtml#b"), ("Calm", "3.xhtml")])
    assert narrate(source, tone, result, chosen) == shown(result)
    heard = dict.fromkeys((highlight.page, highlight.audio) for highlight in highlights(result))
    assert list(heard) == [(f"OPS/{p}.xhtml", f"chapter-00{c}.m4a") for p, c in expected]


def test_a_note_is_played_with_the_page_that_prints_it(epub, tone, result):
    text = (
        '<p>One.<a epub:type="noteref" href="#a">1</a></p>'
        '<p>Two.<a epub:type="noteref" href="2.xhtml#b">2</a></p><p>Three.</p>'
        '<aside epub:type="footnote" id="a">Foot.</aside>'
    )
    source = epub([text, '<aside epub:type="endnote" id="b">End.</aside>'])
    narrate(source, tone, result, notes=Notes.INLINE)
    times = [(highlight.text, highlight.start) for highlight in highlights(result)]
    assert times == [("One.", 0), ("Foot.", 2), ("Two.", 4), ("Three.", 8), ("End.", 6)]


def test_a_book_that_changed_since_it_was_read_is_refused(epub, tone, result):
    book = read_book(epub(["<p>The tide turned.</p>"]))
    sentences = [SpokenSentence(1, 0, 0, 16, 0, 1)]
    with pytest.raises(BookError, match="changed while it was narrated"):
        write_read_along(epub(["<p>The boat sailed away.</p>"]), book, sentences, {1: tone}, result)


@given(books(), st.sampled_from(Notes), st.booleans())
def test_the_text_is_the_sources_and_every_spoken_word_is_shown(
    tmp_path_factory, tone, book, notes, is_ill_formed
):
    folder = tmp_path_factory.mktemp("generated")
    source, result = folder / "book.epub", folder / "read-along.epub"
    pages = [body + "<br>" * is_ill_formed for body in book[0]]
    write(source, (pages, *book[1:]))
    sentences = narrate(source, tone, result, notes=notes)
    for name in (f"OPS/{number}.xhtml" for number in range(1, len(pages) + 1)):
        assert body_text(member(result, name)) == body_text(member(source, name))
    assert set(WORD.findall(" ".join(sentences))) <= set(WORD.findall(" ".join(shown(result))))


words = st.sampled_from(["ebb", " flow", ". ", "! Tide", "\n ", "\xa0é", " &amp; ", "😀"])
inline = st.recursive(
    words,
    lambda inner: st.builds(
        "<{0}>{1}</{0}>".format,
        st.sampled_from(["i", "b", "span"]),
        st.lists(inner, max_size=4).map("".join),
    ),
)


@given(st.lists(inline, max_size=8).map("".join))
def test_each_sentence_is_one_highlight_however_its_emphasis_is_nested(
    tmp_path_factory, tone, text
):
    folder = tmp_path_factory.mktemp("generated")
    source, result = write_epub(folder / "book.epub", [f"<p>So {text}</p>"]), folder / "result.epub"
    assert narrate(source, tone, result) == shown(result)


def test_words_that_we_add_highlight_what_they_stand_for(epub, tone, result):
    body = (
        '<p>Take <math xmlns="http://www.w3.org/1998/Math/MathML"><msup><mi>a</mi><mn>2</mn></msup>'
        r'</math> now. Add <span class="math">\(\pi\)</span>. Boil H<sub>2</sub></p>'
        '<pre class="python">go()</pre><p>See <img class="math" alt="x^2" src="x.png"/>. Go.</p>'
        "<table><tr><th>No. of oars</th><th>Boat</th></tr><tr><td>2</td><td>Skiff</td></tr></table>"
    )
    assert narrate(epub([body]), tone, result)[:2] == ["Take a squared now.", "Add pi."]
    assert shown(result) == [
        *("Take a2 now.", r"Add \(\pi\).", "Boil H2", "See .", "Go."),
        *("2", "2Skiff"),
    ]
