import pytest

from audiobook.book import BlockKind
from audiobook.structure.numbering import Rank, rank_of
from tests.epubs import page, prose, titles

TEXT = prose()


def files(*names):
    """Contents with one entry for each file."""
    return [(name, f"{number}.xhtml") for number, name in enumerate(names, 1)]


def test_chapters_follow_the_contents_and_not_the_files(read):
    book = read(
        [f'<p>Ebb one.</p>{TEXT}<p id="b">Flood one.</p>', "<p>Flood two.</p>", "<p>Calm.</p>"],
        [("Ebb", "1.xhtml"), ("Flood", "1.xhtml#b"), ("Slack", "3.XHTML")],
    )
    assert titles(book) == ["Ebb", "Flood", "Slack"]
    assert book.chapters[1].text == "Flood one.\n\nFlood two."


@pytest.mark.parametrize(
    "body",
    [
        '<p>Last words.<a id="b"/></p><h2>Flood</h2><p>It rose.</p>',
        '<div>Last words.<br/><a name="b"/>Flood<br/><br/>It rose.</div>',
        '<p>Last words.</p><h2>Flo<a id="b"/>od</h2><p>It rose.</p>',
        "<p>Last words.</p><p>FLOOD</p><p>It rose.</p>",
    ],
)
def test_anchors_in_odd_places_or_missing(read, body):
    ebb, flood = read([body], [("Ebb", "1.xhtml"), ("Flood", "1.xhtml#b")]).chapters
    assert ebb.text == "Last words."
    assert [block.kind for block in flood.blocks] == [BlockKind.HEADING, BlockKind.PARAGRAPH]


def test_the_ncx_serves_where_there_is_no_nav(read):
    ncx = "<ncx><navMap>" + "".join(
        f'<navPoint><navLabel><text>{title}</text></navLabel><content src="{src}"/></navPoint>'
        for title, src in [("Ebb&nbsp;& Flow", "1.xhtml"), ("Flood", "%32.xhtml")]
    )
    manifest = '<item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>'
    book = read([TEXT, TEXT], manifest=manifest, files={"OPS/toc.ncx": ncx + "</navMap></ncx>"})
    assert titles(book) == ["Ebb & Flow", "Flood"]


PARTS = ["<h1>Book One</h1><p>The sea</p>", TEXT, TEXT, "<h1>Book Two</h1>", TEXT, TEXT]


@pytest.mark.parametrize(
    "contents",
    [
        files("Book One: The Sea", "Chapter 1", "Chapter 2", "Book Two", "Chapter 3", "Epilogue"),
        [
            ("Book One", "1.xhtml", [("1", "2.xhtml"), ("2", "3.xhtml")]),
            ("Book Two", "4.xhtml", [("3", "5.xhtml")]),
            ("Epilogue", "6.xhtml"),
        ],
    ],
)
def test_parts_name_their_chapters_and_dividers_join_them(read, contents):
    book = read(PARTS, contents)
    assert titles(book) == [
        "Book One: Chapter 1",
        "Book One: Chapter 2",
        "Book Two: Chapter 3",
        "Epilogue",
    ]
    assert book.chapters[0].text.startswith("Book One\n\nThe sea\n\n")


def test_titles_lose_what_strayed_into_their_headings(read):
    contents = files("[Pg 9] Ebb[1]", "She lit the lamp. CHAPTER II.")
    assert titles(read([TEXT, TEXT], contents)) == ["Ebb", "CHAPTER II."]


def test_a_group_needs_no_link(read):
    contents = [("Ann", None, [("Ebb", "1.xhtml")]), ("Ben", None, [("Flood", "2.xhtml")])]
    assert titles(read([TEXT, TEXT], contents)) == ["Ann: Ebb", "Ben: Flood"]


@pytest.mark.parametrize("nested", [False, True])
def test_a_number_listed_apart_joins_its_title(read, nested):
    contents = []
    for number, title in enumerate(["Ebb", "Flood"], 1):
        label, name = (f"Chapter {number}", f"{number}.xhtml"), (title, f"{number}.xhtml#t")
        contents += [(*label, [name])] if nested else [label, name]
    pages = [f'<h2>Chapter</h2><h3 id="t">Title</h3>{TEXT}'] * 2
    assert titles(read(pages, contents)) == ["Chapter 1: Ebb", "Chapter 2: Flood"]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (200, ["Chapter 1: Tides", "Chapter 2"]),
        (12_000, ["Chapter 1: Tides", "Chapter 1: Neaps", "Chapter 2"]),
    ],
)
def test_subsections_are_chapters_only_in_a_very_long_chapter(read, words, expected):
    contents = [("Chapter 1: Tides", "1.xhtml", [("Neaps", "2.xhtml")]), ("Chapter 2", "3.xhtml")]
    assert titles(read([TEXT, prose(words), prose(9000)], contents)) == expected


def test_subsections_are_known_by_their_printed_numbers(read):
    pages = [f'<h1>{n}. Tides</h1><h2 id="a">{n}.1 Neaps</h2>{TEXT}' for n in (1, 2)]
    contents = [(name, href, [("Neaps", f"{href}#a")]) for name, href in files("Ebb", "Flood")]
    assert titles(read(pages, contents)) == ["Ebb", "Flood"]


