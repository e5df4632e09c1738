"""Pages with no text layer, read by the real OCR models or listed without them."""

import socket
import stat
import sys
from importlib.util import find_spec

import pytest
from PIL import Image, ImageDraw, ImageFont

from audiobook import ocr_cache
from audiobook.errors import BookError, CancelledError, UsageError
from audiobook.events import PagesLeftOut, ReadingPages
from audiobook.notices import shared_notice
from audiobook.paths import state_folder
from audiobook.readers.pdf import ocr
from audiobook.readers.pdf.misreadings import mend_misreadings
from audiobook.readers.pdf.page import Line, Page
from tests.pdfs import Picture, paged, wrapped

FIRST = ["The keeper climbed the stair at dusk and lit", "the lamp, and then she went down to the"]
SECOND = ["door and waited for the boats to come home."]
SENTENCE = " ".join(FIRST + SECOND)


def scanned(*columns, degrees=0):
    image = Image.new("L", (1400, 2000), 255)
    font = ImageFont.load_default(48 if len(columns) == 1 else 30)
    for number, texts in enumerate(columns):
        for row, text in enumerate(texts):
            place = (100 + 650 * number, 400 + 1.4 * font.size * row)
            ImageDraw.Draw(image).text(place, text, 0, font)
    return Picture(image.rotate(degrees, Image.Resampling.BICUBIC, fillcolor=255))


@pytest.fixture
def with_ocr(needs, monkeypatch):
    needs(find_spec("rapidocr"), "the extra `ocr` is not installed")
    monkeypatch.setattr(ocr, "PAGE_PIXELS", 1100)  # which is three times as quick
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("OCR used the network"))


@pytest.fixture
def without_ocr(monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)


def test_each_page_is_read_once_through_a_stop_damage_and_pruning(read_pdf, with_ocr):
    pages = [scanned(FIRST), scanned(SECOND)]

    def progress():
        heard = []
        assert read_pdf(pages, listener=heard.append).chapters[0].text == SENTENCE
        return [(event.done, event.total) for event in heard if event.is_scan]

    def stop_after_a_page(event):
        if isinstance(event, ReadingPages) and event.is_scan and event.done:
            raise CancelledError()

    with pytest.raises(CancelledError):
        read_pdf(pages, listener=stop_after_a_page)
    assert progress() == [(1, 2), (2, 2)]
    assert progress() == []

    [record] = state_folder().glob("scanned-pages/*/1.json")
    record.write_text(record.read_text().replace("keeper", "peeper"))
    assert progress() == [(1, 2), (2, 2)]
    assert sys.platform == "win32" or not state_folder().stat().st_mode & stat.S_IRWXO

    held = ocr_cache.cache_bytes()
    assert ocr_cache.prune_cache() == held > 0
    assert not record.exists()


def test_a_skewed_page_of_two_columns_among_pages_of_text(read_pdf, prose, with_ocr):
    left = [
        "The keeper climbed the stair at dusk",
        "and lit the lamp, and then she went",
        "down to the door and waited for the",
    ]
    right = [
        "boats to come home over the water,",
        "as she had done every night for the",
        "thirty years since her father died.",
    ]
    pages = [*paged(wrapped(prose(2))), scanned(left, right, degrees=2)]
    assert read_pdf(pages).chapters[0].text == "\n\n".join([*prose(2), " ".join(left + right)])


def test_without_the_extra_a_scan_is_refused_with_the_command(read_pdf, without_ocr):
    with pytest.raises(BookError, match=r'is a scan.*pip install "\.\[ocr\]"'):
        read_pdf([scanned(FIRST)])


def test_without_the_extra_scanned_pages_are_listed_but_not_the_cover(read_pdf, prose, without_ocr):
    [text] = paged(wrapped(prose(2)))
    pages, heard = [scanned(FIRST), text, scanned(FIRST), scanned(SECOND)], []
    [piece] = read_pdf(pages, listener=heard.append).skipped
    assert (piece.reason, piece.text) == ("pages with no text layer", "Page 3. Page 4.")
    [notice] = [str(shared_notice(event)) for event in heard if isinstance(event, PagesLeftOut)]
    assert "2 pages with no text layer, which cannot be read: 3, 4." in notice
    with pytest.raises(UsageError, match="only pictures"):
        read_pdf(pages, include=[piece.number])


@pytest.mark.parametrize(
    ("found", "mended"),
    [
        ("it came fromacavern", "it came from a cavern"),
        ("itwas hismarch", "it was his march"),
        ("another seaward footprints", "another seaward footprints"),
        ("a long journéy", "a long journey"),
        ("her résumé and exposé", "her résumé and exposé"),
        ("the Whitmarch road", "the Whitmarch road"),
    ],
)
def test_slips_of_ocr_are_mended_and_real_words_left(prose, found, mended):
    texts = [*prose(2), "it was his, from a march", found]
    page = Page(0, [Line(text, 0, 300, 12, 10) for text in texts], is_recognised=True)
    mend_misreadings([page])
    assert [line.text for line in page.lines] == [*texts[:-1], mended]
