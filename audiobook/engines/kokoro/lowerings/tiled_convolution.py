"""Convolution in the transform domain, a block at a time so that its steps meet in the cache."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import as_strided

from audiobook.engines.kokoro.lowerings.transforms import transform_for
from audiobook.speech import Floats

Multiply = Callable[[Floats, Floats], Floats]  # np.matmul, or a faster one
Load = Callable[[Floats, Floats], None]  # (destination, source): np.copyto, or an activation

# A block has enough tiles for the products to repay reading their filters, and no more.
_TILES_PER_CHANNEL = 0.75
_CACHE_LINE_BYTES = 64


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
