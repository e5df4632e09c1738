"""The ZIP archive of an EPUB: its limits, its members and their addresses."""

import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO
from urllib.parse import unquote

from audiobook.errors import BookError
from audiobook.readers.decoding import MEBIBYTE, check_document_size, decode
from audiobook.readers.html.markup import member_key, resolve
from audiobook.readers.html.styles import MAX_STYLE_BYTES
from audiobook.readers.recognition import MAX_MEMBERS, stated_member_count

MAX_TEXT_BYTES = 512 * MEBIBYTE

_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError)
_PASSWORD_FLAG = 0x1
_UTF_8_NAME_FLAG = 0x800


class Archive:
    """Reads members on demand, and finds them despite their case or percent-encoding."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        self.path = path
        try:
            self._check_member_count(stated_member_count(file))
            self._zip = zipfile.ZipFile(file)
        except _ZIP_FAULTS as error:
            raise self._unreadable(file) from error
        members = self._zip.infolist()
        self._check_member_count(len(members))
        self._members = {member_key(_true_name(member)): member for member in members}
        self._names_by_loose_spelling = {_loosely(name): name for name in self._members}

    @property
    def names(self) -> Iterable[str]:
        return self._members

    def find(self, name: str) -> str | None:
        """The name of the member that `name` means."""
        return name if name in self._members else self._names_by_loose_spelling.get(_loosely(name))

    def locate(self, base: str, href: str) -> str | None:
        """As `resolve`, with the member spelled as the archive spells it."""
        address = resolve(base, href)
        if address is None:
            return None
        name, mark, fragment = address.partition("#")
        return self.find(address) or f"{self.find(name) or name}{mark}{fragment}"

    def spelling(self, name: str) -> str:
        """A member's name with its accents composed or not, as the book's links expect them."""
        return _true_name(self._members[name]).replace("\\", "/").lstrip("/")

    def size(self, name: str) -> int:
        return self._members[name].file_size

    def read(self, name: str) -> bytes:
        check_document_size(f"{name} in {self.path}", self.size(name))
        return b"".join(self.stream(name))

    def read_style_sheet(self, name: str) -> str:
        """A sheet that is missing or too large counts as empty."""
        is_usable = self.find(name) and self.size(name) <= MAX_STYLE_BYTES
        return decode(self.read(name), "utf-8") if is_usable else ""

    def stream(self, name: str) -> Iterator[bytes]:
        """A member's bytes, a little at a time."""
        member = self._members[name]
        if member.flag_bits & _PASSWORD_FLAG:
            raise BookError(f"{self.path} is locked with a password. Use a copy without one.")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise self.damaged(f"{name} is compressed in a way that EPUB does not allow")
        try:
            with self._zip.open(member) as stream:
                # Asking for a size keeps a member that understates its own from filling memory.
                while part := stream.read(MEBIBYTE):
                    yield part
        except _ZIP_FAULTS as error:
            raise self.damaged(f"{name} cannot be unpacked") from error

    def check_text_size(self, names: Iterable[str]) -> None:
        """Refuse too much text before any of it is unpacked."""
        sizes = {name: self.size(name) for name in names if name in self._members}
        for name, size in sizes.items():
            check_document_size(f"{name} in {self.path}", size)
        if (total := sum(sizes.values())) > MAX_TEXT_BYTES:
            raise BookError(
                f"{self.path} holds {total / MEBIBYTE:,.1f} MiB of text, over the limit of "
                f"{MAX_TEXT_BYTES // MEBIBYTE} MiB in all. Split it into volumes."
            )

    def damaged(self, cause: str) -> BookError:
        return BookError(f"{self.path} is damaged: {cause}. Download or export it again.")

    def _check_member_count(self, count: int) -> None:
        if count > MAX_MEMBERS:
            raise BookError(
                f"{self.path} has {count:,} archive members, over the limit of {MAX_MEMBERS:,}. "
                "Split it into volumes."
            )

    def _unreadable(self, file: BinaryIO) -> BookError:
        file.seek(0)
        if file.read(2) == b"PK":
            return self.damaged("the archive is cut off or corrupt")
        return BookError(f"{self.path} is not an EPUB. Download or export it again.")


def _true_name(member: zipfile.ZipInfo) -> str:
    """EPUB names are UTF-8, but zipfile takes them for CP437 where the packer did not say so."""
    if member.flag_bits & _UTF_8_NAME_FLAG:
        return member.filename
    return member.filename.encode("cp437", "replace").decode("utf-8", "replace")


def _loosely(name: str) -> str:
    return unquote(name).casefold()
