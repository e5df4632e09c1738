"""Packets of AAC, MP3 or Opus, encoded a clip at a time and joined by copying.

Every clip ends in silence, so its packets can follow any other clip's. That lets clips be encoded
side by side in any order, and puts each on a packet boundary, where its time is exact.
"""

from dataclasses import dataclass, replace
from fractions import Fraction

import av
import numpy as np

from audiobook.audio import OUTPUT_SAMPLE_RATE
from audiobook.audio.mastering import Pcm
from audiobook.errors import OutputError
from audiobook.settings import Format


@dataclass(frozen=True)
class Codec:
    format: Format
    encoder_name: str
    bitrate: int  # kb/s
    packet_samples: int
    delay_samples: int  # of silence that the encoder puts first
    options: dict[str, str]
    sample_format: str = "fltp"
    # Silence before each clip, which brings a running decoder and a fresh encoder to one state.
    lead_samples: int = 0
    sample_rate: int = OUTPUT_SAMPLE_RATE

    @property
    def time_base(self) -> Fraction:
        return Fraction(1, self.sample_rate)

    @property
    def bytes_per_second(self) -> float:
        return self.bitrate * 1000 / 8

    @property
    def packet_seconds(self) -> float:
        return self.packet_samples / self.sample_rate

    @property
    def join_seconds(self) -> float:
        """The mean silence that a join adds: the delay, the lead and half a packet of padding."""
        return (self.delay_samples + self.lead_samples + self.packet_samples / 2) / self.sample_rate

    def configure(self, encoder: av.AudioCodecContext) -> None:
        encoder.sample_rate = self.sample_rate
        encoder.time_base = self.time_base
        encoder.layout = "mono"
        encoder.format = self.sample_format
        encoder.bit_rate = self.bitrate * 1000
        encoder.options = {**self.options, "flags": "+bitexact"}

    def encode(self, samples: Pcm) -> list[bytes]:
        """The delay, then the samples, padded to a whole packet."""
        encoder = av.AudioCodecContext.create(self.encoder_name, "w")
        assert isinstance(encoder, av.AudioCodecContext)
        self.configure(encoder)
        start = self.lead_samples
        floats = np.zeros((1, start + max(len(samples), self.packet_samples)), np.float32)
        floats[0, start : start + len(samples)] = samples / np.float32(2**15)
        frame = av.AudioFrame.from_ndarray(floats, format=self.sample_format, layout="mono")
        frame.sample_rate = self.sample_rate
        return [bytes(packet) for packet in (*encoder.encode(frame), *encoder.encode(None))]

    def silence(self, seconds: float) -> list[bytes]:
        return self.encode(np.zeros(round(seconds * self.sample_rate), np.int16))

    def check(self) -> None:
        try:
            self.silence(0)
        except (av.FFmpegError, av.codec.codec.UnknownCodecError) as error:
            raise OutputError(
                f"This build of PyAV cannot encode {self.format} files ({error}). "
                "Install its standard wheel: pip install --force-reinstall av"
            ) from error


# Each has a quick mode, about three times as fast as its default, so as to keep up with a GPU.
_CODECS = {
    Format.M4B: Codec(Format.M4B, "aac", 64, 1024, 1024, {"aac_coder": "fast"}),
    Format.MP3: Codec(Format.MP3, "libmp3lame", 64, 576, 1105, {"compression_level": "7"}),
    Format.OPUS: Codec(
        Format.OPUS, "libopus", 32, 480, 156, {"compression_level": "5"}, "flt", 480
    ),
}


def codec_for(file_format: Format, bitrate: int | None = None) -> Codec:
    codec = _CODECS[file_format]
    return replace(codec, bitrate=bitrate or codec.bitrate)
