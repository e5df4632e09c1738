import pytest
from hypothesis import given
from hypothesis import strategies as st
from pathvalidate import is_valid_filename

from audiobook.catalog.names import is_windows_name, safe_name


@pytest.mark.parametrize("name", ["Tide: Ebb.m4b", "Why?.m4b", "CON.m4b", "Vol. 2.", "x" * 256])
def test_windows_refuses(name):
    assert not is_windows_name(name)


@pytest.mark.parametrize("name", [" Tide.m4b", "Conan.m4b", "本" * 255])
def test_windows_takes(name):
    assert is_windows_name(name)


@given(st.text(max_size=200) | st.sampled_from(["CON", ".CON", "nul.txt", "..", "a. ", "第" * 99]))
def test_any_text_gives_a_name_that_every_system_takes(text):
    name = safe_name(text)
    assert is_valid_filename(name, platform="universal") and is_windows_name(name)
    assert not name.startswith(".")
    assert len(name.encode()) <= 101
