"""The ZIP file being written."""

import time
import zipfile
from collections.abc import Iterable
from pathlib import Path

from audiobook.output.readalong.xml import serialize
from audiobook.readers.html.markup import Element


class Output(zipfile.ZipFile):
    def __init__(self, path: Path) -> None:
        super().__init__(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False)
        self.writestr("mimetype", "application/epub+zip", zipfile.ZIP_STORED)

    def write_xml(self, name: str, root: Element) -> None:
        self.writestr(name, serialize(root))

    def write_audio(self, name: str, path: Path) -> None:
        """Stored as it is, so that a player can seek in it."""
        self.write(path, name, zipfile.ZIP_STORED)

    def write_stream(self, name: str, parts: Iterable[bytes], size: int) -> None:
        member = zipfile.ZipInfo(name, time.localtime()[:6])
        member.compress_type, member.file_size = zipfile.ZIP_DEFLATED, size
        with self.open(member, "w") as stream:
            stream.writelines(parts)
