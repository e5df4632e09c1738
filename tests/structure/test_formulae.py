"""MathML, TeX, superscripts and subscripts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from audiobook.reading import read_book
from tests.epubs import METADATA, blocks, narration, texts, write_epub

NAMESPACE = "http://www.w3.org/1998/Math/MathML"
HALF = "<mfrac><mn>1</mn><mn>2</mn></mfrac>"


def math(content, attributes=""):
    return f'<math xmlns="{NAMESPACE}" {attributes}>{content}</math>'


def tex(source):
    return rf'<span class="math notranslate">\({source}\)</span>'


@pytest.mark.parametrize(
    ("markup", "said"),
    [
        (math(HALF), "1 over 2"),
        (math(f"<mn>2</mn>{HALF}"), "2 and 1 over 2"),
        (
            f'<m:math xmlns:m="{NAMESPACE}">\n <m:msqrt>\n <m:mi>y</m:mi></m:msqrt></m:math>',
            "square root of y",
        ),
        (math("<msub><mi>𝑣</mi><mn>0</mn></msub>", 'alttext="math"'), "v sub 0"),
        (
            math(f'<semantics>{HALF}<annotation encoding="TeX">\\frac12</annotation></semantics>'),
            "1 over 2",
        ),
        (math("<apply><plus/><ci>x</ci><cn>1</cn></apply>", 'alttext="x plus one"'), "x plus one"),
        (math("<apply><plus/><ci>x</ci><cn>1</cn></apply>", 'alttext="x+1"'), "x plus 1"),
        (math("<apply><ci>x</ci><cn>1</cn></apply>"), "x 1"),
        (math("", r'alttext="\alpha^3"'), "alpha cubed"),
        (math("<mrow>" * 200 + "<mi>x</mi>" + "</mrow>" * 200), "x"),
        (math(HALF) + '<span class="katex-html" aria-hidden="true">21</span>', "1 over 2"),
        (
            f"<epub:switch><epub:case>{math(HALF)}</epub:case>"
            '<epub:default><img src="a.png" alt="half"/></epub:default></epub:switch>',
            "1 over 2",
        ),
        (tex(r"f(x, y) \le 3"), "f of x, y is less than or equal to 3"),
        (tex(r"(p+q)^2"), "the quantity p plus q, squared"),
        (tex(r"\frac{n(n+1)}{2}"), "n times the quantity n plus 1, over 2"),
        (tex(r"\speed + 1"), "speed plus 1"),
        ('<span class="math display">$$v_{max}$$</span>', "v sub max"),
        (r'<img class="math" src="a.png" alt="\sqrt{2}"/>', "square root of 2"),
        (r'<img src="a.svg" alt="{\displaystyle E=mc^{2}}"/>', "E equals m c squared"),
        ("x<sup>2</sup> + y<sup><i>n</i> + 1</sup>", "x² + yⁿ⁺¹"),
        ("CO<sub>2</sub> and Ca<sup>2+</sup>", "CO₂ and Ca²⁺"),
        ('k<span style="vertical-align: sub">i</span><sup>3</sup>', "kᵢ³"),
        ("T<sub>c</sub>", "T sub c"),
        ("V<sub>body</sub>", "V sub body"),
        ("e<sup>iπ</sup>", "e to the power of i pi"),
        # These only look like mathematics.
        ("the 2<sup>nd</sup>, M<sup>r</sup> Ash, y<sup>e</sup> Ox", "the 2nd, Mr Ash, ye Ox"),
        ("le XIX<sup>e</sup>, M<sup>lle</sup>, 1<sup>o</sup>", "le XIXe, Mlle, 1o"),
        ("down<sub>down</sub>", "downdown"),
        ('<span class="math">$5 or $6 each</span>', "$5 or $6 each"),
        (r"\(a sigh\)", r"\(a sigh\)"),
    ],
)
def test_what_is_said(read, markup, said):
    assert texts(read([f"<p>Take {markup} now.</p>"])) == [f"Take {said} now."]


@pytest.mark.parametrize(
    ("language", "said"),
    [
        ("fr", "x au carré"),
        ("es", "x al cuadrado"),
        ("pt-BR", "x ao quadrado"),
        ("cs", "x squared"),
    ],
)
def test_a_formula_is_in_the_books_language(read, language, said):
    metadata = METADATA.replace(">en<", f">{language}<")
    assert texts(read([f"<p>{tex('x^2')}</p>"], metadata=metadata)) == [said]


def test_the_variable_a_is_no_article(read):
    (block,) = blocks(read(["<p>" + tex(r"a + b \text{ is a sum}") + "</p>"]))
    assert block.text == "a plus b is a sum"
    assert [(span.start, span.end, span.ipa) for span in block.spans] == [(0, 1, "ˈeɪ")]


def test_markdown_has_tex_between_dollar_signs(read_file):
    text = "Pay $5 or $10 for the $n$th $x_1 * y_1 * z$.\n\n$$\n\\pi r^2\n$$\n\nSo `$a_b$` is $$$."
    assert texts(read_file("a.md", text, language="en")) == [
        "Pay $5 or $10 for the nth x sub 1 times y sub 1 times z.",
        "pi r squared",
        "So $a_b$ is $$$.",
    ]


def test_a_numbered_equation_is_no_note(read):
    equation = r'<div class="math" id="e"><span class="eqno">(1)</span>\[x = 1\]</div>'
    book = read([f'<p>It follows from <a href="#e">(1)</a>.</p>{equation}'])
    assert texts(book) == ["It follows from (1).", "(1) x equals 1"]


def test_an_unclosed_math_tag_hides_no_story(read):
    book = read(["<p>She typed <math> and <b>left</b> the room.<p>It rained.<br></p>"])
    assert "left the room." in narration(book) and "It rained." in narration(book)


@given(st.lists(st.sampled_from([*"{}^_&x1(|", r"\frac", r"\left", r"\\", r"\begin{cases}"])))
def test_broken_tex_leaves_its_sentence_whole(tmp_path_factory, parts):
    source = "".join(parts).replace("&", "&amp;")
    path = write_epub(tmp_path_factory.getbasetemp() / "tex.epub", [f"<p>Go {tex(source)} on.</p>"])
    (text,) = texts(read_book(path))
    assert text.startswith("Go ") and text.endswith(" on.")
