"""Which files of a folder, or of a watch folder, are taken."""

import pytest

from audiobook.errors import BookError
from audiobook.jobs.find_books import find_books
from tests.formats import CHAPTERS, SUFFIXES, write_as
from tests.jobs.running import statuses
from tests.jobs.test_watch import Watch

DOCUMENTS = (".docx", ".html", ".odt", ".pdf", ".rtf")


@pytest.fixture
def watch(queue, tmp_path):
    (tmp_path / "inbox").mkdir()
    return Watch(queue, tmp_path / "inbox")


def books_of(watch):
    return [job.book.name for job in watch.queue.jobs()]


def test_of_one_book_in_every_format_the_best_is_taken(tmp_path):
    for book in [write_as(tmp_path, suffix) for suffix in SUFFIXES]:
        heard = []
        assert find_books([tmp_path], heard.append, documents=True) == [book] and not heard
        book.unlink()


def test_a_format_that_cannot_be_read_gives_way(tmp_path):
    (tmp_path / "story.azw").write_bytes(b"\xeaDRMION\xee")
    text = write_as(tmp_path, ".txt")
    assert find_books([tmp_path]) == [text]


def test_documents_are_named_and_taken_only_on_request_or_by_name(tmp_path):
    documents = [write_as(tmp_path, suffix, f"{suffix[1:]}{suffix}") for suffix in DOCUMENTS]
    documents += [write_as(tmp_path, ".rtf", "x.doc"), write_as(tmp_path, ".pdf", "y.txt")]
    with pytest.raises(BookError, match=r"only documents.*--documents"):
        find_books([tmp_path])
    book, heard = write_as(tmp_path, ".epub", "z.pdf"), []
    assert find_books([tmp_path], heard.append) == [book]
    assert [event.path for event in heard] == documents
    assert all("--documents" in str(event.reason) for event in heard)
    assert find_books([tmp_path], documents=True) == [*documents, book]
    assert find_books(documents) == documents


def test_text_with_no_ending_and_an_unfinished_download_are_no_books(tmp_path):
    write_as(tmp_path, ".txt", "LICENSE")
    write_as(tmp_path, ".epub", "a.epub.part")
    book = write_as(tmp_path, ".epub", "download")
    assert find_books([tmp_path]) == [book]


@pytest.mark.parametrize("ending", ["_files", "-Dateien"])
def test_a_saved_pages_folder_holds_no_books(tmp_path, ending):
    page = write_as(tmp_path, ".html", "News.htm")
    write_as(tmp_path, ".html", f"News{ending}/frame.html")
    write_as(tmp_path, ".txt", f"News{ending}/f.txt")
    book = write_as(tmp_path, ".txt", f"my{ending}/story.txt")
    assert find_books([tmp_path], documents=True) == [page, book]
    assert find_books([tmp_path]) == [book]


def test_a_watch_leaves_documents_alone(watch):
    for suffix in DOCUMENTS:
        write_as(watch.folder, suffix, f"{suffix[1:]}{suffix}")
    assert watch.convert() == []


@pytest.mark.parametrize("name", ["story.epub", "other/The Story.epub"])
@pytest.mark.parametrize("is_removed", [False, True])
def test_a_better_format_of_a_converted_book_is_not_converted(watch, name, is_removed):
    text = write_as(watch.folder, ".txt")
    made = watch.convert()
    if is_removed:
        text.unlink()
        watch.queue.remove(1)
    write_as(watch.folder, ".epub", name)
    for _ in range(2):
        assert watch.convert() == made
        assert books_of(watch) == ([] if is_removed else ["story.txt"])
        watch.restart()


def test_a_better_format_takes_the_place_of_one_that_waits(watch):
    write_as(watch.folder, ".txt")
    watch.wait()
    write_as(watch.folder, ".fb2.zip")
    assert len(watch.convert()) == 1 and books_of(watch) == ["story.fb2.zip"]


def test_a_good_format_is_taken_after_one_that_failed(watch):
    (watch.folder / "story.txt").write_bytes(bytes(range(256)))
    watch.convert()
    write_as(watch.folder, ".epub")
    assert len(watch.convert()) == 1 and statuses(watch.queue)[-1] == "done"


def test_a_book_that_has_grown_is_converted_in_any_format(watch):
    text = write_as(watch.folder, ".txt")
    watch.convert()
    text.unlink()
    more = CHAPTERS | {"Chapter 3": "In the morning the boats came home with a good catch. " * 8}
    write_as(watch.folder, ".epub", chapters=more)
    assert len(watch.convert()) == 1 and books_of(watch) == ["story.epub"]
