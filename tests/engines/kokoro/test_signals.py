import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from audiobook.engines.kokoro import signals
from tests.speaking import snr_db

FUNDAMENTAL_ONLY = np.array([1, 0, 0, 0, 0, 0, 0, 0, 0, 0], np.float32)


@given(st.integers(1, 20))
def test_the_inverse_stft_gives_the_signal_back_at_its_own_level(frames):
    signal = np.random.default_rng(frames).standard_normal(600 * frames, np.float32)
    magnitude, angle = np.split(signals.stft(signal), 2, axis=1)
    # The vocoder's angles are sines, so a turn of up to pi takes a sum of two spectra.
    spectrum = magnitude * np.exp(1j * angle)
    lift = 2 * magnitude.max()
    parts = [
        signals.inverse_stft(np.hstack([np.log(abs(z)), np.arcsin(np.angle(z))]).astype("f"))
        for z in (spectrum + lift, np.full_like(spectrum, lift))
    ]
    assert snr_db(signal, parts[0] - parts[1]) > 80


def test_the_two_real_bins_never_have_a_negative_angle():
    angles = signals.stft(np.random.default_rng(0).standard_normal(6000, np.float32))[:, [11, 21]]
    assert set(np.unique(angles)) == {0, np.float32(np.pi)}


def test_the_source_keeps_its_phase_for_a_minute():
    source = signals.harmonic_source(np.full(4800, 217.25, np.float32), FUNDAMENTAL_ONLY, seed=1)
    samples = np.arange(len(source)) + 150.5
    exact = np.tanh(0.1 * np.sin(2 * np.pi * 217.25 / 24_000 * samples))
    assert abs(np.std((source - exact)[-24_000:-150]) - 0.003) < 1e-4


def test_unvoiced_sound_is_noise_that_follows_its_seed():
    first, again, other = (
        signals.harmonic_source(np.zeros(80, np.float32), FUNDAMENTAL_ONLY, seed)
        for seed in (1, 1, 2)
    )
    assert abs(first.std() - 0.1 / 3) < 1e-3
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
