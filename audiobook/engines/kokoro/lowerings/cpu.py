"""The network on a CPU: run as it is read, on NumPy arrays, in blocks that stay in the cache."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from audiobook.engines.kokoro.lowerings.tiled_convolution import (
    Convolution,
    Multiply,
    aligned_empty,
    transform_for,
)
from audiobook.engines.kokoro.operations import (
    NORM_EPSILON,
    STYLE_SIZE,
    Operations,
    Segment,
    SnakeLayer,
)
from audiobook.engines.kokoro.weights import Weights
from audiobook.speech import Floats

# Elementwise work goes in pieces of this many values, so that a chain of passes stays in the cache.
_PIECE_VALUES = 1 << 15


def _pieces(values: Floats) -> Iterator[Floats]:
    rows = _PIECE_VALUES // values.shape[1]
    return (values[start : start + rows] for start in range(0, len(values), rows))


class _Moments:
    """Each channel's running sums, in float64 between pieces."""

    def __init__(self, channels: int) -> None:
        self._sums = np.zeros((2, channels))
        self._steps = 0
        self._squares = aligned_empty(_PIECE_VALUES // channels, channels)
        self._ones = np.ones(len(self._squares), np.float32)

    def include(self, values: Floats) -> None:
        self._steps += len(values)
        for piece in _pieces(values):
            ones = self._ones[: len(piece)]
            self._sums[0] += ones @ piece
            self._sums[1] += ones @ np.square(piece, out=self._squares[: len(piece)])

    def mean_and_deviation(self) -> tuple[Floats, Floats]:
        mean, mean_square = self._sums / self._steps
        deviation = np.sqrt(np.maximum(mean_square - mean**2, 0) + NORM_EPSILON)
        return mean.astype(np.float32), deviation.astype(np.float32)


@dataclass(eq=False)
class Activation:
    values: Floats
    moments: _Moments | None = None  # kept once known, since several norms may read one tensor


class CpuOperations(Operations[Activation]):
    """Works on the constants that `prepare_constants` makes from the weights."""

    def __init__(self, constants: Mapping[str, Floats], style: Floats, multiply: Multiply) -> None:
        self._constants = constants
        self._style = style
        self._multiply = multiply

    def _constant(self, name: str) -> Floats:
        return self._constants[name]

    def _convolution(self, layer: str, dilation: int, alpha: str | None = None) -> Convolution:
        kernel, filters = self._constants[f"{layer}.kernel"], self._constants[f"{layer}.filters"]
        bias = self._constant(f"{layer}.bias")
        return Convolution(int(kernel[0]), filters, bias, dilation, self._multiply)

    def conv(self, x: Activation, layer: str) -> Activation:
        convolution = self._convolution(layer, dilation=1)
        if convolution.kernel == 1:
            y = self._multiply(x.values[None], convolution.filters)[0]
            y += convolution.bias
            return Activation(y)
        y = aligned_empty(len(x.values), convolution.filters.shape[2])
        for _ in convolution.blocks(x.values, y):
            pass
        return Activation(y)

    def depthwise_conv(self, x: Activation, layer: str) -> Activation:
        before, here, after = np.ascontiguousarray(self._constant(f"{layer}.weight")[:, 0].T)
        y = x.values * here + self._constant(f"{layer}.bias")
        y[1:] += x.values[:-1] * before
        y[:-1] += x.values[1:] * after
        return Activation(y)

    def norm(self, x: Activation, layer: str) -> Activation:
        scale, shift = self._scale_and_shift(x, layer)
        y = x.values * scale
        y += shift
        return Activation(y)

    def _scale_and_shift(self, x: Activation, layer: str) -> tuple[Floats, Floats]:
        styled = self._constant(f"{layer}.fc.weight") @ self._style
        gain, shift = (styled + self._constant(f"{layer}.fc.bias")).reshape(2, -1)
        if x.moments is None:
            x.moments = _Moments(x.values.shape[1])
            x.moments.include(x.values)
        mean, deviation = x.moments.mean_and_deviation()
        scale = (1 + gain) / deviation
        return scale, shift - mean * scale

    def snake_conv(self, x: Activation, layer: SnakeLayer, onto: Activation | None) -> Activation:
        channels = x.values.shape[1]
        # With α folded into the norm and 1/α into the filters, the snake is a + sin²(a).
        # Whole pieces of scales and shifts multiply twice as fast as broadcast rows.
        scales, shifts, waves = aligned_empty(3, _PIECE_VALUES // channels, channels)
        scale, shift = self._scale_and_shift(x, layer.norm)
        alpha = self._constant(layer.alpha)
        scales[:], shifts[:] = scale * alpha, shift * alpha

        def activate(block: Floats, values: Floats) -> None:
            for piece, source in zip(_pieces(block), _pieces(values), strict=True):
                rows = len(piece)
                np.multiply(source, scales[:rows], out=piece)
                piece += shifts[:rows]
                wave = np.sin(piece, out=waves[:rows])
                piece += np.square(wave, out=wave)

        y, moments = x.values if onto else aligned_empty(*x.values.shape), _Moments(channels)
        convolution = self._convolution(layer.conv, layer.dilation, layer.alpha)
        for steps in convolution.blocks(x.values, y, activate):
            if onto:
                y[steps] += onto.values[steps]
            moments.include(y[steps])
        return Activation(y, moments)

    def leaky_relu(self, x: Activation, slope: float) -> Activation:
        y = x.values * np.float32(slope)
        return Activation(np.maximum(y, x.values, out=y))

    def add(self, spent: Activation, other: Activation, gain: float = 1.0) -> Activation:
        total = np.add(spent.values, other.values, out=spent.values)
        if gain != 1:
            total *= np.float32(gain)
        return Activation(total)

    def concat(self, *parts: Activation) -> Activation:
        return Activation(np.hstack([part.values for part in parts]))

    def interleave(self, x: Activation, factor: int) -> Activation:
        return Activation(x.values.reshape(len(x.values) * factor, -1))

    def reflect_start(self, x: Activation) -> Activation:
        return Activation(np.vstack([x.values[1], x.values]))

    def run(self, segment: Segment, inputs: Mapping[str, Floats]) -> Floats:
        tensors = {name: Activation(values) for name, values in inputs.items()}
        output: Activation = segment.define(self, **tensors)
        return output.values


class _Preparation(CpuOperations):
    """Derives each constant from the weights as the network asks for it."""

    def __init__(self, weights: Weights) -> None:
        self.prepared: Weights = {}
        self._weights = weights
        super().__init__(self.prepared, np.zeros(STYLE_SIZE, np.float32), np.matmul)

    def _constant(self, name: str) -> Floats:
        self.prepared[name] = self._weights.get(name, np.zeros(1, np.float32))  # no bias: zero
        return super()._constant(name)

    def _convolution(self, layer: str, dilation: int, alpha: str | None = None) -> Convolution:
        taps = self._weights[f"{layer}.weight"].T.astype(np.float64)
        if alpha:
            taps /= self._weights[alpha][:, None]
        kernel, channels, _ = taps.shape
        if kernel > 1:
            taps = np.tensordot(transform_for(kernel, channels).of_kernel, taps, 1)
        self.prepared[f"{layer}.kernel"] = np.array([kernel], np.float32)
        self.prepared[f"{layer}.filters"] = np.ascontiguousarray(taps, np.float32)
        return super()._convolution(layer, dilation, alpha)


def prepare_constants(segment: Segment, weights: Weights) -> Weights:
    """What `CpuOperations` reads in `segment`, found by running it on two silent frames."""
    preparation = _Preparation(weights)
    silence = {
        name: np.zeros((shape.steps(2), shape.channels), np.float32)
        for name, shape in segment.inputs.items()
    }
    preparation.run(segment, silence)
    return preparation.prepared
