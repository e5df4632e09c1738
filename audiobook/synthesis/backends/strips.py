"""A convolutional segment on a GPU through ONNX Runtime, in packed strips."""

import threading
from collections.abc import Sequence

from audiobook.engines.kokoro.lowerings.packing import (
    GAP_FRAMES,
    LADDER,
    pack,
    plan_strips,
    steps_dimension,
    unpack,
)
from audiobook.engines.kokoro.model_cache import Forms
from audiobook.engines.kokoro.operations import Feed, Segment
from audiobook.engines.kokoro.speech import Floats
from audiobook.synthesis.backends.kernels import kernel_cache
from audiobook.synthesis.backends.sessions import FixedShapes, Session
from audiobook.synthesis.devices import CompilingKernels, Setup


class StripRunner:
    def __init__(self, forms: Forms, segment: Segment, setup: Setup, half: bool) -> None:
        self.max_frames = setup.strip_frames - GAP_FRAMES
        self._ladder = [rung for rung in LADDER if rung <= setup.strip_frames]
        self._graph = forms.strip(segment, half)
        self._half = half
        self._segment = segment
        self._processor = setup.processor
        self._listener = forms.listener
        self._sessions: dict[int, Session] = {}
        self._compiling = threading.Lock()

    def run(self, feeds: Sequence[Feed]) -> list[Floats]:
        outputs: dict[int, Floats] = {}
        for strip in plan_strips([feed.frame_count for feed in feeds], self._ladder):
            members = [feeds[index] for index in strip.members]
            output = self._run(strip.frame_count, pack(self._segment, members, strip.frame_count))
            outputs.update(zip(strip.members, unpack(self._segment, members, output), strict=True))
        return [outputs[index] for index in range(len(feeds))]

    def _run(self, frame_count: int, inputs: dict[str, Floats]) -> Floats:
        with self._compiling:
            if frame_count not in self._sessions:
                self._listener(CompilingKernels(self._processor.label, finished=False))
                shapes = [*self._segment.inputs.values(), self._segment.output]
                sizes = {steps_dimension(each.rate): each.rate * frame_count for each in shapes}
                with kernel_cache(
                    self._graph, frame_count, self._processor, self._listener
                ) as kept:
                    fixed = FixedShapes(sizes, self._half, kept)
                    session = Session(self._graph, self._processor, fixed)
                    output = session.run(**inputs)[0]  # some providers compile only now
                self._sessions[frame_count] = session
                self._listener(CompilingKernels(self._processor.label, finished=True))
                return output
        return self._sessions[frame_count].run(**inputs)[0]
