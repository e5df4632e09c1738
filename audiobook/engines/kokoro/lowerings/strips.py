"""The network as an ONNX graph over a packed strip, for GPUs.

`owners` [slots, frames] says whose each frame is. A norm sums with it, and spreads each
utterance's scale and shift back with it, which leaves zeros in the gaps: the very padding that the
next convolution expects. An utterance's extra last step lies in the first frame of its gap.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from audiobook.engines.kokoro.lowerings.onnx_graph import Graph
from audiobook.engines.kokoro.lowerings.packing import SLOTS, steps_dimension
from audiobook.engines.kokoro.operations import (
    NORM_EPSILON,
    STYLE_SIZE,
    Operations,
    Segment,
    Shape,
    SnakeLayer,
)
from audiobook.engines.kokoro.weights import Weights

_TO_THE_END = 1 << 30


def strip_graph(segment: Segment, weights: Weights, half: bool) -> Graph:
    """With `half`, everything but the inputs, the output and the norms' sums is fp16."""
    graph = Graph(segment.name)
    ops = _StripOperations(graph, weights, np.float16 if half else np.float32)
    inputs = {name: ops.input(name, shape) for name, shape in segment.inputs.items()}
    ops.output(segment.define(ops, **inputs))
    return graph


@dataclass(frozen=True)
class _Value:
    name: str  # of a tensor [1, channels, steps]
    shape: Shape
    gaps_are_zero: bool = False


