import contextlib
import random
import tracemalloc
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from audiobook.errors import BookError
from audiobook.reading import read_book
from tests.epubs import page, prose, skipped, texts, write_epub

MEBIBYTE = 2**20
EBB = "<p>Ebb.</p>"


def encryption(algorithm, name):
    return {
        "META-INF/encryption.xml": f"""<encryption><EncryptedData xmlns="urn:enc">
            <EncryptionMethod Algorithm="{algorithm}"/>
            <CipherData><CipherReference URI="{name}"/></CipherData></EncryptedData></encryption>"""
    }


def alter_members(path, suffix, **changes):
    """Change what the archive's directory says of members, which spares writing huge ones."""
    with zipfile.ZipFile(path, "a") as archive:
        for member in archive.infolist():
            if member.filename.endswith(suffix):
                for name, value in changes.items():
                    setattr(member, name, value)
        archive.comment = b"altered"
    return path


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.epub", None, "does not exist"),
        ("a.epub", b"", "is empty"),
        ("a.epub", b"Not found", "is not an EPUB"),
        ("a.txt", random.Random(1).randbytes(3000), "is not plain text"),
        ("a.txt", b" \n\n", "no text to narrate"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_that_are_no_book(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(BookError, match=cause):
        read_book(tmp_path / name)


def test_a_folder(tmp_path):
    with pytest.raises(BookError, match="is a folder"):
        read_book(tmp_path)


@pytest.mark.parametrize(
    ("pages", "files", "cause"),
    [
        ([EBB], {"OPS/package.opf": None}, "not an EPUB"),
        ([EBB], {"OPS/package.opf": "nothing"}, "package.opf cannot be read"),
        ([EBB], encryption("http://www.w3.org/2001/04/xmlenc#aes128-cbc", "OPS/1.xhtml"), "DRM"),
        ([EBB, random.Random(1).randbytes(3000)], {}, "DRM"),
        (['<img src="a.png"/>'], {}, "pages are pictures"),
        (["<h1>The Tide</h1>", *['<img src="a.png"/>'] * 9], {}, "pages are pictures"),
        ([], {}, "no text to narrate"),
        (['<p epub:type="colophon">Ours.</p>'], {}, "only this: copyright or imprint"),
    ],
)
def test_books_that_cannot_be_narrated(read, pages, files, cause):
    with pytest.raises(BookError, match=cause):
        read(pages, files=files)


def test_a_page_too_deep_for_the_parser_is_refused_and_never_cut(read):
    pages = ["<html>" + "<div>" * 3000 + "Ebb."]
    if etree.LIBXML_VERSION < (2, 12):  # as in lxml's wheel for Windows, which has no such limit
        assert read(pages).chapters[0].text == "Ebb."
    else:
        with pytest.raises(BookError, match="cannot be read"):
            read(pages)


def test_a_cut_off_archive(epub):
    path = epub([prose()])
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(BookError, match="cut off"):
        read_book(path)


@pytest.mark.parametrize(
    ("pages", "changes", "cause"),
    [
        (1, {"file_size": 64 * MEBIBYTE + 1}, "limit of 64 MiB"),
        (9, {"file_size": 60 * MEBIBYTE}, "limit of 512 MiB"),
        (1, {"file_size": 10}, "cannot be unpacked"),
        (1, {"flag_bits": 1}, "password"),
    ],
)
def test_members_over_a_limit_or_unreadable(epub, pages, changes, cause):
    with pytest.raises(BookError, match=cause):
        read_book(alter_members(epub([EBB] * pages), ".xhtml", **changes))


def test_a_text_file_over_the_limit(tmp_path):
    with (tmp_path / "a.txt").open("wb") as file:
        file.truncate(64 * MEBIBYTE + 1)
    with pytest.raises(BookError, match="limit of 64 MiB"):
        read_book(tmp_path / "a.txt")


def test_too_many_members(read):
    with pytest.raises(BookError, match="limit of 50,000"):
        read([EBB], files={str(number): "" for number in range(50_000)})


@pytest.mark.parametrize("content", [None, ""])
def test_a_missing_chapter_is_refused_and_another_missing_page_is_listed(read, content):
    missing = {"OPS/1.xhtml": content}
    with pytest.raises(BookError, match="“Flood” is missing"):
        read([EBB, EBB], [("Flood", "1.xhtml")], files=missing)
    book = read([EBB, EBB], [("Cover", "1.xhtml")], files=missing)
    assert skipped(book) == [("file missing from the book", "OPS/1.xhtml")]


@pytest.mark.parametrize(
    "options",
    [
        {"manifest": '<item id="f" href="gone.otf" media-type="font/otf"/>'},
        {"manifest": '<item id="n" href="gone.ncx" media-type="application/x-dtbncx+xml"/>'},
        {"files": encryption("http://www.idpf.org/2008/embedding", "OPS/font.otf")},
        {"files": {"META-INF/rights.xml": "<rights/>", "mimetype": None}},
        {"files": {"META-INF/container.xml": None}},
        {"files": {"OPS/1.xhtml": None, "ops/1.XHTML": page(EBB)}},
        {"files": {"OPS/1.xhtml": None, "OPS\\%31.xhtml": page(EBB)}},
        {
            "files": {
                "OPS/package.opf": """<package><metadata><dc-metadata><dc:Title>Tide</dc:Title>
                    </dc-metadata></metadata><manifest><item id="a" href="%31.xhtml"/></manifest>
                    <spine toc="gone"><itemref idref="a"/><itemref idref="a"/><itemref idref="b"/>
                    </spine></package>""".encode("utf-16")
            }
        },
    ],
)
def test_faults_that_are_no_reason_to_refuse(read, options):
    assert texts(read([EBB], **options)) == ["Ebb."]


def test_pictures_are_never_unpacked(epub):
    manifest = '<item id="a" href="a.png" media-type="image/png"/>'
    path = epub([EBB], manifest=manifest, files={"OPS/a.png": bytes(20 * MEBIBYTE)})
    tracemalloc.start()
    read_book(path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 5 * MEBIBYTE


@settings(max_examples=200)
@given(position=st.integers(0, 2000), byte=st.integers(0, 255))
def test_a_damaged_byte_gives_the_book_or_a_refusal(tmp_path_factory, position, byte):
    path = write_epub(tmp_path_factory.getbasetemp() / "damaged.epub", [EBB], [("Ebb", "1.xhtml")])
    data = bytearray(path.read_bytes())
    data[position % len(data)] = byte
    path.write_bytes(data)
    with contextlib.suppress(BookError):
        assert texts(read_book(path)) == ["Ebb."]
