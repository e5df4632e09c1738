import pytest
from hypothesis import given
from hypothesis import strategies as st
from num2words import num2words

from audiobook.structure.counting import value_of
from tests.epubs import SENTENCE, narration, prose, skipped, texts, titles

ENGLISH = "\n\n".join([" ".join([SENTENCE] * 5)] * 4)
CHINESE = "\n".join(["　　那年冬天河面结了很厚的冰，船夫把小船拖到岸上，用草席盖好。" * 4] * 4)


def listed(*names):
    return [(name, f"{number}.xhtml") for number, name in enumerate(names, 1)]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Ch. 1 - Ebb|Ch. 2 - Flood|Ch 3", None),
        ("CHAPTER_01|CHAPTER_02", None),
        ("Chapter #1: Ebb|Chapter No. 2", None),
        ("Chapter 1-Ebb|Chapter 2-Flood", None),
        ("Prologue - Fog|Episode 1|Episode 2|Interlude 1|Side Story: The Cat", None),
        ("0001 Ebb|0002 Flood", None),
        ("Chapter one.|Chapter two.|Chapter three.", None),
        ("=== Chapter 1 ===|=== Chapter 2 ===", "Chapter 1|Chapter 2"),
        ("## Prologue|## Chapter I|## Chapter II", "Prologue|Chapter I|Chapter II"),
        ("~ 1 ~|~ 2 ~", "1|2"),
        ("Chapter\n\nOne\n\nEbb|Chapter\n\nTwo\n\nFlood", "Chapter One: Ebb|Chapter Two: Flood"),
        ("CHAPITRE\nI\nLa mer|CHAPITRE\nII\nLe port", "CHAPITRE I: La mer|CHAPITRE II: Le port"),
        ("1\nEbb|2\nFlood", "1: Ebb|2: Flood"),
    ],
)
def test_typed_headings(read_file, typed, expected):
    text = "".join(f"{heading}\n\n{ENGLISH}\n\n" for heading in typed.split("|"))
    assert titles(read_file("a.txt", text, language="en")) == (expected or typed).split("|")


@pytest.mark.parametrize(
    "typed",
    [
        "引子|第1章 冰|第2章 你是谁？|终章 春天|番外一：船夫",
        "正文 第一章 冰|正文 第二章 船",
        "【第一章】冰|【第二章】船",
        "第一节 冰|第二节 船|第三节 春",
        "卷一 冰|卷二 船",
        "プロローグ|第１話　氷|閑話　猫|第２話　舟|最終話　春",
    ],
)
def test_typed_headings_in_chinese_and_japanese(read_file, typed):
    story = f"{CHINESE}\n　　第二节课是数学。\n　　番外的故事以后再说。"
    text = "".join(f"{heading}\n{story}\n" for heading in typed.split("|"))
    assert titles(read_file("a.txt", text, language="zh")) == typed.replace("　", " ").split("|")


def test_the_signs_around_a_typed_heading_are_not_said(read_file):
    text = f"== Chapter 1 ==\n\n{ENGLISH}\n\n# Chapter 2\n\n{ENGLISH}"
    assert texts(read_file("a.txt", text, language="en"))[::5] == ["Chapter 1", "Chapter 2"]


def test_a_heading_in_two_elements(read):
    body = "".join(f"<h2>Chapter</h2><h2>{number}</h2>{prose()}" for number in (1, 2))
    assert titles(read([body])) == ["Chapter 1", "Chapter 2"]


STORY_LINES = [
    ["Three.", "He shut his eyes.", "Two.", "He let go of the rail.", "One."],
    ["1", "2", "3", "Nothing happened."],
    ["Chapter eleven.", "That was what the lawyer called it."],
    ["Part two: we run."],
    ["Conclusion: he lied."],
    ["The sign said:", "NO BOATS", ENGLISH, "The next one said:", "NO SWIMMING"],
    ["It was signed by a certain", "ADA VOSS", ENGLISH, "It was sent on to the", "ADMIRALTY"],
    ["HELP!", ENGLISH, "OVER HERE!"],
    ["Ten.", ENGLISH, "Nine.", ENGLISH, "Eight."],
]


