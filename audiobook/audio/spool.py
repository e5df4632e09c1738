"""A book's encoded audio, kept on disk until its length and its marks are known."""

import io
import tempfile
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from audiobook.audio.codec import Codec
from audiobook.files import writing_in

_LENGTH_BYTES = 2


class Spool:
    """Packets in order, found by the time at which they are heard. One reader at a time."""

    def __init__(self, file: IO[bytes], folder: Path, codec: Codec) -> None:
        self.codec = codec
        self._file = file
        self._folder = folder
        self._packet_count = 0
        self._index = [(0, 0)]  # a packet's number and its place in the file, for each `extend`

    @property
    def seconds(self) -> float:
        """When the next clip's first sample will be heard."""
        return self._packet_count * self.codec.packet_seconds

    def extend(self, packets: Iterable[bytes]) -> None:
        records = [len(packet).to_bytes(_LENGTH_BYTES) + packet for packet in packets]
        with writing_in(self._folder):
            self._index.append((self._packet_count, self._file.seek(0, io.SEEK_END)))
            self._file.write(b"".join(records))
            self._file.flush()
        self._packet_count += len(records)

    def read(self, start_seconds: float, end_seconds: float) -> Iterator[bytes]:
        first = round(start_seconds / self.codec.packet_seconds)
        end = min(round(end_seconds / self.codec.packet_seconds), self._packet_count)
        nearest = bisect_right(self._index, first, key=lambda entry: entry[0]) - 1
        indexed, offset = self._index[nearest]
        self._file.seek(offset)
        for number in range(indexed, end):
            packet = self._file.read(int.from_bytes(self._file.read(_LENGTH_BYTES)))
            if number >= first:
                yield packet


@contextmanager
def open_spool(folder: Path, codec: Codec) -> Iterator[Spool]:
    """A spool in a file that the system removes however the process ends."""
    with writing_in(folder):
        file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115 - closed below
    try:
        yield Spool(file, folder, codec)
    finally:
        with writing_in(folder):
            file.close()
