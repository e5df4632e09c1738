"""Kindle books, word processors' files, FB2 and HTML that cannot be read."""

import pytest

from audiobook.errors import BookError
from tests.documents import docx, fb2, mobi, odt, prose, zipped

TEXT = prose("sea") * 20
COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(1024)
ENTITIES = (
    '<!DOCTYPE a [<!ENTITY e0 "ha">'
    + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    + "]>"
)
FLOOD = 3_000_001


def half(data):
    return data[: len(data) // 2]


CASES = {
    "drm.azw": (lambda: mobi(TEXT, encryption=2), "Kindle DRM"),
    "cut.mobi": (lambda: half(mobi(TEXT)), "cut off"),
    "long.mobi": (lambda: mobi(TEXT, length=2**31), "over the limit"),
    "locked.docx": (lambda: COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le"), "password"),
    "old.docx": (lambda: COMPOUND_FILE, "DOCX"),
    "cut.docx": (lambda: half(docx(TEXT)), "cut off"),
    "bomb.docx": (lambda: docx(" " * 2**26), "over the limit"),
    "flood.docx": (lambda: docx("<w:p/>" * FLOOD), "over the limit"),
    "deep.docx": (lambda: docx("<w:p>" * 5000 + "</w:p>" * 5000), "damaged"),
    "locked.odt": (lambda: odt("", manifest="<file><encryption-data/></file>"), "password"),
    "cut.odt": (lambda: half(odt(TEXT)), "cut off"),
    "entities.odt": (lambda: zipped({"content.xml": f"{ENTITIES}<a>&e9;</a>"}), "XML entities"),
    "cut.rtf": (lambda: rb"{\rtf1 The lamp was", "cut off"),
    "deep.rtf": (lambda: rb"{\rtf1 " + b"{" * 5000 + b"}" * 5001, "nested too deeply"),
    "cut.fb2": (lambda: half(fb2(f"<p>{TEXT}</p>")), "cut off"),
    "entities.fb2": (lambda: ENTITIES.encode() + fb2("<p>&e9;</p>"), "XML entities"),
    "two.fb2.zip": (lambda: zipped({"a.fb2": fb2("A"), "b.fb2": fb2("B")}), "Unpack it"),
    "bomb.fb2.zip": (lambda: zipped({"a.fb2": fb2(" " * 2**26)}), "over the limit"),
    "flood.html": (lambda: b"<b>" * FLOOD, "over the limit"),
}


@pytest.mark.parametrize("name", CASES)
def test_the_message_names_the_file_and_the_cause(read_bytes, name):
    write, cause = CASES[name]
    with pytest.raises(BookError, match=cause) as refusal:
        read_bytes(name, write())
    assert name in str(refusal.value)
