"""Convolution in the transform domain, a block at a time so that its steps meet in the cache.

A tile of m outputs of a k-tap filter is a product of polynomials, which is fixed by its values at
m + k - 1 points (Toom-Cook). So y = A((G w) * (B x)), with one product for each real point and
three for each conjugate pair. Real points are cheaper but amplify rounding, and points on the unit
circle amplify none, so the long kernels take a mixture: their error stays near -95 dB.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from audiobook.speech import Floats

Multiply = Callable[[Floats, Floats], Floats]  # np.matmul, or a faster one
Load = Callable[[Floats, Floats], None]  # (destination, source): np.copyto, or an activation

# A block has enough tiles for the products to repay reading their filters, and no more.
_TILES_PER_CHANNEL = 0.75
_CACHE_LINE_BYTES = 64
# Kernel -> radii r, each giving the real points ±r and ±1/r, and the number of conjugate pairs.
# The points 0, ∞ and ±1 are always used.
_POINTS: dict[int, tuple[tuple[float, ...], int]] = {
    3: ((0.4, 0.7), 0),  # 12 products for 10 outputs, in place of 30
    7: ((0.3, 0.6, 0.8), 2),  # 22 for 14, in place of 98
    11: ((0.3, 0.6, 0.8), 4),  # 28 for 14, in place of 154
}
# The wide layers have few steps, so reading their filters is the cost: 8 products for 6 outputs.
_WIDE_CHANNELS, _WIDE_POINTS = 512, ((0.5,), 0)


@dataclass(frozen=True, eq=False)
class Transform:
    of_input: Floats  # B: [products, tile inputs]
    of_kernel: NDArray[np.float64]  # G: [products, kernel]
    to_output: Floats  # A: [tile outputs, products]


@cache
def transform_for(kernel: int, channels: int) -> Transform:
    radii, pairs = _WIDE_POINTS if channels >= _WIDE_CHANNELS else _POINTS[kernel]
    inputs = 4 + 4 * len(radii) + 2 * pairs
    outputs = inputs - kernel + 1
    at_outputs, at_taps = _evaluations(outputs, radii, pairs), _evaluations(kernel, radii, pairs)
    # B is whatever makes output i take input i + j through tap j.
    terms = np.einsum("pi,pj->ijp", at_outputs, at_taps).reshape(outputs * kernel, -1)
    wanted = np.eye(inputs)[np.add.outer(np.arange(outputs), np.arange(kernel)).ravel()]
    of_input = np.linalg.lstsq(terms, wanted)[0]
    return Transform(_single(of_input), at_taps, _single(at_outputs.T))


def _evaluations(length: int, radii: tuple[float, ...], pairs: int) -> NDArray[np.float64]:
    """The rows that evaluate a polynomial of `length` coefficients at each point."""
    powers = np.arange(length)
    inside = [point**powers for point in (0.0, *radii, *(-radius for radius in radii))]
    outside = [row[::-1] for row in inside]  # at 1/r, scaled down to stay within ±1
    on_circle = [
        np.cos(np.pi * (powers * pair / (pairs + 1) + projection / 3))
        for pair in range(1, pairs + 1)
        for projection in range(3)
    ]
    return np.array([1.0**powers, (-1.0) ** powers, *inside, *outside, *on_circle])


def _single(matrix: NDArray[np.float64]) -> Floats:
    return np.ascontiguousarray(matrix, np.float32)


def aligned_empty(*shape: int) -> Floats:
    """NumPy aligns to 16 bytes, which makes every wide vector straddle two cache lines."""
    raw = np.empty(4 * math.prod(shape) + _CACHE_LINE_BYTES, np.uint8)
    return np.ndarray(shape, np.float32, raw, -raw.ctypes.data % _CACHE_LINE_BYTES)


@dataclass(frozen=True, eq=False)
class Convolution:
    kernel: int
    filters: Floats  # the transformed kernel: [products, inputs, outputs]
    bias: Floats
    dilation: int
    multiply: Multiply

    def blocks(self, x: Floats, y: Floats, load: Load = np.copyto) -> Iterator[slice]:
        """Fill `y` from `x`, yielding each range of steps while it is still in the cache."""
        steps, channels = x.shape
        transform = transform_for(self.kernel, channels)
        products, tile_inputs = transform.of_input.shape
        tile_outputs = len(transform.to_output)
        margin = self.kernel // 2 * self.dilation
        # A dilation makes that many interleaved sequences, and a span holds a tile of each.
        span = tile_outputs * self.dilation
        span_count = math.ceil(steps / span)
        block_count = math.ceil(span_count * self.dilation / (_TILES_PER_CHANNEL * channels))
        spans = math.ceil(span_count / block_count)

        block = aligned_empty(spans * span + 2 * margin, channels)
        row, width = block.strides[0], self.dilation * channels
        tiles = as_strided(block, (spans, tile_inputs, width), (span * row, self.dilation * row, 4))
        points = aligned_empty(products, spans, width)
        for start in range(0, steps, spans * span):
            # The overlap is carried over, not read again, so `y` may overwrite `x`.
            kept = 2 * margin if start else margin
            block[:kept] = block[len(block) - kept :] if start else 0
            fresh = x[start - margin + kept :][: len(block) - kept]
            load(block[kept : kept + len(fresh)], fresh)
            block[kept + len(fresh) :] = 0

            np.matmul(transform.of_input, tiles, out=points.transpose(1, 0, 2))
            results = self.multiply(points.reshape(products, -1, channels), self.filters)
            results[0] += self.bias  # the first point is 1, which every output takes whole
            by_span = results.reshape(products, spans, -1).transpose(1, 0, 2)
            done = slice(start, min(steps, start + spans * span))
            if done.stop - start == spans * span:
                np.matmul(
                    transform.to_output, by_span, out=y[done].reshape(spans, tile_outputs, -1)
                )
            else:
                y[done] = (transform.to_output @ by_span).reshape(-1, y.shape[1])[: steps - start]
            yield done
