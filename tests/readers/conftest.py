import pytest

from audiobook.book import Notes
from audiobook.reading import read_book
from tests.epubs import write_epub


@pytest.fixture
def epub(tmp_path):
    """Write a book, and give its path."""
    return lambda *parts, **options: write_epub(tmp_path / "book.epub", *parts, **options)


@pytest.fixture
def read(epub):
    """Write a book, and read it."""

    def write_and_read(*parts, notes=Notes.SKIP, include=(), **options):
        return read_book(epub(*parts, **options), notes=notes, include=include)

    return write_and_read


@pytest.fixture
def read_file(tmp_path):
    def write_and_read(name, text, encoding="utf-8", **options):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_book(tmp_path / name, **options)

    return write_and_read


@pytest.fixture
def read_bytes(tmp_path):
    def write_and_read(name, data, **options):
        (tmp_path / name).write_bytes(data)
        return read_book(tmp_path / name, **options)

    return write_and_read
