import shutil

import pytest

from tests.output.readalong.narrating import epubcheck_errors, write_tone
from tests.readers.conftest import epub

__all__ = ["epub"]


@pytest.fixture(scope="session")
def tone(tmp_path_factory):
    return write_tone(tmp_path_factory.mktemp("audio") / "tone.m4a", "aac")


@pytest.fixture
def result(tmp_path):
    return tmp_path / "read-along.epub"


@pytest.fixture
def errors(needs, tmp_path):
    needs(shutil.which("epubcheck"), "EPUBCheck is not installed")
    return lambda path: epubcheck_errors(path, tmp_path)