def test_short_poems_stay_chapters(read):
    poems = [f"<h2>{name}</h2><p>Low sun,<br/>long sea</p>" for name in ("Ebb", "Flood", "Slack")]
    assert titles(read(poems, files("Ebb", "Flood", "Slack"))) == ["Ebb", "Flood", "Slack"]


def test_title_page_and_closing_words_join_their_neighbours(read):
    pages = ["<h1>The Tide</h1><p>By A. Writer</p>", TEXT, TEXT, "<h2>The End</h2>"]
    book = read(pages, files("Title Page", "Ebb", "Flood", "The End"))
    assert titles(book) == ["Ebb", "Flood"]
    assert book.chapters[0].text.startswith("The Tide")
    assert book.chapters[1].text.endswith("The End")


def test_a_picture_lends_its_title_to_unlisted_text_unless_it_is_the_cover(read):
    picture = '<img src="a.png"/>'
    pages = [picture, f"<h2>Prologue</h2>{TEXT}", picture, TEXT, picture, TEXT]
    contents = [("Cover", "1.xhtml"), ("Ebb", "3.xhtml"), ("Map", "5.xhtml"), ("Flood", "6.xhtml")]
    assert titles(read(pages, contents)) == ["Prologue", "Ebb", "Flood"]


def test_an_unlisted_file_that_opens_a_section_is_a_chapter(read):
    pages = [TEXT, prose(1000), f"<h2>Gulls</h2>{TEXT}", f"<h2>Epilogue</h2>{TEXT}", prose(1000)]
    contents = [("Ebb", "1.xhtml"), ("Flood", "2.xhtml"), ("Slack", "5.xhtml")]
    assert titles(read(pages, contents)) == ["Ebb", "Flood", "Epilogue", "Slack"]


@pytest.mark.parametrize(
    "contents", [None, files("Start"), files("index_split_000", "index_split_001")]
)
@pytest.mark.parametrize(
    ("headings", "expected"),
    [
        (["<h2>Ebb</h2>", "<h2>Flood</h2><h3>Neaps</h3>"], ["Ebb", "Flood"]),
        (["<p>CHAPTER I.</p><p>EBB</p>", "<p>CHAPTER II.</p>"], ["CHAPTER I: EBB", "CHAPTER II."]),
        (["<p>Prólogo</p>", "<p>Capítulo uno</p>"], ["Prólogo", "Capítulo uno"]),
        (["<p>第一章 潮</p>", "<p>终。\n第二章\n</p>"], ["第一章 潮", "第二章"]),
        (["<p>第一章</p><p>第一章中，潮来了</p>", "<p>第二章 雾</p>"], ["第一章", "第二章 雾"]),
        (["<p>Act I</p><p>Your age?</p><p>29.</p>", "<p>Act II</p>"], ["Act I", "Act II"]),
        (["<p>I. It ebbs.</p>", "<p>II. It floods.</p>"], ["I. It ebbs.", "II. It floods."]),
        (["<p>1</p>", "<p>2</p><p>Chapter 1 was dull.</p>"], ["1", "2"]),
        (['<p class="big">The ebb</p>', "<p><big>The flood</big></p>"], ["The ebb", "The flood"]),
        (["<p>EBB</p><p>ANN</p>", "<p>FLOOD</p><p>ANN</p>"], ["EBB", "FLOOD"]),
    ],
)
def test_headings_serve_where_the_contents_are_useless(read, contents, headings, expected):
    body = "".join(heading + TEXT for heading in headings)
    document = page(body, head="<style>.big {font-size: 18pt}</style>")
    assert titles(read([document, "<p>More.</p>"], contents)) == expected


def test_chapters_are_found_within_listed_volumes(read):
    volume = f"<h2>Chapter 1</h2>{TEXT}<h2>Chapter 2</h2>{TEXT}"
    assert titles(read([volume, volume], files("Ebb", "Flood"))) == [
        "Ebb: Chapter 1",
        "Ebb: Chapter 2",
        "Flood: Chapter 1",
        "Flood: Chapter 2",
    ]


def test_a_preface_that_goes_through_the_chapters_stays_whole(read):
    preface = f"<p>Chapter 1: Ebb</p>{TEXT}<p>Chapter 2: Flood</p>{TEXT}"
    book = read([preface, TEXT, TEXT], files("Preface", "Ebb", "Flood"))
    assert titles(book) == ["Preface", "Ebb", "Flood"]


def test_with_no_headings_long_files_are_chapters(read):
    book = read([prose(600), "<p>Later that night.</p>" + prose(600), prose(50)])
    assert titles(book) == ["The Tide", "Later that night."]


@pytest.mark.parametrize(
    ("title", "rank"),
    [
        ("Chapter Twenty-One", Rank.CHAPTER),
        ("CHAPTER TWENTY ONE. Ebb", Rank.CHAPTER),
        ("Chapter the First", Rank.CHAPTER),
        ("Chapitre premier", Rank.CHAPTER),
        ("3. Kapitel", Rank.CHAPTER),
        ("第十二回 潮", Rank.CHAPTER),
        ("Segunda parte", Rank.PART),
        ("Vol. II", Rank.VOLUME),
        ("XIV. Ebb", Rank.BARE),
        ("Twelve", Rank.BARE),
        ("I Went Home", None),
        ("One Last Tide", None),
        ("1.2 Neaps", None),
        ("1984", None),
        ("Parte di me", None),
        ("Chapter and Verse", None),
        ("M. Dupont", None),
    ],
)
def test_numbering(title, rank):
    assert rank_of(title) == rank
