"""Files that real programs wrote."""

import os
import shutil
import subprocess
from collections import Counter

import pytest

from audiobook.reading import read_book
from tests.documents import said, titles

MOST_WORDS_CHANGED = 0.005  # as a share of the EPUB's


@pytest.mark.parametrize(
    ("name", "title", "chapters", "phrase"),
    [
        ("azw3-alice-calibre.azw3", "Alice", 12, "was beginning to get very tired"),
        ("docx-alice-calibre.docx", "Alice", 12, "was beginning to get very tired"),
        ("rtf-metamorphosis.rtf", "Metamorphosis", 3, "woke from troubled dreams"),
        ("html-war-of-the-worlds.htm", "The War of the Worlds", 28, "No one would have believed"),
    ],
)
def test_the_shared_samples(shared, name, title, chapters, phrase):
    book = read_book(shared / "formats" / name)
    assert book.metadata.title.startswith(title)
    assert len(book.chapters) == chapters
    assert phrase in " ".join(said(book))


def convert(source, target):
    if target.suffix == ".odt":
        convert(source, word := target.with_suffix(".docx"))
        profile = f"-env:UserInstallation={(target.parent / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", "odt", word]
    else:
        command = ["ebook-convert", source, target]
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    headless = {"QTWEBENGINE_CHROMIUM_FLAGS": "--no-sandbox", "QT_QPA_PLATFORM": "offscreen"}
    subprocess.run(
        command, cwd=target.parent, env=os.environ | headless, check=True, capture_output=True
    )
    if target.suffix == ".htmlz":
        shutil.unpack_archive(target, target.parent, "zip")
        return target.with_name("index.html")
    return target


@pytest.mark.slow
@pytest.mark.parametrize("novel", ["se-jekyll-hyde", "se-candide"])
@pytest.mark.parametrize("suffix", ["azw3", "mobi", "docx", "odt", "rtf", "fb2", "htmlz"])
def test_a_converted_novel_has_its_epubs_chapters_and_words(shared, tmp_path, novel, suffix):
    source = shared / "books" / f"{novel}.epub"
    original, copy = read_book(source), read_book(convert(source, tmp_path / f"book.{suffix}"))
    # Calibre's RTF and FB2 do not mark the subtitle under a chapter's number.
    parts = 1 if suffix in ("rtf", "fb2") else None
    expected = [title.split(":")[:parts] for title in titles(original)]
    assert [title.split(":")[:parts] for title in titles(copy)] == expected
    wanted, found = (Counter(" ".join(said(book)).casefold().split()) for book in (original, copy))
    changed = max((wanted - found).total(), (found - wanted).total())
    assert changed <= MOST_WORDS_CHANGED * wanted.total()
