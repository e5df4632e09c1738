"""AAC packets, encoded a clip at a time and joined by copying.

Every clip ends in silence, so its packets can follow any other clip's. That lets clips be encoded
side by side in any order, and puts each on a packet boundary, where its time is exact.
"""

from fractions import Fraction

import av
import numpy as np

from audiobook.audio.mastering import Pcm
from audiobook.errors import OutputError
from audiobook.kokoro.speech import SAMPLE_RATE

BIT_RATE = 64_000
BYTES_PER_SECOND = BIT_RATE // 8
PACKET_SAMPLES = 1024
PACKET_SECONDS = PACKET_SAMPLES / SAMPLE_RATE
# The mean silence that a join adds: one packet that primes the decoder, and half one of padding.
JOIN_SECONDS = 1.5 * PACKET_SECONDS


def configure(encoder: av.AudioCodecContext) -> None:
    encoder.sample_rate = SAMPLE_RATE
    encoder.time_base = Fraction(1, SAMPLE_RATE)
    encoder.layout = "mono"
    encoder.format = "fltp"
    encoder.bit_rate = BIT_RATE
    # On speech at this rate the fast coder is three times as quick, and no further from the input.
    encoder.options = {"aac_coder": "fast", "flags": "+bitexact"}


def encode(samples: Pcm) -> list[bytes]:
    """One packet that primes the decoder, then the samples, padded to a whole packet."""
    encoder = av.AudioCodecContext.create("aac", "w")
    configure(encoder)
    floats = np.zeros((1, max(len(samples), PACKET_SAMPLES)), np.float32)
    floats[0, : len(samples)] = samples / np.float32(2**15)
    frame = av.AudioFrame.from_ndarray(floats, format="fltp", layout="mono")
    frame.sample_rate = SAMPLE_RATE
    return [bytes(packet) for packet in (*encoder.encode(frame), *encoder.encode(None))]


def check_encoder() -> None:
    try:
        encode(np.zeros(PACKET_SAMPLES, np.int16))
    except (av.FFmpegError, av.codec.codec.UnknownCodecError) as error:
        raise OutputError(
            f"This build of PyAV cannot encode AAC ({error}). "
            "Install its standard wheel: pip install --force-reinstall av"
        ) from error
