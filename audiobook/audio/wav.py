"""WAV files, for short passages."""

from collections.abc import Iterable
from pathlib import Path

import av

from audiobook.audio.mastering import Pcm

_SIGNATURE = "Spoken by kokoro-audiobook"
_HEADER_BYTES = 256


def write_wav(path: Path, pieces: Iterable[Pcm], sample_rate: int) -> None:
    with av.open(str(path.absolute()), "w", "wav") as file:
        file.metadata["comment"] = _SIGNATURE
        stream = file.add_stream("pcm_s16le", sample_rate, layout="mono")
        file.start_encoding()
        for samples in filter(len, pieces):
            frame = av.AudioFrame.from_ndarray(samples[None], format="s16", layout="mono")
            frame.sample_rate = sample_rate
            file.mux(stream.encode(frame))
        file.mux(stream.encode(None))


def is_replaceable(path: Path) -> bool:
    """Whether the file is empty or came from `write_wav`, and so holds no one's recording."""
    with path.open("rb") as file:
        header = file.read(_HEADER_BYTES)
    return not header or _SIGNATURE.encode() in header
