import tempfile

from tests.documents import mobi, prose, said, skipped, titles


def with_positions(text):
    """Make each `filepos=@NAME` lead to the `<p id=NAME`."""
    for name in ("a", "b", "c", "d", "e"):
        text = text.replace(f"@{name}", f"@{name:9}")
    for name in ("a", "b", "c", "d", "e"):
        text = text.replace(f"@{name:9}", f"{text.find(f'<p id={name}'):010}")
    return text


def test_an_old_book_takes_its_chapters_from_its_printed_contents(read_bytes):
    pages = [
        "<p id=a>Part One</p>",
        f"<p id=b>ebb</p><p>{prose('sand')}</p>",
        f"<p id=c>flow</p><p>{prose('sea')}</p>",
        f"<p id=d>after</p><p>{prose('sky')}</p>",
        "<p id=e><a filepos=@a>Part One</a></p><blockquote><a filepos=@b>Ebb</a></blockquote>"
        "<blockquote><a filepos=@c>Flow</a></blockquote><p><a filepos=@d>After</a></p>",
    ]
    head = '<head><guide><reference type="toc" title="Contents" filepos=@e /></guide></head>'
    text = with_positions(f"<html>{head}<body>{'<mbp:pagebreak/>'.join(pages)}</body></html>")
    book = read_bytes("a.mobi", mobi(text))
    assert (book.metadata.title, book.metadata.authors) == ("The Light", ("Ada Wren",))
    assert titles(book) == ["Part One: Ebb", "Part One: Flow", "After"]
    assert skipped(book) == {"contents": "Part One Ebb Flow After"}


def test_nothing_is_left_in_the_temporary_folder(read_bytes, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    assert said(read_bytes("a.prc", mobi("<html><body><p>Café.</p></body></html>"))) == ["Café."]
    assert not [*scratch.iterdir()]


def test_a_palm_text_keeps_its_paragraphs(read_bytes):
    data = mobi("The lamp was lit.\n\nA ship came.").replace(b"BOOKMOBI", b"TEXtREAd")
    assert said(read_bytes("a.prc", data)) == ["The lamp was lit.", "A ship came."]
