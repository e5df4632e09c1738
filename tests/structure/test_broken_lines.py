import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from audiobook.book import BlockKind
from audiobook.reading import read_book
from tests.epubs import blocks, narration, prose, skipped, texts, write_epub

PARAGRAPHS = [
    "The carrier would not take the piano over the pass, whatever Mr. Harrow offered him. He had "
    "lost a mule there in March, and he said so twice. In the end they left it at the inn with "
    "Teresa, who could not play, and who kept her onions on the lid until the snow had gone.",
    "“Is it far?”",
    "“Two days, if the bridge is standing,” said the carrier. He spat, looked at the clouds over "
    "Monte Scuro, and began to tighten a strap that was tight already. Nobody spoke.",
    "They started before dawn. The road climbed through chestnut woods, then through pines, and "
    "then through nothing at all. By noon the town was a smudge behind them.",
]
CHINESE = (
    "那年冬天河面结了很厚的冰，船夫把小船拖到岸上，用草席盖好。孩子们每天从冰上走到对岸去上学，"
    "回来的时候天已经黑了。老师说春天到来以前谁也不许再走那条路，可是没有一个人听他的话，"
    "直到有一天早晨冰面上出现了一道很长的裂缝。"
)


def lines_of(width):
    return [line for paragraph in PARAGRAPHS for line in textwrap.wrap(paragraph, width)]


def as_paragraphs(lines, tag="p"):
    return "".join(f"<{tag}>{line} </{tag}>" for line in lines)


@pytest.mark.parametrize("width", [36, 48, 64, 80])
@pytest.mark.parametrize(
    "mark_up",
    [
        as_paragraphs,
        lambda lines: as_paragraphs((f"<span>{line}</span>" for line in lines), "div"),
        lambda lines: f"<p>{'<br/>'.join(lines)}</p>",
    ],
    ids=["paragraphs", "divisions", "line breaks"],
)
def test_lines_become_paragraphs(read, width, mark_up):
    book = read([f"<h2>The Pass</h2>{mark_up(lines_of(width))}"])
    assert " ".join(texts(book)) == " ".join(["The Pass", *PARAGRAPHS])
    assert all(text.endswith((".", "”")) and text[-3:] != "Mr." for text in texts(book)[1:])
    assert "“Is it far?”" in texts(book)


def test_chinese_lines_are_joined_without_spaces(read):
    book = read([as_paragraphs(textwrap.wrap(CHINESE, 20))], metadata="")
    assert texts(book) == [CHINESE]


@pytest.mark.parametrize("cut", ["would not", "whatever Mr.", "at the inn with", "lost a mule the"])
@pytest.mark.parametrize("turn", ['<p><span class="pagenum">41</span></p>', "\f"])
def test_a_sentence_goes_on_over_the_page(read, cut, turn):
    text = f"{PARAGRAPHS[3]} {PARAGRAPHS[0]}"
    head, tail = text.split(cut)
    hyphen = "" if tail.startswith(" ") else "-"
    pages = f"{prose()}<p>{head}{cut}{hyphen}</p>{turn}<p>{tail}</p>".split("\f")
    book = read(pages, [("The Pass", "1.xhtml")])
    assert texts(book)[-1] == text
    assert skipped(book) == ([] if turn == "\f" else [("page numbers", "41")])


def test_a_page_number_that_is_put_back_stays_where_it_stands(read):
    head, tail = PARAGRAPHS[0].split(" it at ")
    page = f'<p>{head} it</p><p><span class="pagenum">41</span></p><p>at {tail}</p>'
    assert texts(read([page], include=[1])) == [f"{head} it", "41", f"at {tail}"]


FREE_VERSE = [
    "all winter the pump stood in its coat of straw",
    "and we carried water from the brook,",
    "two pails each",
    "my sister singing to keep her teeth still",
    "the ice ticking against the tin",
    "as if it had somewhere to be.",
]
SONNET = [
    "Bajo la tarde lenta del camino",
    "vuelven los bueyes, mansos, a la fuente,",
    "y el agua, que los mira dulcemente,",
    "guarda en su fondo el oro del molino.",
    "Nadie pregunta, nadie, por el vino",
    "ni por la voz perdida de la gente",
    "que un día, sin mirar, cruzó la puente",
    "buscando, mar adentro, su destino.",
]
THINGS = [
    "a coil of rope, long enough to reach the foot of the second waterfall",
    "two lamps, filled and trimmed, with a spare wick wrapped in oiled silk",
    "bread, cheese and onions for four days, in a bag that closes tightly",
    "the letter for the abbot, which nobody but the abbot is allowed to open",
]
UNSTOPPED = [f"{paragraph[:-1]}" for paragraph in PARAGRAPHS[::3] * 3]