@pytest.mark.parametrize("lines", STORY_LINES)
@pytest.mark.parametrize(
    "headings",
    [[""], ["Chapter 1", "Chapter 2", "Chapter 3"], ["1", "2", "3"], ["EBB", "SLACK", "FLOOD"]],
    ids=["none", "chapters", "numbers", "capitals"],
)
def test_a_line_of_the_story_is_no_heading(read_file, lines, headings):
    first, *others = headings
    parts = [first, ENGLISH, *lines, ENGLISH, *(f"{other}\n\n{ENGLISH}" for other in others)]
    book = read_file("tide.txt", "\n\n".join(parts), language="en")
    assert titles(book) == (headings if first else ["tide"])


def test_a_long_chapter_among_listed_ones_is_not_cut_at_bold_lines(read):
    long = "".join(f"{prose(400)}<p><b>Level {number} Reached</b></p>" for number in range(5))
    book = read([prose(), long + prose(), prose()], listed("Ebb", "Slack", "Flood"))
    assert titles(book) == ["Ebb", "Slack", "Flood"]


def test_a_very_short_chapter_keeps_its_number(read_file):
    text = f"1\n\n{ENGLISH * 2}\n\n2\n\nNothing happened.\n\n3\n\n{ENGLISH * 2}"
    assert titles(read_file("a.txt", text, language="en")) == ["1", "2", "3"]


@given(st.integers(1, 99))
def test_a_number_has_one_value_however_it_is_written(number):
    forms = [f"Chapter {number}", num2words(number), f"第{num2words(number, lang='ja')}章"]
    assert {value_of(form) for form in forms} == {number}


@pytest.mark.parametrize(
    ("contents", "headings", "expected"),
    [
        ("Section 1|Section 2", "<h3>Ebb</h3>|<h3>Flood</h3>", "Ebb|Flood"),
        ("1|2", "<h1>Prologue</h1>|<h1>Chapter 1: Ebb</h1>", "Prologue|Chapter 1: Ebb"),
        ("I|II", "<h1>I</h1><h2>Ebb</h2>|<h1>II</h1>", "I: Ebb|II"),
        ("Chapter 1|Chapter 2", "<h1>I</h1>|<h1>II</h1>", None),
        ("Chapter 1|Chapter 2", "<h1>The Tide</h1>|<h1>The Tide</h1>", None),
        ("Ebb|Flood", "<h1>Monday</h1>|<h1>Tuesday</h1>", None),
    ],
)
def test_headings_name_the_chapters_that_the_contents_only_count(
    read, contents, headings, expected
):
    book = read([each + prose() for each in headings.split("|")], listed(*contents.split("|")))
    assert titles(book) == (expected or contents).split("|")


@pytest.mark.parametrize(
    ("opening", "said"),
    [
        ("<h1>Ebb</h1><h2>EBB</h2>", ["Ebb"]),
        ("<h1>Ebb</h1><hr/><p><b>Chapter 4 – Ebb</b></p>", ["Chapter 4 – Ebb"]),
        ("<h1>Chapter 4: Ebb</h1><p>Chapter Four</p><p>Ebb</p>", ["Chapter 4: Ebb"]),
        ("<h1>5. Chapter 4</h1><p>Chapter IV</p>", ["5. Chapter 4"]),
        ("<h1>Chapter 4</h1><h2>Ebb</h2><p>Chapter 4: Ebb</p>", ["Chapter 4: Ebb"]),
        ("<h1>第四章 退潮</h1><p>第4章 退潮</p>", ["第四章 退潮"]),
    ],
)
def test_a_title_is_said_once(read, opening, said):
    book = read([opening + prose(50)])
    assert texts(book)[:-1] == said
    assert [reason for reason, _ in skipped(book)] == ["repeated titles"]


@pytest.mark.parametrize(
    "opening",
    [
        "<h1>Run</h1><p>“Run!”</p>",
        "<h1>Low sun, long sea</h1><p>Low sun, long sea</p><p>And one sail far away</p>",
        "<h1>Chapter 1</h1><p>Chapter 1 was dull.</p>",
        "<h1>1</h1><p>1. Add the eggs.</p>",
        "<h1>Part I</h1><h2>I</h2>",
        "<h1>Book One: Ebb</h1><h2>Chapter 1: Ebb</h2>",
        "<h1>Ann</h1><p>She woke early.</p><p>Ann</p>",
    ],
)
def test_the_story_may_repeat_its_title(read, opening):
    book = read([opening + prose(50)])
    assert not skipped(book)
    assert narration(book).endswith(SENTENCE)
