"""Takes recordings from the audiobook that is being replaced.

Each chunk was encoded alone, so its packets can be copied wherever its line has not changed.
A correction then costs only the chunks that hold the word, even after the clips are gone.
"""

import threading
from bisect import bisect_right
from itertools import islice
from typing import NamedTuple

from audiobook import remedies
from audiobook.audio.container import read_packets
from audiobook.audio.spool import Spool
from audiobook.cancelling import stop_if_set
from audiobook.catalog.manifest import FileIdentity
from audiobook.catalog.timeline import ChunkTime, Part
from audiobook.conversion.plan import Line, Recording
from audiobook.errors import OutputError
from audiobook.output.destination import Destination

_PACKETS_AT_ONCE = 128


class _File(NamedTuple):
    part: Part
    identity: FileIdentity


class PacketReuse:
    """Seeking is inexact, so a file's packets are all put in `spool` when one is needed."""

    def __init__(self, destination: Destination, spool: Spool, cancel: threading.Event) -> None:
        self._folder = destination.path.parent
        self._hashes = destination.existing.hashes
        self._spool = spool
        self._cancel = cancel
        self._lock = threading.Lock()
        self._shifts: dict[_File, float] = {}  # from a time in the audiobook to one in the spool
        self._chunks: dict[str, tuple[ChunkTime, _File]] = {}
        for record in (each.manifest for each in destination.existing.audiobooks):
            files = [_File(part, record.files[part.name]) for part in record.parts]
            intact = set(filter(self._is_intact, files))
            ends = [part.end_seconds for part in record.parts]
            for chunk in (chunk for chapter in record.chapters for chunk in chapter.chunks):
                file = files[bisect_right(ends, (chunk.start_seconds + chunk.end_seconds) / 2)]
                if file in intact:
                    self._chunks[chunk.signature] = chunk, file

    def __contains__(self, line: Line) -> bool:
        return bool(self._chunks) and line.signature(self._spool.codec) in self._chunks

    def recording(self, line: Line) -> Recording:
        signature = line.signature(self._spool.codec)
        delivery = self._chunks[signature][0].delivery
        return Recording(line, self.packets(signature), delivery, synthesized=False)

    def packets(self, signature: str) -> list[bytes]:
        chunk, file = self._chunks[signature]
        with self._lock:
            stop_if_set(self._cancel)
            if file not in self._shifts:
                self._unpack(file)
            shift = self._shifts[file]
            return list(self._spool.read(chunk.start_seconds + shift, chunk.end_seconds + shift))

    def _unpack(self, file: _File) -> None:
        path, shift = self._folder / file.part.name, self._spool.seconds - file.part.start_seconds
        packets = read_packets(path, self._spool.codec.format)
        while batch := list(islice(packets, _PACKETS_AT_ONCE)):
            stop_if_set(self._cancel)
            self._spool.extend(batch)
        if not self._is_intact(file):
            raise OutputError(f"{path} changed while it was read.", remedies.RETRY)
        self._shifts[file] = shift

    def _is_intact(self, file: _File) -> bool:
        return self._hashes.matches(self._folder / file.part.name, file.identity)
