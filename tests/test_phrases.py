from hypothesis import given
from hypothesis import strategies as st

from audiobook.phrases import rough_time


@given(st.floats(0, 1e7))
def test_a_rough_time_reads_back_to_within_half_a_minute(seconds):
    words = rough_time(seconds).replace(",", "").split()
    units = {"s": 1, "min": 60, "h": 3600}
    told = sum(int(n) * units[unit] for n, unit in zip(words[::2], words[1::2], strict=True))
    assert abs(told - seconds) <= (1 if seconds < 59 else 30)
