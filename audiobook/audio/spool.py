"""A book's encoded audio, kept on disk until its length and its marks are known."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from audiobook.audio.aac import PACKET_SECONDS
from audiobook.paths import writing_in

_LENGTH_BYTES = 2


class Spool:
    """Packets in order: appended first, then read as often as need be."""

    def __init__(self, file: IO[bytes], folder: Path) -> None:
        self._file = file
        self._folder = folder
        self._packet_count = 0

    @property
    def seconds(self) -> float:
        """When the next clip's first sample will be heard."""
        return self._packet_count * PACKET_SECONDS

    def extend(self, packets: Iterable[bytes]) -> None:
        records = [len(packet).to_bytes(_LENGTH_BYTES) + packet for packet in packets]
        with writing_in(self._folder):
            self._file.write(b"".join(records))
            self._file.flush()
        self._packet_count += len(records)

    def __iter__(self) -> Iterator[bytes]:
        self._file.seek(0)
        for _ in range(self._packet_count):
            yield self._file.read(int.from_bytes(self._file.read(_LENGTH_BYTES)))


@contextmanager
def open_spool(folder: Path) -> Iterator[Spool]:
    """A spool in a file that the system removes however the process ends."""
    with writing_in(folder):
        file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115 - closed below
    try:
        yield Spool(file, folder)
    finally:
        with writing_in(folder):
            file.close()
