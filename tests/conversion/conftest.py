import pytest

from tests.converting import write_book


@pytest.fixture
def book(tmp_path):
    return write_book(tmp_path)


@pytest.fixture
def short_parts(monkeypatch):
    """Parts of ten seconds, in place of a day."""
    monkeypatch.setattr("audiobook.output.parts.LONGEST_PART_SECONDS", 10)
