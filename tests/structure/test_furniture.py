"""What sites, printers and scanners put in a book, and the stories that look like it."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from audiobook.book import BlockKind
from audiobook.manuscript import Reason
from audiobook.reading import read_book
from tests.epubs import blocks, narration, page, skipped, texts, titles, write_epub
from tests.output.readalong.narrating import highlights, narrate, write_tone

NAMES = ["Ebb", "Slack Water", "Flood", "Neap"]
PEOPLE = ["Marit", "The pilot", "Old Jonas", "A customs man", "The cook", "Nobody else", "Tam"]
DEEDS = [
    "rowed out past the bar before the fog had lifted from the water",
    "mended the long net on the quay, and hummed a hymn over it",
    "carried two lamps up the hill and left them by the chapel door",
    "counted the barrels again, though the tally had been right",
    "waited under the crane until the rain had blown inland",
]
STORY = [
    f"{who} {deed}. It was late in the year, and the harbour was nearly empty by then."
    for deed, who in itertools.product(DEEDS, PEOPLE)
]


def p(*lines):
    return "".join(f"<p>{line}</p>" for line in lines)


def chapters(body):
    """`body` makes a chapter from its number, from 0, and three paragraphs of its own."""
    return [f"<h2>{name}</h2>{body(n, *STORY[3 * n : 3 * n + 3])}" for n, name in enumerate(NAMES)]


def plain(_, *lines):
    return p(*lines)


def contents(before=0):
    return [(name, f"{number}.xhtml") for number, name in enumerate(NAMES, 1 + before)]


def broken(text, between):
    """A paragraph that a page break cuts in two."""
    words = text.split()
    return f"{p(' '.join(words[:7]))}{between}{p(' '.join(words[7:]))}"


def words_of(markup):
    return "".join("".join(etree.fromstring(page(markup))[1].itertext()).split())


def assert_only_the_story(book, reason):
    assert "".join(narration(book).split()) == words_of("".join(chapters(plain)))
    assert titles(book) == NAMES
    assert reason in dict(skipped(book))


def assert_all_is_read(book, pages):
    assert skipped(book) == []
    assert "".join(narration(book).split()) == words_of("".join(pages))


WATERMARKS = [
    "Enjoying the novel? Support its author on the original site.",
    "Pirated copy alert: this serial lives on Scribble Hub.",
    "Visit lanternreads.net for the latest chapters, updated at noon.",
    "The writer has not allowed this tale to be sold on Kindle.",
]
FURNITURE = {
    "watermarks in a span": (
        Reason.WATERMARKS,
        lambda n, a, b, c: f"{p(a)}<span class='x{n}'><br/>{WATERMARKS[n]}<br/></span>{p(b, c)}",
    ),
    "one watermark": (
        Reason.WATERMARKS,
        lambda n, a, b, c: p(a, *["This book was stolen from Wattpad. Report it."][n:], b, c),
    ),
    "a Chinese watermark": (
        Reason.WATERMARKS,
        lambda n, a, b, c: p(a, b, f"本书首发于灯塔小说网，请记住网址 www.dengta{n}.cc", c),
    ),
    "a blog's buttons": (
        Reason.LABELS,
        lambda n, *lines: (
            p(f"Posted on May {n + 3}, 2019 by Wren", *lines)
            + "<h3>Share this:</h3>"
            + p(f"{n + 7} comments")
        ),
    ),
    "a translator's credit": (
        Reason.LABELS,
        lambda n, *lines: p("<b>Translator:</b> Wren <b>Editor:</b> Moss", *lines, "Advertisement"),
    ),
    "a pointer to notes": (
        Reason.LABELS,
        lambda n, *lines: (
            p("Chapter Notes")
            + "<div>See the end of the chapter for <a href='#e'>notes</a></div>"
            + p(*lines)
        ),
    ),
    "links with arrows": (
        Reason.NAVIGATION,
        lambda n, *lines: (
            p(*lines)
            + f"<div><a href='https://example.org/a'>← {NAMES[n - 1]}</a></div>"
            + f"<div><a href='https://example.org/b'>Next: {NAMES[n - 2]}</a></div>"
        ),
    ),
    "links in a list": (
        Reason.NAVIGATION,
        lambda n, *lines: (
            "<ul><li><a href='1.xhtml'>« Prev</a></li>"
            f"<li><a href='2.xhtml'>Index</a></li></ul>{p(*lines)}"
        ),
    ),
    "links that were lost": (
        Reason.NAVIGATION,
        lambda n, *lines: p("Last Chapter Next Chapter", *lines, "上一章 目录 下一章"),
    ),
    "links in any language": (
        Reason.NAVIGATION,
        lambda n, *lines: p(
            *lines, "<a href='1.xhtml'>Edellinen</a> · <a href='2.xhtml'>Seuraava</a>"
        ),
    ),
    "heads on facing pages": (
        Reason.RUNNING_HEADS,
        lambda n, a, b, c: (
            broken(a, p(f"{2 * n + 8} Tales of the Coast"))
            + p(b)
            + broken(c, p(f"Harbour Lights {2 * n + 9}"))
        ),
    ),
    "heads with no numbers": (
        Reason.RUNNING_HEADS,
        lambda n, a, b, c: broken(a, "<div><i>Tales of the Coast</i></div>") + p(b, c),
    ),
    "the title as a head": (
        Reason.RUNNING_HEADS,
        lambda n, a, b, c: p(a, "THE TIDE", b, "A. Writer", c),
    ),
    "each chapter's title as a head": (
        Reason.RUNNING_HEADS,
        lambda n, *lines: "".join(
            p(line, f"{NAMES[n].upper()} | {3 * n + at}") for at, line in enumerate(lines, 5)
        ),
    ),
    "page numbers in dashes": (
        Reason.TYPED_NUMBERS,
        lambda n, a, b, c: p(a, f"- {2 * n + 1} -", b, c, f"- {2 * n + 2} -"),
    ),
    "page numbers of a total": (
        Reason.TYPED_NUMBERS,
        lambda n, a, b, c: p(a, b, f"Page {n + 1} of 4", c),
    ),
    "page numbers in braces": (
        Reason.TYPED_NUMBERS,
        lambda n, a, b, c: p(a, b.replace("late", f"la{{{n + 31}}}te"), c),
    ),
    "page numbers after a p": (
        Reason.TYPED_NUMBERS,
        lambda n, a, b, c: p(a, f"<i>[p. {n + 2}]</i> {b}", c),
    ),
    "paragraph numbers in the line": (
        Reason.TYPED_NUMBERS,
        lambda n, *lines: p(*(f"<b>{3 * n + at}</b> {line}" for at, line in enumerate(lines, 1))),
    ),
    "paragraph numbers that start again": (
        Reason.TYPED_NUMBERS,
        lambda n, *lines: p(*(f"¶{at} {line}" for at, line in enumerate(lines, 1))),
    ),
    "paragraph numbers after the text": (
        Reason.TYPED_NUMBERS,
        lambda n, *lines: "".join(
            f"{p(line)}<div>{3 * n + at}</div>" for at, line in enumerate(lines, 1)
        ),
    ),
    "a scanner's stamp": (
        Reason.SCANNER_NOTICES,
        lambda n, *lines: p(
            f"OCR confidence for this leaf: {80 + n}%", *lines, "Digitized by Google"
        ),
    ),
    "an address in mid-chapter": (
        Reason.LABELS,
        lambda n, a, b, c: p(a, "www.freebooks.example.com", b, c),
    ),
    "a link onward": (
        Reason.NAVIGATION,
        lambda n, *lines: p(*lines, f"<a href='2.xhtml'>Continue to Chapter {n + 2}</a>"),
    ),
    "titles between arrows": (
        Reason.NAVIGATION,
        lambda n, *lines: p(f"<a href='1.xhtml'>&lt;&lt; {NAMES[n - 1]}</a>", *lines),
    ),
    "a manual's bar": (
        Reason.NAVIGATION,
        lambda n, *lines: p(
            *lines, f"Previous: <a href='1.xhtml'>{NAMES[n - 1]}</a>, Up: <a href='1.xhtml'>Top</a>"
        ),
    ),
    "a head that says page": (
        Reason.RUNNING_HEADS,
        lambda n, a, b, c: p(a, f"Draft — Page {2 * n + 3}", b, f"Draft — Page {2 * n + 4}", c),
    ),
    "numbers that change sides": (
        Reason.RUNNING_HEADS,
        lambda n, a, b, c: p(a, f"{2 * n + 4} ASHORE", b, f"ASHORE {2 * n + 5}", c),
    ),
    "Roman page numbers": (
        Reason.TYPED_NUMBERS,
        lambda n, a, b, c: p(a, f"{b} [p. v{'i' * n}]", c),
    ),
    "a capital as a tailpiece": (Reason.ORNAMENTS, lambda n, *lines: p(*lines, "E")),
    "pull quotes in capitals": (
        Reason.PULL_QUOTES,
        lambda n, a, b, c: p(a, b, b.partition(".")[0].upper(), c),
    ),
    "terms of use": (
        Reason.PUBLISHER_NOTICES,
        lambda n, *lines: p(
            "We supply this e-book for your personal use alone. Sharing it breaks copyright law.",
            *lines,
        ),
    ),
    "a typed rule": (Reason.ORNAMENTS, lambda n, a, b, c: p(a, "~oOo~", b, "x x x", c)),
    "a letter between scenes": (Reason.ORNAMENTS, lambda n, a, b, c: p(a, "<b>v</b>", b, c)),
    "a capital in a symbol font": (
        Reason.ORNAMENTS,
        lambda n, a, b, c: p(a, "<span style='font-family: Wingdings'>M</span>", b, c),
    ),
    "a marked pull quote": (
        Reason.PULL_QUOTES,
        lambda n, a, b, c: f"<div class='pull-quote'>“{c.partition('.')[0]}…”</div>{p(a, b, c)}",
    ),
    "a pull quote in large type": (
        Reason.PULL_QUOTES,
        lambda n, a, b, c: f"{p(a)}<p style='font-size: 150%'>{a.partition('.')[0]}</p>{p(b, c)}",
    ),
    "pull quotes as quotations": (
        Reason.PULL_QUOTES,
        lambda n, a, b, c: f"{p(a, b)}<blockquote>{b.partition('.')[0]}.</blockquote>{p(c)}",
    ),
    "a licence under each chapter": (
        Reason.PUBLISHER_NOTICES,
        lambda n, *lines: p(
            *lines,
            "This chapter is made available under a Creative Commons licence. "
            "To see its terms, visit example.org/by.",
        ),
    ),
    "rights in mid-book": (
        Reason.PUBLISHER_NOTICES,
        lambda n, a, b, c: (
            p(a, b, c)
            if n != 1
            else p(
                a, "Text © 1998 Quay Press. Reprinted by kind permission.", "Printed in Wales", b, c
            )
        ),
    ),
    "an edition's notice": (
        Reason.PUBLISHER_NOTICES,
        lambda n, *lines: p(
            *["This revised edition first published in 2011 by Quay Press."][: n == 2], *lines
        ),
    ),
}


@pytest.mark.parametrize("name", FURNITURE)
def test_furniture_is_listed_and_the_story_is_read(read, name):
    reason, body = FURNITURE[name]
    assert_only_the_story(read(chapters(body), contents()), reason)


@pytest.mark.parametrize("name", FURNITURE)
def test_furniture_can_be_put_back(read, name):
    pages = chapters(FURNITURE[name][1])
    numbers = [piece.number for piece in read(pages, contents()).skipped]
    assert_all_is_read(read(pages, contents(), include=numbers), pages)


FRONT_PAGES = {
    "fields on lines": "<div><b>Genre:</b> Adventure<br/><b>Status:</b> In-Progress<br/>"
    "<b>Published:</b> 2019-05-03<br/><b>Chapters:</b> 4<br/><b>Words:</b> 9,120<br/></div>",
    "fields in a table": "<table><tr><td>Story URL</td><td>https://example.org/s/77</td></tr>"
    "<tr><td>Rated</td><td>T</td></tr><tr><td>Tags</td><td>Sea, Slow Burn</td></tr></table>",
    "fields in a row": p(
        "Rated: K+ - English - Chapters: 4 - Words: 9,120 - Reviews: 12 - Favs: 3"
    ),
    "a scanner's page": "<h1>About these pages</h1>"
    + p(
        "This electronic copy was made automatically from scans held by a digital library.",
        "Text recognition makes mistakes, and we have not corrected them.",
    ),
}


@pytest.mark.parametrize("name", FRONT_PAGES)
def test_a_sites_or_a_scanners_page_is_listed(read, name):
    book = read([FRONT_PAGES[name], *chapters(plain)], contents(before=1))
    assert_only_the_story(book, Reason.INFORMATION_PAGE)


def test_the_title_and_the_summary_on_a_sites_page_are_read(read):
    front = f"<h1>The Tide</h1>{FRONT_PAGES['fields on lines']}{p('Summary: A boat goes out.')}"
    book = read([front, *chapters(plain)], contents(before=1))
    assert texts(book)[:3] == ["The Tide", "Summary: A boat goes out.", "Ebb"]


STORIES = {
    "a theft": lambda n, a, b, c: p(
        a, "The book was stolen on the royal road, and the report went to the king.", b
    ),
    "a seller's troubles": lambda n, a, b, c: p(
        a, "I saw this story on Amazon, stolen. Please report it, my sister wrote.", b
    ),
    "a notice on a screen": lambda n, a, b, c: p(
        "The screen went red and showed one line:",
        "This story was stolen from another site. Please report it.",
        b,
    ),
    "a status screen": lambda n, a, b, c: p(
        "Status: Poisoned", "Rating: 4", "Category: Rogue", "Title: Rat Catcher", a, b
    ),
    "letters": lambda n, a, b, c: p(f"Bergen, {n + 3} May", "Dear Tam,", a, b, "Yours,", "M"),
    "a textbook's headings": lambda n, a, b, c: f"{p(a, b)}<h3>Chapter Summary</h3>{p(c)}",
    "a gamebook": lambda n, a, b, c: p(
        a,
        f"<a href='{n + 1}.xhtml'>Turn to {n + 1}</a>",
        "<a href='1.xhtml'>Go back to the quay.</a>",
    ),
    "a choice of chapters": lambda n, a, b, c: p(
        a, *(f"<a href='{to}.xhtml'>Continue to chapter {to}</a>" for to in (1, 2))
    ),
    "a log": lambda n, a, b, c: p(a, f"LOG ENTRY {2 * n + 41}", b, f"LOG ENTRY {2 * n + 42}", c),
    "a book about e-books": lambda n, a, b, c: p(
        a, "This chapter is about copyright, and how a licence is chosen.", b
    ),
    "an editor's brackets": lambda n, a, b, c: p(f"{a} [sic]", f"{b} [six]", c),
    "a queue": lambda n, a, b, c: p("Next!", a, "“Next chapter”", b, "Home"),
    "a link in a sentence": lambda n, a, b, c: p(
        a, "Knots are the matter of the <a href='2.xhtml'>next chapter</a>."
    ),
    "numbered sections": lambda n, a, b, c: p("1", a, b, "2", c, a, "3", b, c),
    "sections numbered through the book": lambda n, a, b, c: p(2 * n + 1, a, b, 2 * n + 2, c, a),
    "narrators' names": lambda n, a, b, c: p(2 * n + 1, "MARIT", a, b, 2 * n + 2, "TAM", c, a),
    "a diary": lambda n, a, b, c: p(a, f"Day {2 * n + 11}", b, f"Day {2 * n + 12}", c),
    "a speaker with the book's name": lambda n, a, b, c: p("THE TIDE", a, "THE MOON", b),
    "a chat": lambda n, a, b, c: p(
        a, "Tam", "are you down at the boat yet", "Marit", "no still at the chapel", "Tam", "ok", b
    ),
    "a refrain in capitals": lambda n, a, b, c: p(
        a, "ALL HANDS ON DECK", b, "ALL HANDS ON DECK", c
    ),
    "a countdown": lambda n, a, b, c: p(a, "3", "2", "1", b),
    "years": lambda n, a, b, c: p(1914 + 2 * n, a, b, 1915 + 2 * n, c, a),
    "years in mid-chapter": lambda n, a, b, c: p(a, 1914 + 2 * n, b, 1915 + 2 * n, c),
    "citations": lambda n, a, b, c: p(
        f"{a} [p. {90 - 7 * n}]", f"{b} (p. {3 * n + 4})", f"{c} [{n + 1}]"
    ),
    "counted things": lambda n, a, b, c: p(f"{n + 1} boat went out. {a}", b, c),
    "an alphabet": lambda n, a, b, c: p("abcd"[n], a, "efgh"[n], b),
    "kisses and snores": lambda n, a, b, c: p(a, "xoxo", b, "zzz", c, "Ooo!"),
    "a quotation that is recalled": lambda n, a, b, c: (
        p("The note on the door said:")
        + f"<blockquote>{a.partition('.')[0]}.</blockquote>{p(a, b)}"
    ),
    "a sidebar": lambda n, a, b, c: (
        f"{p(a)}<aside>Nets of this kind take {n + 2} days to dry.</aside>"
    ),
    "talk of copyright": lambda n, a, b, c: p(
        b,
        "Copyright lasts for seventy years, and a licence cannot shorten it.",
        "First published in 1851, the novel sold badly.",
        "“All rights reserved,” said the clerk.",
        a,
    ),
    "a scanner in the story": lambda n, a, b, c: p(
        "Scanned by the harbour's radar, the bay was empty.", "Created with care, the net held.", a
    ),
}


@pytest.mark.parametrize("name", STORIES)
def test_a_story_that_looks_like_furniture_is_read(read, name):
    pages = chapters(STORIES[name])
    assert_all_is_read(read(pages, contents()), pages)


@pytest.mark.parametrize(
    "lines", [("‘Anyone home?’", "‘In the back.’", "‘Mind the step.’"), ("Rain.", "Nobody came.")]
)
def test_a_chapter_called_contents_keeps_lines_that_a_later_one_repeats(read, lines):
    names = ["Ebb", "Contents", "Flood"]
    pages = [f"<h1>{name}</h1>{p(*lines, *STORY)}" for name in names]
    book = read(pages, [(name, f"{number}.xhtml") for number, name in enumerate(names, 1)])
    assert_all_is_read(book, pages)
    assert titles(book) == names


def test_repetition_never_empties_a_chapter(read):
    pages = chapters(lambda n, *lines: p(*lines[: 3 * (n != 2)], "q"))
    assert read(pages, contents()).chapters[2].text == "Flood\n\nq"


def test_an_ornament_is_heard_as_a_pause(read):
    book = read(chapters(FURNITURE["a letter between scenes"][1]), contents())
    assert [block.kind for block in blocks(book)[1:4]] == [
        BlockKind.PARAGRAPH,
        BlockKind.SCENE_BREAK,
        BlockKind.PARAGRAPH,
    ]


def test_a_sentence_is_whole_again_once_its_running_head_is_gone(read):
    book = read(chapters(FURNITURE["heads on facing pages"][1]), contents())
    assert STORY[2] in narration(book).replace("\n\n", " ")


def test_links_above_a_heading_do_not_cost_the_chapter_its_title(read):
    bar = p("<a href='1.xhtml'>Previous</a> <a href='2.xhtml'>Next</a>")
    assert_only_the_story(
        read([bar + body for body in chapters(plain)], contents()), Reason.NAVIGATION
    )


def test_a_text_file_loses_its_page_numbers_and_keeps_its_chapter_numbers(read_file):
    numbers = itertools.count(21)
    text = "\n\n".join(
        f"Chapter {n + 1}\n\n"
        + "\n\n".join(f"{' '.join(STORY[at : at + 7])}\n\n{next(numbers)}" for at in (n, n + 9))
        for n in range(3)
    )
    book = read_file("tide.txt", text)
    assert titles(book) == ["Chapter 1", "Chapter 2", "Chapter 3"]
    assert skipped(book) == [(Reason.TYPED_NUMBERS, "21 22 23 24 25 26")]


def test_typed_chapter_numbers_of_even_length_are_no_page_numbers(read_file):
    text = "\n\n".join(f"{n}\n\n{' '.join(STORY[n : n + 9])}" for n in range(1, 13))
    book = read_file("tide.txt", text)
    assert (len(book.chapters), skipped(book)) == (12, [])


def test_a_scans_heads_are_cut_from_the_first_words_of_each_page(read):
    heads = [f"{n} COAST TALES" if n % 2 == 0 else f"THE BAR {n}" for n in range(10, 18)]
    lines = [f"I saw it. {line}" for line in STORY[:8]]
    pages = [
        f"<p id='page_{n}'>{head} {line}</p><p>{STORY[n]}</p>"
        for n, (head, line) in enumerate(zip(heads, lines, strict=True), 10)
    ]
    book = read(["".join(pages)])
    assert texts(book)[::2] == lines
    assert skipped(book) == [(Reason.RUNNING_HEADS, " ".join(heads))]


def test_a_manuals_links_and_printed_licence_are_listed(read):
    pages = chapters(
        lambda n, a, b, c: (
            "<nav class='contents'><p>On this page</p><a href='#k'>Knots</a></nav>"
            + p(f"{a}<span class='link-target'> [https://example.org/{n}]</span>", b, c)
        )
    )
    licence = "<h1>The MIT License</h1>" + p("Permission is hereby granted to all.", *STORY[20:])
    book = read([*pages, licence], [*contents(), ("The MIT License", "5.xhtml")])
    assert_only_the_story(book, Reason.NAVIGATION)
    assert Reason.PUBLISHER_NOTICES in dict(skipped(book))


def test_furniture_does_not_split_or_renumber_a_page_that_is_left_out(read):
    index = "<h1>Index</h1>" + p("boats, 3, 7", "Page 5 of 5", "nets, 4 [pg 5]", "quays, 9")
    pages = [*chapters(lambda n, a, b, c: p(a, f"Page {n + 1} of 5", b, c)), index]
    book = read(pages, [*contents(), ("Index", "5.xhtml")])
    assert [(piece.number, piece.reason) for piece in book.skipped] == [
        (1, Reason.INDEX),
        (2, Reason.TYPED_NUMBERS),
    ]
    assert "Page 5 of 5\n\nnets, 4 [pg 5]" in book.skipped[0].text


def test_a_read_along_passes_over_furniture(epub, tmp_path):
    kinds = ("page numbers after a p", "a typed rule", "links with arrows")
    source = epub(chapters(lambda *parts: FURNITURE[kinds[parts[0] % 3]][1](*parts)), contents())
    tone = write_tone(tmp_path / "tone.m4a", "aac")
    spoken = narrate(source, tone, tmp_path / "along.epub")
    assert [highlight.text for highlight in highlights(tmp_path / "along.epub")] == spoken


@settings(max_examples=60)
@given(
    st.lists(
        st.sampled_from([*FURNITURE.values(), *((None, s) for s in STORIES.values())]),
        min_size=1,
        max_size=3,
    )
)
def test_any_mixture_is_narrated_or_listed_and_can_be_traced(tmp_path_factory, kinds):
    pages = chapters(lambda *parts: "".join(body(*parts) for _, body in kinds))
    book = read_book(write_epub(tmp_path_factory.mktemp("mixed") / "book.epub", pages, contents()))
    everything = narration(book) + "".join(piece.text for piece in book.skipped)
    assert sorted("".join(everything.split())) == sorted(words_of("".join(pages)))
    assert titles(book) == NAMES
    sources = {
        f"OPS/{number}.xhtml": "".join(etree.fromstring(page(body)).itertext())
        for number, body in enumerate(pages, 1)
    }
    for block in blocks(book):
        ends = [origin.start for origin in block.origins[1:]] + [None]
        for origin, end in zip(block.origins, ends, strict=False):
            source = "".join(sources[origin.document][origin.offset :].split())
            assert source.startswith("".join(block.text[origin.start : end].split()))


@pytest.mark.parametrize(("labels", "stays"), [(NAMES, False), (PEOPLE[:4], True)])
def test_a_closing_list_of_links_goes_if_it_names_the_chapters(tmp_path, labels, stays):
    links = "".join(f"<li><a href='{n}.xhtml'>{name}</a></li>" for n, name in enumerate(labels, 1))
    pages = [*chapters(plain), f"<h1>Outline</h1><ul>{links}</ul>"]
    book = read_book(write_epub(tmp_path / "a.epub", pages, contents()))
    assert texts(book)[-1] == (labels[-1] if stays else STORY[11])
