import pytest
from hypothesis import given
from hypothesis import strategies as st

from audiobook.conversion.naming import is_windows_name, safe_name


@pytest.mark.parametrize("name", ["Tide: Ebb.m4b", "Why?.m4b", "CON.m4b", "Vol. 2.", "x" * 256])
def test_windows_refuses(name):
    assert not is_windows_name(name)


@pytest.mark.parametrize("name", [" Tide.m4b", "Conan.m4b", "本" * 255])
def test_windows_takes(name):
    assert is_windows_name(name)


@given(st.text(max_size=300) | st.sampled_from(["nul", "COM1.txt", "aux.", ".CON"]))
def test_any_title_gives_a_name_that_windows_takes(title):
    assert is_windows_name(safe_name(title))
