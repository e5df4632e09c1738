"""Transforms that let a convolution use far fewer multiplications.

A tile of m outputs of a k-tap filter is a product of polynomials, which is fixed by its values at
m + k - 1 points (Toom-Cook). So y = A((G w) * (B x)), with one product for each real point and
three for each conjugate pair. Real points are cheaper but amplify rounding, and points on the unit
circle amplify none, so the long kernels take a mixture: their error stays near -95 dB.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from audiobook.speech import Floats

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
