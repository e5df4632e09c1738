from tests.formats import SUFFIXES, write_as


def test_a_file_of_every_format_can_be_dropped(user, tmp_path):
    books = [write_as(tmp_path / suffix[1:], suffix) for suffix in SUFFIXES]
    user.drop(*books)
    user.wait_until_read(len(books))
    assert [(job.book, job.error) for job in user.jobs] == [(book, None) for book in books]
    assert len({job.summary.word_count for job in user.jobs}) == 1
    page = user.open_book(SUFFIXES.index(".pdf"))
    assert page.chapters.table.rowCount() == 2


def test_a_folder_gives_its_documents_only_with_the_tick(user, tmp_path):
    folder = tmp_path / "shelf"
    book, document = write_as(folder, ".fb2"), write_as(folder, ".pdf", "invoice.pdf")
    user.drop(folder)
    notice = user.window.notices.problem.message
    user.wait_until(lambda: user.jobs and notice.text())
    assert notice.text().startswith("invoice.pdf was not added") and "Settings" in notice.text()
    assert [job.book for job in user.jobs] == [book]

    user.window.go_to("settings")
    user.window.settings.documents.click()
    user.drop(folder)
    user.wait_until(lambda: [job.book for job in user.jobs] == [book, document])
