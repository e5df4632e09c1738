import numpy as np
import pytest
import soundfile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from audiobook.engines.kokoro.tokens import SAMPLE_RATE
from audiobook.errors import DeviceError, OutputError
from audiobook.speech import Clip
from audiobook.synthesis.clip_store import BYTES_PER_SECOND, ClipStore
from tests.tones import tone

KEY = "ab" * 16
DURATIONS = np.array([3, 1, 70_000])
sharing_a_home = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def stored_file():
    store = ClipStore()
    store.save(KEY, Clip(tone(0.02), DURATIONS))
    (path,) = store.folder.rglob("*.clip")
    return store, path


@sharing_a_home
@given(arrays(np.int16, st.integers(0, 300)))
def test_sixteen_bits_come_back_exactly_up_to_twice_full_scale(steps):
    samples = (steps / 2**14).astype(np.float32)
    store = ClipStore()
    store.save(KEY, Clip(samples, DURATIONS))
    clip = store.load(KEY)
    assert KEY in store
    assert clip.samples.dtype == np.float32
    assert np.array_equal(clip.samples, samples)
    assert np.array_equal(clip.durations, DURATIONS)


@sharing_a_home
@given(st.data())
def test_a_clip_cut_anywhere_is_absent(data):
    store, path = stored_file()
    content = path.read_bytes()
    path.write_bytes(content[: data.draw(st.integers(0, len(content) - 1))])
    assert KEY not in store
    assert store.load(KEY) is None


@sharing_a_home
@given(st.data())
def test_a_clip_with_any_bit_changed_does_not_load(data):
    store, path = stored_file()
    content = bytearray(path.read_bytes())
    content[data.draw(st.integers(0, len(content) - 1))] ^= 1 << data.draw(st.integers(0, 7))
    path.write_bytes(content)
    assert store.load(KEY) is None


def test_a_clip_is_good_under_its_own_name_only():
    store, path = stored_file()
    other = "ab" + "0" * 30
    path.rename(path.with_stem(other))
    assert store.load(other) is None
    assert store.load(KEY) is None


def test_broken_audio_is_never_stored():
    store = ClipStore()
    with pytest.raises(DeviceError, match="--device cpu"):
        store.save(KEY, Clip(np.array([0, np.nan], np.float32), DURATIONS))
    assert KEY not in store


def test_a_store_that_cannot_be_written_says_where(home):
    (home / "clips").write_text("in the way")
    with pytest.raises(OutputError, match="clips"):
        stored_file()


def test_real_speech_takes_no_more_room_than_the_disk_check_assumes(shared):
    store, seconds = ClipStore(), 0
    for path in (shared / "reference").glob("*.flac"):
        samples, _ = soundfile.read(path, dtype="float32")
        store.save(path.stem, Clip(samples, DURATIONS))
        seconds += len(samples) / SAMPLE_RATE
    assert 0 < store.size_bytes() / seconds < BYTES_PER_SECOND
