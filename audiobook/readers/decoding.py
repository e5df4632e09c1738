"""Turns a file's bytes into text."""

import codecs
import re
from pathlib import Path
from typing import BinaryIO

from bs4.dammit import EncodingDetector

from audiobook.errors import BookError

MEBIBYTE = 2**20
MAX_DOCUMENT_BYTES = 64 * MEBIBYTE

_SAMPLE_BYTES = 8192
_CONTEXT_BYTES = 256  # of ASCII, before the first byte that tells encodings apart
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
# What a browser takes these labels for. Bytes that spell out "UTF-16" in ASCII are not UTF-16.
_MEANT_BY_LABEL = {
    "ascii": "cp1252", "iso8859-1": "cp1252", "iso8859-9": "cp1254", "euc_kr": "cp949",
    "shift_jis_2004": "cp932", "utf-16": "utf-8", "utf-16-be": "utf-8", "utf-16-le": "utf-8",
}  # fmt: skip
# What books are saved in. Among rarer encodings, a lone "£" or "½" finds a false match.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-16-be", "utf-16-le", "utf-32-be", "utf-32-le"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "koi8-r", "mac-roman"),
    *("big5hkscs", "cp932", "cp949", "euc_jis_2004", "gb18030", "iso2022_jp_2"),
)
_CUT_OFF_PUNCTUATION = b"\xe2\x80"  # how UTF-8's dashes and quotation marks start
_MOST_CONTROL_CHARACTERS = 0.03  # as a share of a text's start
_CONTROL_CHARACTER = re.compile(r"[\x01-\x08\x0e-\x1a\x1c-\x1f]")
_UNSEEN = re.compile(r"[\0\ufeff]|\x1b\[[\d;]*m")  # The last is a terminal's colour code.


def read_text(path: Path, file: BinaryIO) -> str:
    """The text of a text file, with every line ended by a newline."""
    check_document_size(str(path), path.stat().st_size)
    data = file.read()
    text = _UNSEEN.sub("", decode(data))
    if is_binary(text):
        raise BookError(f"{path} is not plain text. Save it as text, or download it again.")
    return "\n".join(text.splitlines()) + "\n"


def check_document_size(name: str, size: int) -> None:
    if size > MAX_DOCUMENT_BYTES:
        raise BookError(
            f"{name} holds {size / MEBIBYTE:,.1f} MiB of text, over the limit of "
            f"{MAX_DOCUMENT_BYTES // MEBIBYTE} MiB for one document. Split it into smaller files."
        )


def decode(data: bytes, label: str = "") -> str:
    """A byte order mark is believed, and so is `label`, the name of a declared encoding."""
    data, marked = EncodingDetector.strip_byte_order_mark(data)
    encoding = marked or (label if label == "utf-8" else _detect(data, label))
    return data.decode(encoding, errors="audiobook-stray-byte")


def decode_markup(data: bytes) -> str:
    declared = EncodingDetector.find_declared_encoding(data, is_html=True)
    # An XML declaration that names no encoding means UTF-8.
    return decode(data, declared or ("utf-8" if data.startswith(b"<?xml") else ""))


def is_binary(text: str) -> bool:
    """Whether what should be text was compressed, encrypted or a picture instead."""
    start = text[:2000]
    return len(_CONTROL_CHARACTER.findall(start)) > _MOST_CONTROL_CHARACTERS * len(start)


def _detect(data: bytes, label: str) -> str:
    import chardet  # slow to load, and most EPUBs declare UTF-8
    from chardet.registry import lookup_encoding

    named = lookup_encoding(label) or ""
    declared = _MEANT_BY_LABEL.get(named, named)
    # chardet weighs only the start of what it is given, and a novel's first "£" may come late.
    first = _NOT_ASCII.search(data)
    start = max(0, first.start() - _CONTEXT_BYTES) if first else 0
    guess = chardet.detect(
        data[start - start % 4 :],  # UTF-16 and UTF-32 are cut between characters
        max_bytes=_SAMPLE_BYTES,
        # Editors that save as UTF-8 often leave an older declaration in place.
        include_encodings=(declared, "utf-8") if declared else _ENCODINGS,
        no_match_encoding=declared or "cp1252",
        compat_names=False,
    )
    return guess["encoding"] or declared or "utf-8"


def _stray_byte(error: UnicodeError) -> tuple[str, int]:
    """A bad byte costs one character. In UTF-8 it was nearly always pasted from Windows-1252."""
    assert isinstance(error, UnicodeDecodeError)
    bad = error.object[error.start : error.end]
    is_pasted = error.encoding == "utf-8" and bad != _CUT_OFF_PUNCTUATION
    return bad.decode("cp1252", "replace") if is_pasted else "\ufffd", error.end


codecs.register_error("audiobook-stray-byte", _stray_byte)
