"""A PDF's chapters, title and cover, and the files that are refused."""

import io

import pytest
from PIL import Image

from audiobook.errors import BookError
from audiobook.readers.pdf.document import MOST_PAGES
from audiobook.reading import read_book
from tests.pdfs import LEFT, Text, lines, paged, wrapped, write_pdf

TITLES = ["The Lamp", "The Stair", "The Boats"]


def openings(book):
    return [(chapter.title, chapter.blocks[0].text) for chapter in book.chapters]


def test_the_outline_gives_chapters_even_within_a_page(read_pdf, prose):
    first, second = wrapped(prose(2)), wrapped(prose(2, 1))
    pages = [lines(first + second), lines(wrapped(prose(3, 2)))]
    outline = [("Dusk", 0, None), ("Night", 0, 70 + 12 * len(first)), ("Dawn", 1, 20)]
    assert openings(read_pdf(pages, outline=outline)) == [
        ("Dusk", prose(1)[0]),
        ("Night", prose(1, 1)[0]),
        ("Dawn", prose(1, 2)[0]),
    ]


@pytest.mark.parametrize(
    ("titles", "size", "is_bold"),
    [(TITLES, 16, False), (TITLES, 10, True), (["Chapter 1", "Chapter 2", "Chapter 3"], 10, False)],
)
def test_without_an_outline_type_and_wording_give_chapters(read_pdf, prose, titles, size, is_bold):
    pages = [
        [Text(title, LEFT, 50, size, is_bold), *lines(wrapped(prose(6, n))), Text(str(n), 200, 580)]
        for n, title in enumerate(titles, 1)
    ]
    assert openings(read_pdf(pages)) == [(title, title) for title in titles]


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("The Keeper’s Lamp", "The Keeper’s Lamp"),
        ("1984", "1984"),
        *((title, "book") for title in ["", "Untitled-1", "Microsoft Word - draft3", "lamp.indd"]),
        *((title, "book") for title in ["9781234567897", "lamp_final_v2", "C:\\books\\lamp"]),
    ],
)
def test_only_a_real_title_is_used(read_pdf, prose, title, expected):
    assert read_pdf(paged(wrapped(prose(2))), info={"Title": title}).metadata.title == expected


@pytest.mark.parametrize(
    ("author", "expected"),
    [("Ann Lee; Tom Ray", ("Ann Lee", "Tom Ray")), ("Administrator", ()), ("jsmith42", ())],
)
def test_an_accounts_name_is_no_author(read_pdf, prose, author, expected):
    assert read_pdf(paged(wrapped(prose(2))), info={"Author": author}).metadata.authors == expected


def test_the_first_page_is_the_cover(read_pdf, prose):
    cover = read_pdf([[Text("LAMP", 60, 200, 120, True)], *paged(wrapped(prose(2)))]).metadata.cover
    picture = Image.open(io.BytesIO(cover.image)).convert("L")
    width, height = picture.size
    assert height == 1400
    assert picture.crop((0, 0, width, height // 2)).getextrema()[0] < 50
    assert picture.crop((0, height // 2, width, height)).getextrema()[0] > 200


@pytest.mark.parametrize(
    ("handler", "cause"), [("Standard", "needs a password"), ("EBX_HANDLER", "protected by DRM")]
)
def test_a_locked_file_is_refused(read_pdf, prose, handler, cause):
    keys = f"/Encrypt<</Filter/{handler}/V 1/R 2/P -44/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<01><01>]"
    with pytest.raises(BookError, match=cause):
        read_pdf(paged(wrapped(prose(2))), trailer_keys=keys)


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9, 0.999])
def test_a_cut_off_file_is_refused(tmp_path, prose, share):
    path = write_pdf(tmp_path / "book.pdf", paged(wrapped(prose(30))))
    whole = path.read_bytes()
    path.write_bytes(whole[: int(share * len(whole))])
    with pytest.raises(BookError, match="cut off"):
        read_book(path)


def test_padding_after_the_end_is_no_damage(tmp_path, prose):
    path = write_pdf(tmp_path / "book.pdf", paged(wrapped(prose(1))))
    path.write_bytes(path.read_bytes() + bytes(5000))
    assert read_book(path, language="en").chapters[0].text == prose(1)[0]


def test_too_many_pages_and_none_with_text_are_refused(read_pdf):
    with pytest.raises(BookError, match="over 10,000 pages"):
        read_pdf([[]] * (MOST_PAGES + 1))
    with pytest.raises(BookError, match="no text to narrate"):
        read_pdf([[], []])


def test_a_title_that_a_hyphen_breaks_is_whole(read_pdf, prose):
    headings = [["The Light and the Kee-", "per"], ["The Stair"], ["The Boats"]]
    pages = [
        [*lines(heading, y=40, size=16, leading=18), *lines(wrapped(prose(6, n)), y=100)]
        for n, heading in enumerate(headings)
    ]
    assert read_pdf(pages).chapters[0].title == "The Light and the Keeper"
