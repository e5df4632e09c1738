"""Text that was mended is still highlighted where the book prints it."""

import pytest

from tests.output.readalong.narrating import highlights, narrate

OPENING = "The carrier, who had lost a mule there in March and had said so twice, would not take"


def shown(path):
    return [highlight.text for highlight in highlights(path)]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>A pre-\ncipice. A mule.</p>", ["A pre- cipice.", "A mule."]),
        ("<ol><li>Go on. Stop.</li><li>Rest.</li></ol>", ["G", "Go on.", "Stop.", "R", "Rest."]),
        ('<p>If <img alt="x"/> is big, stop. Go.</p>', ["If is big, stop.", "Go."]),
        ('<div><img alt="W"/></div>\n<p> HEN it fell. Go.</p>', ["HEN it fell.", "Go."]),
        ("<h1>2.1The Pier</h1><p>Go.</p>", ["2.1The Pier", "Go."]),
        ("<p>山《やま》だ。｜川《かわ》へ行く。</p>", ["山《やま》だ。", "川《かわ》へ行く。"]),
        ("<p>河 面结 了冰。船 夫走了。</p>", ["河 面结 了冰。", "船 夫走了。"]),
        (
            f"<p>{OPENING} the pi-</p><p>ano. He spat.</p>",
            [f"{OPENING} the pi-", "ano.", "He spat."],
        ),
        (
            f"<p>{OPENING} the pi-<br/>ano. {OPENING[:-9]} car-<br/>ry it. He spat.</p>",
            [f"{OPENING} the pi-ano.", f"{OPENING[:-9]} car-ry it.", "He spat."],
        ),
    ],
)
def test_mended_sentences_are_found(epub, tone, result, body, expected):
    narrate(epub([body]), tone, result)
    assert shown(result) == expected


def test_a_sentence_is_followed_into_the_next_file(epub, tone, result):
    pages = [f"<p>Go. {OPENING}</p>", "<p>the piano. He spat.</p>"]
    assert narrate(epub(pages), tone, result) == ["Go.", f"{OPENING} the piano.", "He spat."]
    found = list(highlights(result))
    assert [(each.page[4], each.text) for each in found] == [
        ("1", "Go."),
        ("1", OPENING),
        ("2", "the piano."),
        ("2", "He spat."),
    ]
    assert found[1].start < found[1].end == found[2].start < found[2].end
