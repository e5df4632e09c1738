import json
import runpy

import pytest

from audiobook.errors import BookError
from audiobook.reading import read_book
from tests.converting import SAMPLE
from tests.epubs import titles


def test_the_sample_book():
    book = read_book(SAMPLE)
    assert titles(book) == ["The Lamp", "The Fog", "The Harbor"]
    assert sum(chapter.word_count for chapter in book.chapters) == 150
    assert book.metadata.cover.media_type == "image/png"
    assert not book.skipped


def test_every_real_book_matches_its_labels(shared):
    folder = shared / "books"
    faults = runpy.run_path(str(folder / "check.py"))["faults"]
    for name, expected in json.loads((folder / "expected.json").read_bytes()).items():
        if expected["refuse"]:
            with pytest.raises(BookError):
                read_book(folder / name)
            continue
        book = read_book(folder / name)
        report = {"chapters": [{"text": chapter.text} for chapter in book.chapters]}
        assert faults(report, expected) == [], name
        assert book.metadata.title == expected["title"]
        assert list(book.metadata.authors) == expected["authors"]
        assert book.metadata.language == expected["language"]
        assert bool(book.metadata.cover) >= expected["has_cover"], name
