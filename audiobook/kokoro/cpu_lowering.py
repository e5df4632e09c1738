"""The network on a CPU: run as it is read, on NumPy arrays, in blocks that stay in the cache."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import as_strided

from audiobook.kokoro.operations import NORM_EPSILON, STYLE_SIZE, Operations, Segment
from audiobook.kokoro.speech import Floats
from audiobook.kokoro.transforms import Transform, transform_for
from audiobook.kokoro.weights import Weights

Multiply = Callable[[Floats, Floats], Floats]  # np.matmul, or a faster one

# Tiles in a block for every 128 channels: enough rows for the products to repay reading their
# weights, and few enough for the block to stay near the core.
_TILES_PER_BLOCK = 60
_VALUES_PER_BLOCK = 1 << 16


@dataclass(eq=False)
class Activation:
    values: Floats

    @cached_property
    def moments(self) -> tuple[Floats, Floats]:
        """Each channel's mean and variance; kept, since several norms read one tensor."""
        steps, channels = self.values.shape
        rows = _VALUES_PER_BLOCK // channels
        ones, sums = np.ones(rows, np.float32), np.zeros((2, channels))
        for start in range(0, steps, rows):
            block = self.values[start : start + rows]
            sums[0] += ones[: len(block)] @ block
            sums[1] += ones[: len(block)] @ np.square(block)
        mean, mean_square = sums / steps
        return mean.astype(np.float32), np.maximum(mean_square - mean**2, 0).astype(np.float32)


class CpuOperations(Operations[Activation]):
    """Works on the constants that `prepare_constants` makes from the weights."""

    def __init__(self, constants: Mapping[str, Floats], style: Floats, multiply: Multiply) -> None:
        self._constants = constants
        self._style = style
        self._multiply = multiply

    def _constant(self, name: str) -> Floats:
        return self._constants[name]

    def _filters(self, layer: str, alpha: str | None) -> tuple[int, Floats]:
        """The kernel's size, and its transform: [products, inputs, outputs]."""
        return int(self._constants[f"{layer}.kernel"][0]), self._constants[f"{layer}.filters"]

    def conv(self, x: Activation, layer: str, dilation: int = 1) -> Activation:
        kernel, filters = self._filters(layer, None)
        if kernel == 1:
            y = self._multiply(x.values[None], filters)[0]
        else:
            y = self._convolve(x.values, transform_for(kernel), filters, dilation, np.copyto)
        y += self._constant(f"{layer}.bias")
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
        mean, variance = x.moments
        scale = (1 + gain) / np.sqrt(variance + NORM_EPSILON)
        return scale, shift - mean * scale

    def snake_conv(
        self, x: Activation, norm: str, alpha: str, conv: str, dilation: int
    ) -> Activation:
        # With α folded into the norm and 1/α into the filters, the snake is a + sin²(a).
        scale, shift = (part * self._constant(alpha) for part in self._scale_and_shift(x, norm))

        def activate(block: Floats, values: Floats) -> None:
            np.multiply(values, scale, out=block)
            block += shift
            wave = np.sin(block)
            block += np.square(wave, out=wave)

        kernel, filters = self._filters(conv, alpha)
        y = self._convolve(x.values, transform_for(kernel), filters, dilation, activate)
        y += self._constant(f"{conv}.bias")
        return Activation(y)

    def _convolve(
        self,
        x: Floats,
        transform: Transform,
        filters: Floats,
        dilation: int,
        load: Callable[[Floats, Floats], None],
    ) -> Floats:
        """Convolve in the transform domain. `load(block, values)` activates a stretch of `x`."""
        steps, channels = x.shape
        products, tile_inputs = transform.of_input.shape
        tile_outputs, outputs = len(transform.to_output), filters.shape[2]
        margin = (tile_inputs - tile_outputs) // 2 * dilation
        # A dilation makes that many interleaved sequences, and a span holds a tile of each.
        span = tile_outputs * dilation
        span_count = -(-steps // span)
        block_count = -(-span_count * dilation * 128 // (_TILES_PER_BLOCK * channels))
        spans_per_block = -(-span_count // block_count)

        y = np.empty((span_count, tile_outputs, dilation * outputs), np.float32)
        for first_span in range(0, span_count, spans_per_block):
            spans = min(spans_per_block, span_count - first_span)
            start = first_span * span - margin
            block = np.empty((spans * span + 2 * margin, channels), np.float32)
            low, high = max(0, -start), min(len(block), steps - start)
            block[:low] = block[high:] = 0
            load(block[low:high], x[start + low : start + high])

            row = block.strides[0]
            shape = (spans, tile_inputs, dilation * channels)
            tiles = as_strided(block, shape, (span * row, dilation * row, block.itemsize))
            points = np.empty((products, spans, dilation * channels), np.float32)
            np.matmul(transform.of_input, tiles, out=points.transpose(1, 0, 2))
            points = self._multiply(points.reshape(products, -1, channels), filters)
            by_span = points.reshape(products, spans, -1).transpose(1, 0, 2)
            np.matmul(transform.to_output, by_span, out=y[first_span : first_span + spans])
        return y.reshape(-1, outputs)[:steps]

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

    def _filters(self, layer: str, alpha: str | None) -> tuple[int, Floats]:
        taps = self._weights[f"{layer}.weight"].T.astype(np.float64)
        if alpha:
            taps /= self._weights[alpha][:, None]
        kernel = len(taps)
        filters = np.tensordot(transform_for(kernel).of_kernel, taps, 1) if kernel > 1 else taps
        self.prepared[f"{layer}.kernel"] = np.array([kernel], np.float32)
        self.prepared[f"{layer}.filters"] = np.ascontiguousarray(filters, np.float32)
        return super()._filters(layer, alpha)


def prepare_constants(segment: Segment, weights: Weights) -> Weights:
    """What `CpuOperations` reads in `segment`, found by running it on two silent frames."""
    preparation = _Preparation(weights)
    silence = {
        name: np.zeros((shape.steps(2), shape.channels), np.float32)
        for name, shape in segment.inputs.items()
    }
    preparation.run(segment, silence)
    return preparation.prepared
