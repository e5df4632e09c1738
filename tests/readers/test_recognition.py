"""A file is known by its content when its ending is wrong."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from audiobook import readers
from audiobook.errors import BookError
from audiobook.readers.recognition import format_of
from audiobook.reading import read_book
from tests import converting
from tests.documents import picture, zipped
from tests.formats import CHAPTERS, SUFFIXES, write_as

OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(9000)


@pytest.mark.parametrize("suffix", sorted(set(SUFFIXES) - {".txt", ".md"}))
def test_under_any_ending(tmp_path, suffix):
    for ending in (*SUFFIXES, ".doc", ".zip", ".cbz", ".download", ""):
        book = write_as(tmp_path, suffix, f"a{ending}")
        assert format_of(book) is readers.format_by_suffix(Path(f"a{suffix}")), ending


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_page_saved_as_doc_with_a_mark_and_a_prologue(tmp_path, encoding):
    page = '<?xml version="1.0"?>\n<!-- saved -->\n<HTML xmlns:o="office"><p>Rain.</p></HTML>'
    (tmp_path / "a.doc").write_text(page, encoding)
    assert format_of(tmp_path / "a.doc") is readers.HTML


@pytest.mark.parametrize(
    "text", ["A file that starts %PDF-1.4 is a PDF.", "<b>Rain</b> fell.", "PK was her name."]
)
@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_text_that_only_mentions_a_format_is_text(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert format_of(tmp_path / name) is readers.format_by_suffix(Path(name))


@pytest.mark.parametrize("suffix", [".txt", ".html"])
def test_a_long_text_is_a_book_and_a_short_one_a_failed_download(tmp_path, suffix):
    long = {title: text * 4 for title, text in CHAPTERS.items()}
    assert len(read_book(write_as(tmp_path, suffix, "a.epub", long), language="en").chapters) == 2
    with pytest.raises(BookError, match=f"not a PDF file.*failed download.*name it \\{suffix}"):
        read_book(write_as(tmp_path, suffix, "a.pdf"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\xeaDRMION\xee" + bytes(99), "KFX.*DRM-free"),
        (b"CONT\x02\0" + bytes(99), "KFX.*DRM-free"),
        (zipped({"CR!1.kfx": b"CONT"}), "KFX.*DRM-free"),
        (b"TPZ0\x0e", "Topaz"),
        (b"AT&TFORM\0\0\0\0DJVM", "DjVu.*export it as PDF"),
        (OFFICE, r"old Word \.doc.*save it as DOCX"),
        (OFFICE + "EncryptedPackage".encode("utf-16-le"), "password"),
        (b'<?xml version="1.0"?>\n<fulfillmentToken auth="user"/>', "acsm.*DRM-free"),
        (zipped({"1/01.jpg": picture(), "ComicInfo.xml": "<a/>"}), "comic book"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("name", ["a.epub", "a.txt", "a.docx", "a.bin"])
def test_an_unsupported_kind_is_named_with_what_to_do(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BookError, match=cause):
        read_book(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.cbr", b"Rar!\x1a\x07\0", "comic book"),
        ("a.rar", b"Rar!\x1a\x07\0", "unpack it"),
        ("a.zip", zipped({"a/book.epub": b"PK", "a/metadata.opf": ""}), "unpack it"),
        ("a.lit", b"ITOLITLS\1", "save it as EPUB"),
        ("a.jpg", picture(), "no kind of book that is read. Give EPUB, "),
        ("a.xlsx", zipped({"[Content_Types].xml": "", "xl/workbook.xml": ""}), "no kind of book"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BookError, match=cause):
        read_book(tmp_path / name)


def test_a_file_over_the_limit_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr(readers, "MAX_FILE_BYTES", 100)
    monkeypatch.setattr("audiobook.catalog.source.file_sha256", None)
    book = write_as(tmp_path, ".pdf")
    for use in (read_book, converting.run):
        with pytest.raises(BookError, match="over the limit"):
            use(book)


@given(st.sampled_from(SUFFIXES), st.integers(0, 3000), st.integers(0, 3000), st.binary(max_size=8))
def test_a_damaged_file_gets_a_format_or_a_message(tmp_path_factory, suffix, at, end, junk):
    book = write_as(tmp_path_factory.getbasetemp() / "damaged", suffix)
    data = book.read_bytes()
    book.write_bytes(data[:at] + junk + data[at + len(junk) : at + end])
    try:
        assert format_of(book).reader
    except BookError as error:
        assert book.name in str(error)


@pytest.mark.parametrize("tag", ["<head>", "<body>"])
def test_markdown_that_opens_with_a_tag_is_markdown(tmp_path, tag):
    (path := tmp_path / "notes.md").write_text(f"{tag} is where a page's *title* goes.")
    assert "is where a page's title goes." in read_book(path).chapters[0].text
