"""What goes into the model and what comes out of it."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from audiobook import remedies
from audiobook.engines.kokoro.vocabulary import BOUNDARY_TOKEN, MAX_TOKENS, TOKEN_IDS
from audiobook.errors import UsageError

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]

SAMPLE_RATE = 24_000
SAMPLES_PER_FRAME = 600
FRAMES_PER_SECOND = SAMPLE_RATE // SAMPLES_PER_FRAME
# Part of every clip's key: raise it with any change that a listener could hear.
MODEL_VERSION = 1


@dataclass(frozen=True, eq=False)
class Utterance:
    """One input of the model."""

    tokens: Integers  # with the boundary token at each end
    style: Floats  # [256]: the decoder's half, then the prosody's
    speed: float

    @cached_property
    def key(self) -> str:
        """Names the sound: equal keys give equal audio, on whichever device."""
        header = f"{MODEL_VERSION} {float(self.speed)!r} ".encode()
        content = self.style.astype("<f4").tobytes() + self.tokens.astype("u1").tobytes()
        return hashlib.sha256(header + content).hexdigest()[:32]


@dataclass(frozen=True, eq=False)
class Clip:
    """The model's own audio for one utterance, silence at both ends included."""

    samples: Floats
    durations: Integers  # frames for each of the utterance's tokens


@dataclass(frozen=True, eq=False)
class Voice:
    name: str
    language: str  # "en-us", "en-gb", "es", "fr", "it", "pt", "hi", "zh" or "ja"
    styles: Floats  # [510, 256]: a row for each length of utterance

    def utterance(self, phonemes: str, speed: float = 1.0) -> Utterance:
        """`phonemes` in this voice; each character becomes one token."""
        if unknown := sorted(set(phonemes) - TOKEN_IDS.keys()):
            raise UsageError(
                f"Kokoro has no sound for {' '.join(map(repr, unknown))}.", remedies.SEE_SYMBOLS
            )
        if not 0 < len(phonemes) <= MAX_TOKENS:
            raise UsageError(f"Give 1 to {MAX_TOKENS} phonemes at a time, not {len(phonemes)}.")
        tokens = [BOUNDARY_TOKEN, *(TOKEN_IDS[symbol] for symbol in phonemes), BOUNDARY_TOKEN]
        return Utterance(np.array(tokens, np.int64), self.styles[len(phonemes) - 1], speed)
