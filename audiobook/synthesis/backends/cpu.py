"""The convolutional segments on one CPU core."""

import sys
from collections.abc import Sequence

from audiobook.engines.kokoro.lowerings.cpu import CpuOperations
from audiobook.engines.kokoro.model_cache import Forms
from audiobook.engines.kokoro.operations import Feed, Segment
from audiobook.engines.kokoro.speech import Floats
from audiobook.synthesis.backends.sessions import Session


class CpuRunner:
    max_frames = sys.maxsize

    def __init__(self, forms: Forms, segment: Segment) -> None:
        self._segment = segment
        self._constants = forms.cpu_constants(segment)
        self._product = Session(forms.matrix_product())

    def run(self, feeds: Sequence[Feed]) -> list[Floats]:
        return [
            CpuOperations(self._constants, feed.style, self._multiply).run(
                self._segment, feed.inputs
            )
            for feed in feeds
        ]

    def _multiply(self, left: Floats, right: Floats) -> Floats:
        """ONNX Runtime's matrix product is faster than NumPy's on these shapes."""
        return self._product.run(left=left, right=right)[0]
