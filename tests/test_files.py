from pathlib import Path

import pytest

from audiobook import files
from audiobook.errors import OutputError


@pytest.fixture
def held_open(monkeypatch):
    """Makes the next renames fail as they do on Windows while another program has the target."""
    refusals, replace = [], Path.replace

    def refusing(source, target):
        if refusals:
            error = PermissionError()
            error.winerror = refusals.pop()
            raise error
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", refusing)
    monkeypatch.setattr(files.time, "sleep", lambda seconds: None)
    return lambda times: refusals.extend([5] * times)


def test_a_brief_reader_is_waited_for_and_a_lasting_one_is_named(held_open, tmp_path):
    target = tmp_path / "book.m4b"
    held_open(2)
    with files.replacing(target) as scratch:
        scratch.write_text("first")

    held_open(100)
    with pytest.raises(OutputError, match="has it open"), files.replacing(target) as scratch:
        scratch.write_text("second")

    assert [path.read_text() for path in tmp_path.iterdir()] == ["first"]
