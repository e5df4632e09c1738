"""One module, `toy_format`, and one row make a format work everywhere."""

import json
import shutil
import subprocess
import sys

import pytest

from audiobook import readers
from audiobook.book import BlockKind
from audiobook.cli import main
from audiobook.jobs.find_books import find_books
from audiobook.jobs.queue import Queue
from audiobook.jobs.watch import Inbox
from audiobook.jobs.watch_library import WatchLibrary
from audiobook.reading import read_book
from audiobook.settings import Settings
from tests.converting import run, titles_heard, write_book
from tests.epubs import skipped, texts
from tests.output.readalong.narrating import epubcheck_errors, highlights

ROW = readers.BookFormat("Toy", "tests.toy_format", (".toy",), b"TOY1")
STORY = """\
TOY1
Copyright 2020 Ann Writer. All rights reserved.
!The Door
It was shut.[1] She knocked <twice> & waited.
* * *
Nobody came.
[1] It was always shut.
!The Window
It was open.
"""
SENTENCES = [
    *("The Door", "It was shut.", "She knocked <twice> & waited.", "Nobody came."),
    *("The Window", "It was open."),
]


@pytest.fixture
def book(monkeypatch, tmp_path):
    monkeypatch.setattr(readers, "FORMATS", [*readers.FORMATS, ROW])
    (tmp_path / "shelf").mkdir()
    return write_book(tmp_path / "shelf", STORY, "story.toy")


def test_it_gets_chapters_notes_and_boilerplate_from_the_shared_code(book):
    read = read_book(book)
    assert texts(read)[:2] == ["The Door", "It was shut. She knocked <twice> & waited."]
    assert read.chapters[0].blocks[2].kind is BlockKind.SCENE_BREAK
    assert skipped(read) == [
        ("copyright or imprint", "Copyright 2020 Ann Writer. All rights reserved."),
        ("notes", "It was always shut."),
        ("note markers", "[1] [1]"),
    ]


def test_it_is_converted_with_a_read_along(book):
    m4b, read_along = run(book, read_along=True).outputs
    assert titles_heard(m4b) == ["The Door", "The Window"]
    played = list(highlights(read_along))
    assert [highlight.text for highlight in played] == SENTENCES
    assert len({highlight.page for highlight in played}) == 2


def test_its_read_along_is_a_valid_epub(book, needs, tmp_path):
    needs(shutil.which("epubcheck"), "EPUBCheck is not installed")
    assert not epubcheck_errors(run(book, read_along=True).outputs[-1], tmp_path)


def test_it_is_inspected_and_is_known_by_its_signature(book, monkeypatch, capsys):
    renamed = book.rename(book.with_suffix(".download"))
    monkeypatch.setattr(sys, "argv", ["audiobook", "inspect", "--json", str(renamed)])
    with pytest.raises(SystemExit):
        main()
    chapters = json.loads(capsys.readouterr().out)["chapters"]
    assert [chapter["title"] for chapter in chapters] == ["The Door", "The Window"]


def test_a_folder_gives_it_unless_a_better_format_lies_beside_it(book):
    assert find_books([book.parent]) == [book]
    better = write_book(book.parent)
    assert find_books([book.parent]) == [better]


def test_the_watch_folder_queues_it(book, tmp_path):
    with Queue() as queue:
        inbox = Inbox(book.parent, WatchLibrary(queue, tmp_path / "library", Settings()))
        inbox.poll(0)
        inbox.poll(10)
        assert [job.book for job in queue.jobs()] == [book]


def test_the_table_imports_no_reader():
    code = "import sys, audiobook.readers; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not [name for name in imported if name.startswith(("lxml", "audiobook.readers."))]
