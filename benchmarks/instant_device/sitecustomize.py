"""Gives the worker of host_share.py a device that takes no time.

Python imports this at start-up, because the benchmark puts its folder on the worker's path.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from audiobook.engines.kokoro.model import Encoding, Model, SegmentRunner
from audiobook.engines.kokoro.model_cache import Forms
from audiobook.engines.kokoro.network import PROSODY, VOCODER
from audiobook.engines.kokoro.operations import Feed, Segment
from audiobook.engines.kokoro.speech import Floats, Integers
from audiobook.engines.kokoro.voices import NARRATOR, load_voice
from audiobook.events import ignore
from audiobook.synthesis.backends import loading, runtimes
from audiobook.synthesis.backends.strips import StripRunner
from audiobook.synthesis.backlog import FRAMES_PER_TOKEN
from audiobook.synthesis.devices import Setup

REAL_MODEL = loading.load_model(Setup(), Forms(ignore))


class Replay(StripRunner):
    """Packs and unpacks for real, and answers with the first feed's real output over and over."""

    def __init__(self, segment: Segment, setup: Setup, real: SegmentRunner) -> None:
        super().__init__(Forms(ignore), segment, setup, half=False)
        self._real, self._output = real, np.empty(0, np.float32)

    def run(self, feeds: Sequence[Feed]) -> list[Floats]:
        if not self._output.size:
            [heard] = self._real.run(feeds[:1])
            shape = self._segment.output
            self._output = np.resize(heard, (shape.rate * self._ladder[-1], shape.channels))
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


def load_model(setup: Setup, forms: Forms) -> Model:
    model = replace(
        REAL_MODEL,
        prosody=Replay(PROSODY, setup, REAL_MODEL.prosody),
        vocoder=Replay(VOCODER, setup, REAL_MODEL.vocoder),
    )
    model.speak([load_voice(NARRATOR).utterance("ðə tˈId kˈAm ɪn ˈOvəɹ ðə flˈæts.")])
    if setup.processor.runs_text_on_cpu:
        return replace(model, prosody=REAL_MODEL.prosody)
    return replace(model, recurrent=InstantRecurrent())


loading.load_model = load_model
runtimes.use_runtime = lambda backend: None
