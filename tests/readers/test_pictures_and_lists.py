import pytest

from audiobook.book import Notes
from tests.epubs import page, texts, titles

WORDS = "<p>A man was about, and it was a long way.</p>"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<div class="figleft"><img alt="T"/></div>\n<p>\nHE mule stood.</p>', "THE mule stood."),
        ('<p><span><a id="x"><img alt="Drop cap S"/></a></span> now fell.</p>', "Snow fell."),
        ('<p><img alt="[Illustration: “W]"/><b>HY</b> not?”</p>', "“WHY not?”"),
        ('<p><img alt="É"/><span class="sc">tienne</span> vint.</p>', "Étienne vint."),
        ('<div><img alt="A"/></div><p>BOUT noon we ate.</p>', "ABOUT noon we ate."),
        ('<div><img alt="A"/></div><p>MAN came.</p>', "A MAN came."),
        ('<p><img alt="I"/> WAS cold.</p>', "I WAS cold."),
        ('<p><img alt="I"/> T was cold.</p>', "IT was cold."),
        ('<div><img alt="W"/></div><p>WHEN it fell.</p>', "WHEN it fell."),
        ('<div><img alt="B"/></div><p>The second plate.</p>', "The second plate."),
        ('<div><img alt="B"/></div><h2>THE PASS</h2>', "THE PASS"),
    ],
)
def test_an_initial_that_is_a_picture(read, body, expected):
    assert texts(read([body + WORDS]))[0] == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('Press <span><img alt="Enter" height="16"/></span> twice.', "Press Enter twice."),
        ('It is less than <img alt="one half"/>.', "It is less than one half."),
        ('<img alt="Omega"/> is the last letter.', "Omega is the last letter."),
        ('The Mu<img alt="ḥ"/>arram fast.', "The Muḥarram fast."),
        ('Plan <img alt="B"/> is ready.', "Plan B is ready."),
        ('他姓<img alt="喆"/>，住在河边。', "他姓喆，住在河边。"),
        ('<img alt="A mule on a bridge"/>The road climbed.', "The road climbed."),
        ('The road climbed. <img alt="A mule"/>', "The road climbed."),
        ('The road <img alt="A mule" width="600"/> climbed.', "The road climbed."),
        ('The road <span style="float: right"><img alt="A mule"/></span> rose.', "The road rose."),
        ('The road <img alt="image12"/> <img alt="fig_3.png"/> climbed.', "The road climbed."),
        ('Press <img alt="Save"/> Save now.', "Press Save now."),
    ],
)
def test_a_picture_inside_a_sentence(read, body, expected):
    assert texts(read([f"<p>{body}</p>"])) == [expected]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<ol reversed=""><li><p>Go.</p><p>On.</p></li><li>Rest.</li></ol>', "2. Go.|On.|1. Rest."),
        (
            '<ol><li value="9">Go<ol type="a"><li>Up</li></ol></li><li>Sit</li></ol>',
            "9. Go|A. Up|10. Sit",
        ),
        ('<ol type="i" start="x"><li/><li>Go.</li><li/></ol><p>Rest.</p>', "2. Go.|Rest."),
        ("<ol><li>1) Go.</li><li>3 eggs.</li></ol>", "1) Go.|2. 3 eggs."),
        ('<ol class="plain"><li>Go.</li></ol><ul><li>Rest.</li></ul>', "Go.|Rest."),
    ],
)
def test_an_ordered_lists_numbers(read, body, expected):
    style = "<style>ol.plain { list-style: none }</style>"
    assert texts(read([page(body, style)])) == expected.split("|")


def test_notes_in_a_list_are_read_without_numbers(read):
    body = (
        '<p>Go.<a href="#n"><sup>1</sup></a></p><ol><li id="n">Slowly. <a href="#r">↩</a></li></ol>'
    )
    assert texts(read([body], notes=Notes.INLINE)) == ["Go.", "Slowly."]


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("<b>Chapter 12</b><i>A Cold Night</i>", "Chapter 12 A Cold Night"),
        ("<span>IV</span><span>The Pass</span>", "IV The Pass"),
        ("<span>CHAPTER ONE</span>THE PASS", "CHAPTER ONE THE PASS"),
        ("3.Snow", "3. Snow"),
        ("<a>A.2</a>Tables", "A.2 Tables"),
        ("<big>I</big>NTRODUCTION", "INTRODUCTION"),
        ("<big>C</big>hapter 1", "Chapter 1"),
        ("3D Maps", "3D Maps"),
        ("21<sup>ST</sup> STREET", "21ST STREET"),
        ("VMware", "VMware"),
    ],
)
def test_a_number_is_parted_from_its_heading(read, heading, expected):
    assert texts(read([f"<h2>{heading}</h2>{WORDS}"]))[0] == expected


def test_a_number_is_parted_from_its_title_in_the_contents(read):
    book = read([WORDS * 9] * 2, [("1Snow", "1.xhtml"), ("2Thaw", "2.xhtml")])
    assert titles(book) == ["1 Snow", "2 Thaw"]