class _StripOperations(Operations[_Value]):
    def __init__(self, graph: Graph, weights: Weights, dtype: type[np.floating[Any]]) -> None:
        self._g = g = graph
        self._weights = weights
        self._dtype = dtype
        self._owners = g.input("owners", np.float32, [SLOTS, steps_dimension(1)])
        self._styles = g.input("styles", np.float32, [STYLE_SIZE, SLOTS])
        # A strip ends in a gap, so nothing wraps round.
        delayed = self._roll(self._owners, 1, axis=1)
        self._heads = g("Relu", g("Sub", self._owners, delayed))  # each utterance's first frame
        self._tails = g("Relu", g("Sub", delayed, self._owners))  # the frame after its last
        self._moments: dict[str, tuple[str, str]] = {}

    def input(self, name: str, shape: Shape) -> _Value:
        g = self._g
        x = self._narrow(g.input(name, np.float32, [steps_dimension(shape.rate), shape.channels]))
        x = g("Reshape", g("Transpose", x, perm=[1, 0]), [1, shape.channels, -1])
        return _Value(x, shape, gaps_are_zero=True)

    def output(self, x: _Value) -> None:
        y = self._g("Transpose", self._g("Reshape", x.name, [x.shape.channels, -1]), perm=[1, 0])
        self._g.output("output", self._widen(y), [steps_dimension(x.shape.rate), x.shape.channels])

    def conv(self, x: _Value, layer: str, dilation: int = 1) -> _Value:
        weight = self._weights[f"{layer}.weight"]
        outputs, inputs, kernel = weight.shape
        bias = self._weights.get(f"{layer}.bias", np.zeros(outputs))
        y = self._g(
            "Conv",
            x.name if kernel == 1 or x.gaps_are_zero else self._zero_gaps(x).name,
            self._typed(weight),
            self._typed(bias),
            kernel_shape=[kernel],
            dilations=[dilation],
            pads=[kernel // 2 * dilation] * 2,
            group=x.shape.channels // inputs,
        )
        return _Value(y, replace(x.shape, channels=outputs))

    def norm(self, x: _Value, layer: str) -> _Value:
        g = self._g
        if x.name not in self._moments:
            self._moments[x.name] = self._mean_and_deviation(x)
        mean, deviation = self._moments[x.name]
        gain_weight, shift_weight = np.split(self._weights[f"{layer}.fc.weight"], 2)
        gain_bias, shift_bias = np.split(self._weights[f"{layer}.fc.bias"][:, None], 2)
        scale = g("Div", g("Add", g("MatMul", gain_weight, self._styles), gain_bias + 1), deviation)
        shift = g("Add", g("MatMul", shift_weight, self._styles), shift_bias)
        shift = g("Sub", shift, g("Mul", mean, scale))

        scale, shift = (self._narrow(self._spread(each, x.shape)) for each in (scale, shift))
        y = self._from_frames(g("Add", g("Mul", self._by_frame(x), scale), shift), x.shape)
        return self._zero_gaps(y) if x.shape.extra_steps else replace(y, gaps_are_zero=True)

    def _mean_and_deviation(self, x: _Value) -> tuple[str, str]:
        """Each [channels, slots], in fp32."""
        g, shape = self._g, x.shape
        frames = g("ReduceSum", self._owners, [1])
        steps = g("Add", g("Mul", frames, _single(shape.rate)), _single(shape.extra_steps))
        steps = g("Max", steps, _single(1))  # an empty slot has none
        owners, tails = (
            g("Transpose", g("Div", each, steps), perm=[1, 0])
            for each in (self._owners, self._tails)
        )

        def average(values: str) -> str:
            total = g("MatMul", g("ReduceSum", values, [2], keepdims=0), owners)
            if not shape.extra_steps:
                return total
            first_steps = g("Reshape", g("Slice", values, [0], [1], [2]), [shape.channels, -1])
            return g("Add", total, g("MatMul", first_steps, tails))

        # Centring before squaring keeps the variance true where a GPU rounds its products to TF32.
        wide = self._widen(self._by_frame(x))
        mean = average(wide)
        centred = g("Sub", wide, self._spread(mean, shape))
        variance = average(g("Mul", centred, centred))
        return mean, g("Sqrt", g("Add", variance, _single(NORM_EPSILON)))

    def _spread(self, by_slot: str, shape: Shape) -> str:
        """[channels, slots] -> [channels, frames, 1], with zeros in the gaps."""
        g = self._g
        reach = g("Add", self._owners, self._tails) if shape.extra_steps else self._owners
        return g("Reshape", g("MatMul", by_slot, reach), [shape.channels, -1, 1])

    def snake_conv(self, x: _Value, layer: SnakeLayer, onto: _Value | None) -> _Value:
        g, y, frequency = self._g, self.norm(x, layer.norm), self._weights[layer.alpha][:, None]
        wave = g("Sin", g("Mul", y.name, self._typed(frequency)))
        # Dividing before squaring keeps the channels with a tiny α above fp16's underflow.
        ripple = g("Mul", g("Mul", wave, self._typed(1 / frequency)), wave)
        y = self.conv(replace(y, name=g("Add", y.name, ripple)), layer.conv, layer.dilation)
        return self.add(y, onto) if onto else y

    def leaky_relu(self, x: _Value, slope: float) -> _Value:
        return replace(x, name=self._g("LeakyRelu", x.name, alpha=slope))

    def add(self, spent: _Value, other: _Value, gain: float = 1.0) -> _Value:
        total = self._g("Add", spent.name, other.name)
        return _Value(total if gain == 1 else self._g("Mul", total, self._typed(gain)), spent.shape)

    def concat(self, *parts: _Value) -> _Value:
        joined = self._g("Concat", *(part.name for part in parts), axis=1)
        channels = sum(part.shape.channels for part in parts)
        return _Value(joined, replace(parts[0].shape, channels=channels))

    def interleave(self, x: _Value, factor: int) -> _Value:
        shape = Shape(x.shape.channels // factor, x.shape.rate * factor)
        phases = self._g("Reshape", x.name, [factor, shape.channels, -1])
        return self._from_frames(self._g("Transpose", phases, perm=[1, 2, 0]), shape)

    def reflect_start(self, x: _Value) -> _Value:
        g = self._g
        at_head = self._step_mask(self._heads, np.eye(x.shape.rate)[0])
        first = g("Mul", self._roll(x.name, -1, axis=2), at_head)
        rest = g("Mul", self._roll(x.name, 1, axis=2), g("Sub", self._typed(1), at_head))
        return _Value(g("Add", first, rest), replace(x.shape, extra_steps=1))

    def _zero_gaps(self, x: _Value) -> _Value:
        mask = self._step_mask(self._owners, np.ones(x.shape.rate))
        if x.shape.extra_steps:
            mask = self._g("Add", mask, self._step_mask(self._tails, np.eye(x.shape.rate)[0]))
        return _Value(self._g("Mul", x.name, mask), x.shape, gaps_are_zero=True)

    def _step_mask(self, frames: str, within_frame: ArrayLike) -> str:
        """[1, 1, steps]: the pattern `within_frame` in each frame that some slot marks."""
        g = self._g
        marked = g("Reshape", self._narrow(g("ReduceSum", frames, [0])), [-1, 1])
        return g("Reshape", g("Mul", marked, self._typed(within_frame)), [1, 1, -1])

    def _roll(self, x: str, places: int, axis: int) -> str:
        end = self._g("Slice", x, [-places], [_TO_THE_END], [axis])
        return self._g("Concat", end, self._g("Slice", x, [0], [-places], [axis]), axis=axis)

    def _by_frame(self, x: _Value) -> str:
        return self._g("Reshape", x.name, [x.shape.channels, -1, x.shape.rate])

    def _from_frames(self, name: str, shape: Shape) -> _Value:
        return _Value(self._g("Reshape", name, [1, shape.channels, -1]), shape)

    def _typed(self, values: ArrayLike) -> NDArray[Any]:
        return np.asarray(values, self._dtype)

    def _narrow(self, x: str) -> str:
        return x if self._dtype is np.float32 else self._g.cast(x, self._dtype)

    def _widen(self, x: str) -> str:
        return x if self._dtype is np.float32 else self._g.cast(x, np.float32)


def _single(value: float) -> NDArray[np.float32]:
    return np.array(value, np.float32)
