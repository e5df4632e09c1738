"""A job stays with its book, and its choices with their text."""

from dataclasses import replace

import pytest

from audiobook.jobs.checking import check_new_jobs
from audiobook.settings import Settings
from tests import converting
from tests.converting import titles_heard
from tests.epubs import write_epub
from tests.jobs.running import run, statuses
from tests.stories import chapters_of, write_story

STORY, OTHER = chapters_of(1), chapters_of(2)
GROWN = {"Prologue": OTHER["Chapter 1"], **STORY, "Chapter 4": OTHER["Chapter 2"]}


@pytest.fixture
def book(tmp_path):
    return write_story(tmp_path / "old" / "book.md", STORY)


@pytest.mark.parametrize("overwrite", [False, True])
def test_a_retry_does_not_give_the_audiobook_to_another_book(queue, book, overwrite):
    queue.add([book], Settings(overwrite=overwrite))
    run(queue)
    before = book.with_suffix(".m4b").read_bytes()
    write_story(book, OTHER)
    queue.retry(1)
    run(queue)
    assert "another book" in queue.job(1).error
    assert book.with_suffix(".m4b").read_bytes() == before


def test_a_retry_does_not_replace_the_whole_with_a_chapter(queue, book):
    (output,) = converting.run(book).outputs
    queue.add([book], Settings(chapters=(1,)))
    check_new_jobs(queue)
    queue.retry(1)
    run(queue)
    assert "would lose “Chapter 2”" in queue.job(1).error
    assert titles_heard(output) == list(STORY)


@pytest.mark.parametrize("when", ["added", "changed", "done"])
def test_unticked_chapters_stay_out_and_new_ones_are_read(queue, book, when):
    queue.add([book], Settings(chapters=() if when == "changed" else (1, 3)))
    queue.change_settings(1, Settings(chapters=(1, 3)))
    if when == "done":
        run(queue)
        queue.retry(1)
    write_story(book, GROWN)
    run(queue)
    assert titles_heard(*queue.job(1).outputs) == [name for name in GROWN if name != "Chapter 2"]


def test_a_piece_that_was_put_back_stays_put_back(queue, tmp_path):
    def write(*hidden):
        pages = [f"<p>{text}</p>" for text in STORY.values()]
        pages[: len(hidden)] = (
            f"{p}<p hidden>{h}</p>" for p, h in zip(pages, hidden, strict=False)
        )
        return write_epub(tmp_path / "book.epub", pages)

    queue.add([write("", "The map was false.")], Settings(include=(1,)))
    write("Buy the sequel today.", "The map was false.")
    run(queue)
    job = queue.job(1)
    assert (job.status, job.settings.include) == ("done", (2,))


def test_choices_are_not_applied_to_another_book(queue, book):
    queue.add([book], Settings(chapters=(2,)))
    write_story(book, OTHER)
    run(queue)
    assert "another book" in queue.job(1).error


def test_numbers_stored_without_their_meaning_are_refused_once_the_book_changes(queue, book):
    queue.add([book], Settings(chapters=(2,)))
    queue.update([1], lambda job: replace(job, numbering=None, book_id=None))
    write_story(book, GROWN)
    run(queue)
    assert "Choose them again" in queue.job(1).error


def test_a_job_follows_a_renamed_folder(queue, book):
    queue.add([book], Settings(chapters=(2,)))
    folder = book.parent.rename(book.parent.with_name("new"))
    (folder / book.name).rename(folder / "novel.md")
    run(queue)
    assert (statuses(queue), queue.job(1).outputs) == (["done"], (folder / "novel.m4b",))
    assert titles_heard(folder / "novel.m4b") == ["Chapter 2"]