@pytest.mark.parametrize(
    ("lines", "tag"), [(FREE_VERSE, "p"), (SONNET, "p"), (THINGS, "li"), (UNSTOPPED, "p")]
)
def test_what_was_written_in_lines_keeps_them(read, lines, tag):
    assert texts(read([as_paragraphs(lines, tag)])) == lines


@pytest.mark.parametrize("lines", [FREE_VERSE, SONNET])
def test_a_stanza_stays_verse(read, lines):
    assert [block.kind for block in blocks(read(["<br/>".join(lines)]))] == [BlockKind.VERSE]


@pytest.mark.parametrize(
    ("broken", "elsewhere", "mended"),
    [
        ("chest-\nnut", "A chestnut, a chest and a nut.", "chestnut"),
        ("water-\nwheel", "The water-wheel.", "water-wheel"),
        ("goat-\ntrack", "A goat on the track.", "goat-track"),
        ("precip-\nitous", "", "precipitous"),
        ("comfort-\nable", "Able to comfort.", "comfortable"),
        ("well-\nworn", "", "well-worn"),
        ("anti-\nFrench", "", "anti-French"),
        ("brother-in-\nlaw", "", "brother-in-law"),
        ("MOUN-\nTAIN", "", "MOUNTAIN"),
        ("moun\xad\ntain", "", "mountain"),
        ("moun¬ tain", "", "mountain"),
        ("moun- tain", "The mountain.", "mountain"),
        ("<i>moun-</i>\n<i>tain</i>", "", "mountain"),
        ('moun-\n<span class="pagenum"> 9 </span>tain', "", "mountain"),
        ("dem-\nand", "A demand.", "demand"),
        ("two-\nand three-wheeled", "", "two- and three-wheeled"),
        ("wait- what", "", "wait- what"),
        ("s- sorry", "", "s- sorry"),
    ],
)
def test_the_books_own_words_settle_a_hyphen(read, broken, elsewhere, mended):
    book = read([f"<p>We saw the {broken} at last.</p><p>{elsewhere}</p>"])
    assert texts(book)[0] == f"We saw the {mended} at last."


def test_a_book_that_breaks_only_its_compounds_keeps_their_hyphens(read_file):
    text = "The mule-track was steep. " + "We took the mule-\ntrack to the snow-\nline, and so on. "
    book = read_file("a.txt", f"{textwrap.fill(PARAGRAPHS[0], 44)}\n\n{text}")
    assert "the mule-track to the snow-line," in narration(book)


def test_hyphens_that_a_converter_closed_up(read):
    extra = "The car-rier start-ed be-fore dawn on the mule-track, sing-ing con-tralto to no-body."
    assert texts(read([as_paragraphs([*PARAGRAPHS, "Standing, nothing moving.", extra])]))[-1] == (
        "The carrier started before dawn on the mule-track, singing contralto to nobody."
    )


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "<p>船 夫把<b>小</b> <b>船</b>拖到岸上， 用草席\xa0盖好。</p>",
            "船夫把小船拖到岸上，用草席盖好。",
        ),
        ("<p>先 生は 学校へ 行きま した。</p>", "先生は学校へ行きました。"),
        ("<h1>冬 天 的 河</h1>", "冬天的河"),
        ("<h1>第一章 冬天</h1>", None),
        ("<p>他用 Python 写了 3 行。</p>", None),
        ("<p>むかしむかし あるところに おじいさんが いました。</p>", None),
        ("<p>风停了 雪还在下 我们没有说话</p>", None),
    ],
)
def test_stray_spaces_in_chinese_and_japanese(read, body, expected):
    assert texts(read([body])) == [expected or body.partition(">")[2].partition("<")[0]]


@given(st.integers(30, 110), st.integers(0, 1000), st.sampled_from(["</p><p>", "<br/>", "\n"]))
def test_mending_changes_only_spaces_and_hyphens(tmp_path_factory, width, start, line_end):
    text = " ".join(PARAGRAPHS * 3)[start:-1]  # a full stop alone on a line is an ornament
    lines = [text[at : at + width] for at in range(0, len(text), width)]
    body = line_end.join(line + "-" * line[-1].isalpha() for line in lines)
    path = write_epub(tmp_path_factory.getbasetemp() / "cut.epub", [f"<p>{body}</p>"])
    said = narration(read_book(path))
    assert "".join(said.replace("-", "").split()) == "".join(text.split())
