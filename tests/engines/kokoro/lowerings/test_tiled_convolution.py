import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import correlate1d

from audiobook.engines.kokoro.lowerings.tiled_convolution import Convolution, transform_for
from tests.speaking import snr_db


@given(
    kernel=st.sampled_from([3, 7, 11]),
    dilation=st.sampled_from([1, 3, 5]),
    steps=st.integers(1, 700),
    channels=st.integers(2, 9),
    in_place=st.booleans(),
)
def test_it_equals_direct_convolution(kernel, dilation, steps, channels, in_place):
    random = np.random.default_rng(steps)
    x = random.standard_normal((steps, channels), np.float32)
    taps = random.standard_normal((kernel, channels, channels))
    bias = random.standard_normal(channels, np.float32)
    spread = np.zeros(((kernel - 1) * dilation + 1, channels, channels))
    spread[::dilation] = taps
    expected = bias + np.transpose(
        [
            sum(correlate1d(x[:, i], spread[:, i, o], mode="constant") for i in range(channels))
            for o in range(channels)
        ]
    )

    filters = np.tensordot(transform_for(kernel, channels).of_kernel, taps, 1).astype(np.float32)
    y = x if in_place else np.full_like(x, np.nan)
    blocks = list(Convolution(kernel, filters, bias, dilation, np.matmul).blocks(x, y))

    assert [step for block in blocks for step in range(steps)[block]] == list(range(steps))
    assert snr_db(expected, y) > 80
