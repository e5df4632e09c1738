"""Finished clips on disk. Resuming a book is its plan minus what the store holds."""

import os
import struct
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from audiobook import remedies
from audiobook.errors import DeviceError
from audiobook.files import make_folder, make_room_for_file, remove, writing_in
from audiobook.paths import state_folder
from audiobook.speech import Clip

FORMAT_VERSION = 1
BYTES_PER_SECOND = 25_000  # of ordinary speech, once packed

# Sixteen bits span -2 to 2, which leaves 6 dB of headroom over the model's full scale.
_STEPS_PER_UNIT = 2**14
_HEADER = struct.Struct("<II")  # the body's length and checksum
_TOKEN_COUNT = struct.Struct("<I")


class ClipStore:
    """One file for each `Utterance.key`.

    A file is written in place and believed only if its checksum holds. So a kill or a power cut
    leaves nothing to clear away, and a torn clip is simply absent.
    """

    def __init__(self, since_ns: int = 0) -> None:
        """It does not contain the clips that were saved before `since_ns`."""
        self._since_ns = since_ns
        self.folder = state_folder() / "clips" / f"v{FORMAT_VERSION}"

    def __contains__(self, key: str) -> bool:
        """A quick look at the file's length; `load` has the last word."""
        try:
            with self._path(key).open("rb", buffering=0) as file:
                if self._since_ns and os.fstat(file.fileno()).st_mtime_ns < self._since_ns:
                    return False
                header = file.read(_HEADER.size)
                body_length = file.seek(0, 2) - _HEADER.size
        except OSError:
            return False
        return body_length > 0 and _HEADER.unpack(header)[0] == body_length

    def load(self, key: str) -> Clip | None:
        """The clip, or None if it is missing or damaged."""
        try:
            content = self._path(key).read_bytes()
        except OSError:
            return None
        body = content[_HEADER.size :]
        if content[: _HEADER.size] != _header(key, body):
            return None
        (token_count,) = _TOKEN_COUNT.unpack_from(body)
        durations = np.frombuffer(body, "<u4", token_count, _TOKEN_COUNT.size)
        steps = _unpack(body[_TOKEN_COUNT.size + durations.nbytes :])
        samples = np.divide(steps, _STEPS_PER_UNIT, dtype=np.float32)
        return Clip(samples, durations.astype(np.int64))

    def save(self, key: str, clip: Clip) -> None:
        if not np.isfinite(clip.samples).all():
            raise DeviceError(
                "The device returned broken audio.",
                remedies.USE_CPU,
                "the clips finished so far are kept.",
            )
        steps = np.rint(clip.samples * _STEPS_PER_UNIT).clip(-(2**15), 2**15 - 1).astype(np.int16)
        durations = clip.durations.astype("<u4")
        body = _TOKEN_COUNT.pack(len(durations)) + durations.tobytes() + _pack(steps)
        path = self._path(key)
        with writing_in(self.folder):
            make_folder(self.folder, path.parent)
            make_room_for_file(path)
            path.write_bytes(_header(key, body) + body)

    def remove(self, key: str) -> None:
        remove(self._path(key))

    def sizes(self) -> dict[str, int]:
        """Each clip's bytes, by its key."""
        sizes = {}
        for path in self.folder.glob("*/*.clip"):
            with suppress(FileNotFoundError):  # another process has just evicted it
                sizes[path.stem] = path.stat().st_size
        return sizes

    def size_bytes(self) -> int:
        return sum(self.sizes().values())

    def _path(self, key: str) -> Path:
        return self.folder / key[:2] / f"{key}.clip"


def _header(key: str, body: bytes) -> bytes:
    """The checksum covers the key too, so that a clip is good under its own name only."""
    return _HEADER.pack(len(body), zlib.crc32(body, zlib.crc32(key.encode())))


def _pack(steps: NDArray[np.int16]) -> bytes:
    """Halve speech without loss: neighbouring samples differ little, so high bytes are mostly 0."""
    differences = np.diff(steps, prepend=np.int16(0))
    zigzag = ((differences << 1) ^ (differences >> 15)).astype("<u2")
    low_bytes_then_high = zigzag.view(np.uint8).reshape(-1, 2).T.tobytes()
    compressor = zlib.compressobj(strategy=zlib.Z_RLE)
    return compressor.compress(low_bytes_then_high) + compressor.flush()


def _unpack(packed: bytes) -> NDArray[np.int16]:
    low, high = np.frombuffer(zlib.decompress(packed), np.uint8).reshape(2, -1)
    zigzag = high.astype(np.uint16) << 8 | low
    differences = (zigzag >> 1).astype(np.int16) ^ -(zigzag & 1).astype(np.int16)
    return np.cumsum(differences, dtype=np.int16)
