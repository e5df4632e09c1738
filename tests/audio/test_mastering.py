import re
import subprocess

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from audiobook.audio.loudness import PEAK_DB, SPEECH_LUFS, level, loudness_lufs
from audiobook.audio.mastering import master
from audiobook.audio.wav import write_wav
from tests.listening import RATE, decibels, sounds
from tests.tones import SAMPLE_RATE, tone, with_silence

any_samples = arrays(np.float32, st.integers(0, 3000), elements=st.floats(-2, 2, width=32))


def test_the_meter_gives_the_standards_figure_for_a_full_scale_tone():
    assert loudness_lufs(tone(1, 1000, amplitude=1), SAMPLE_RATE) == pytest.approx(-3.01, abs=0.1)


@given(st.floats(0.02, 1.9), st.floats(0.1, 2))
def test_clips_of_any_level_and_length_end_equally_loud(amplitude, seconds):
    levelled = level(with_silence(tone(seconds, amplitude=amplitude)), SAMPLE_RATE)
    assert loudness_lufs(levelled, SAMPLE_RATE) == pytest.approx(SPEECH_LUFS, abs=0.05)


@given(any_samples, st.integers(0, RATE))
def test_no_peak_passes_the_ceiling(burst, position):
    levelled = level(np.insert(tone(1, amplitude=0.02), position, burst), SAMPLE_RATE)
    assert decibels(np.abs(levelled).max()) <= PEAK_DB + 0.001


@given(any_samples, st.floats(0, 2))
def test_any_clip_ends_in_its_pause(samples, pause_seconds):
    take = master(samples, SAMPLE_RATE, pause_seconds)
    assert len(take.samples) / RATE == pytest.approx(take.speech_seconds + pause_seconds, abs=1e-3)
    assert not take.samples[round(take.speech_seconds * RATE) :].any()


def test_the_models_silence_is_trimmed_and_the_sound_is_kept():
    take = master(with_silence(tone(1)), SAMPLE_RATE, 0.5)
    ((start, end),) = sounds(take.samples / 2**15)
    assert start < 0.03
    assert end - start == pytest.approx(1, abs=0.002)
    assert take.speech_seconds - end < 0.06
    assert take.trimmed_seconds + start == pytest.approx(0.3, abs=0.002)


def test_a_pause_inside_the_speech_is_found_and_a_consonants_closure_is_not():
    pieces = tone(0.5), tone(0.05, amplitude=0), tone(0.2), tone(0.3, amplitude=0), tone(0.5)
    assert master(np.concatenate(pieces), SAMPLE_RATE, 1).gaps_ms == [750, 1050]


def test_near_silence_is_not_raised_to_a_hiss():
    assert not master(tone(1, amplitude=1e-4), SAMPLE_RATE, 0.2).samples.any()


def test_real_voices_match_on_ffmpegs_meter(shared, ffmpeg, tmp_path):
    readings = []
    for path in (shared / "reference").glob("*.flac"):
        take = master(soundfile.read(path, dtype="float32")[0], SAMPLE_RATE, 0.35)
        write_wav(tmp_path / "take.wav", [take.samples] * 4, SAMPLE_RATE)
        command = ["ffmpeg", "-i", tmp_path / "take.wav", "-af", "ebur128", "-f", "null", "-"]
        report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        readings.append(float(re.findall(r"I: +(\S+) LUFS", report)[-1]))
        assert -23 < decibels((take.samples / 2**15).std()) < -18
    assert len(readings) >= 5
    assert max(readings) - min(readings) < 1.5
