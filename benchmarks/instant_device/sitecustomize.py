"""Gives the worker of host_share.py a device that takes no time.

Python imports this at start-up, because the benchmark puts its folder on the worker's path.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from audiobook.engines import load_voice
from audiobook.engines.kokoro import runners
from audiobook.engines.kokoro.engine import NARRATOR, StyledVoice
from audiobook.engines.kokoro.model import Encoding, Model, SegmentRunner
from audiobook.engines.kokoro.model_cache import ModelCache
from audiobook.engines.kokoro.network import PROSODY, VOCODER
from audiobook.engines.kokoro.operations import Feed, Segment
from audiobook.engines.kokoro.runners import StripRunner
from audiobook.engines.kokoro.tokens import FRAMES_PER_TOKEN
from audiobook.events import ignore
from audiobook.hardware import Setup
from audiobook.settings import Device
from audiobook.speech import Floats, Integers
from audiobook.synthesis.backends import BACKENDS

REAL_MODEL = runners.load_model(Setup(), ModelCache(ignore))


class Replay(StripRunner):
    """Packs and unpacks for real, and answers with the first feed's real output over and over."""

    def __init__(self, segment: Segment, setup: Setup, real: SegmentRunner) -> None:
        super().__init__(ModelCache(ignore), segment, setup, half=False)
        self._real, self._output = real, np.empty(0, np.float32)

    def run(self, feeds: Sequence[Feed]) -> list[Floats]:
        if not self._output.size:
            [heard] = self._real.run(feeds[:1])
            shape = self._segment.output
            self._output = np.resize(heard, (shape.rate * self._lengths[-1], shape.channels))
        return super().run(feeds)

    def _run(self, frame_count: int, inputs: dict[str, Floats]) -> Floats:
        return self._output[: frame_count * self._segment.output.rate]


class InstantRecurrent:
    def __init__(self) -> None:
        self._features = np.random.default_rng(0).standard_normal((4096, 640), np.float32) * 0.1

    def encode(self, tokens: Sequence[Integers], styles: Sequence[Floats]) -> list[Encoding]:
        frames = np.diff(np.rint(np.arange(513) * FRAMES_PER_TOKEN)).astype(np.float32)
        lengths = map(len, tokens)
        return [Encoding(frames[:n], self._features[:n], self._features[:n, :512]) for n in lengths]

    def contexts(self, prosody: Sequence[Floats]) -> list[Floats]:
        return [each[:, :512] for each in prosody]


def load_model(setup: Setup, cache: ModelCache) -> Model:
    model = replace(
        REAL_MODEL,
        prosody=Replay(PROSODY, setup, REAL_MODEL.prosody),
        vocoder=Replay(VOCODER, setup, REAL_MODEL.vocoder),
    )
    voice = cast(StyledVoice, load_voice(NARRATOR))
    model.speak([voice.utterance("ðə tˈId kˈAm ɪn ˈOvəɹ ðə flˈæts.")])
    if not BACKENDS[setup.processor.backend].runs_lstms:
        return replace(model, prosody=REAL_MODEL.prosody)
    return replace(model, recurrent=InstantRecurrent())


runners.load_model = load_model
BACKENDS[Device.CUDA].runtime = None
