"""PDFs that real programs made."""

import os
import re
import shutil
import subprocess
from collections import Counter

import pytest

from audiobook.reading import read_book


def words(chapters):
    return Counter(re.findall(r"\w+", " ".join(chapter.text for chapter in chapters).lower()))


def test_a_book_set_by_tex(shared):
    book = read_book(shared / "formats" / "pdf-tex-holmes.pdf")
    text = "\n\n".join(chapter.text for chapter in book.chapters)
    assert len(book.chapters) == 12
    assert book.chapters[2].title == "A Case Of Identity"
    assert "“MY dear fellow,” said Sherlock Holmes" in text
    assert "In his eyes she eclipses and predominates the whole of her sex." in text
    assert "A SCANDAL IN BOHEMIA" not in text


@pytest.mark.slow
@pytest.mark.parametrize("name", ["se-jekyll-hyde", "se-candide"])
def test_a_novel_that_calibre_printed_has_its_epubs_chapters_and_words(shared, tmp_path, name):
    if not shutil.which("ebook-convert"):
        pytest.skip("Calibre is not installed")
    epub, pdf = shared / "books" / f"{name}.epub", tmp_path / "book.pdf"
    headless = {"QTWEBENGINE_CHROMIUM_FLAGS": "--no-sandbox", "QT_QPA_PLATFORM": "offscreen"}
    command = ["ebook-convert", epub, pdf, "--pdf-page-numbers"]
    subprocess.run(command, check=True, capture_output=True, env=os.environ | headless)
    wanted, found = read_book(epub).chapters, read_book(pdf).chapters
    assert [chapter.title for chapter in found] == [chapter.title for chapter in wanted]
    differing = (words(wanted) - words(found)) + (words(found) - words(wanted))
    assert differing.total() <= 0.005 * words(wanted).total()
