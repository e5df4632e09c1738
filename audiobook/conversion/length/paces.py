"""How fast the model speaks, as `benchmarks/lengths.py fit` measures it."""

from typing import NamedTuple


class Rates(NamedTuple):
    """Seconds in the built-in voice, at a speed of 1."""

    letter: float
    number_word: float
    chunk: float  # for the drawn-out sounds at its start and end


class Stretch(NamedTuple):
    """How long a voice takes beside the built-in one, on the same text."""

    usual: float
    at_top_speed: float  # on top of that, since no token gets less than one frame


LANGUAGE_RATES = {
    "en": Rates(0.0555, 0.322, 0.30),
    "es": Rates(0.0652, 0.369, 0.02),
    "fr": Rates(0.0588, 0.282, -0.01),
    "hi": Rates(0.0738, 0.291, 0.24),
    "it": Rates(0.0642, 0.364, 0.39),
    "ja": Rates(0.0717, 0.286, 0.00),
    "pt": Rates(0.0666, 0.381, -0.03),
    "zh": Rates(0.0609, 0.270, 0.15),
}
# Each token is rounded to whole frames, so speech is not quite as fast as is asked.
SPEED_STRETCHES = {
    0.5: 1.0,
    0.8: 1.0,
    0.9: 0.96,
    1.0: 1.0,
    1.1: 1.04,
    1.2: 1.06,
    1.3: 1.06,
    1.35: 0.95,
    1.4: 0.95,
    1.6: 1.0,
    1.8: 1.07,
    2.0: 1.1,
}
VOICE_STRETCHES = {
    "narrator": Stretch(1.00, 1.00),
    "af_alloy": Stretch(0.93, 1.00),
    "af_aoede": Stretch(0.99, 0.97),
    "af_bella": Stretch(1.03, 0.99),
    "af_heart": Stretch(0.99, 1.00),
    "af_jessica": Stretch(0.85, 1.07),
    "af_kore": Stretch(1.00, 0.96),
    "af_nicole": Stretch(1.55, 0.93),
    "af_nova": Stretch(0.90, 1.02),
    "af_river": Stretch(0.83, 1.07),
    "af_sarah": Stretch(0.98, 1.01),
    "af_sky": Stretch(0.93, 1.02),
    "am_adam": Stretch(0.95, 1.01),
    "am_echo": Stretch(0.92, 1.00),
    "am_eric": Stretch(0.84, 1.06),
    "am_fenrir": Stretch(0.99, 0.97),
    "am_liam": Stretch(0.86, 1.04),
    "am_michael": Stretch(1.08, 0.97),
    "am_onyx": Stretch(0.91, 1.02),
    "am_puck": Stretch(0.97, 0.99),
    "am_santa": Stretch(1.00, 0.98),
    "bf_alice": Stretch(0.94, 1.00),
    "bf_emma": Stretch(0.92, 1.05),
    "bf_isabella": Stretch(0.92, 1.04),
    "bf_lily": Stretch(0.93, 1.01),
    "bm_daniel": Stretch(0.88, 1.04),
    "bm_fable": Stretch(0.89, 1.06),
    "bm_george": Stretch(1.06, 0.99),
    "bm_lewis": Stretch(1.04, 0.99),
    "ef_dora": Stretch(0.82, 1.00),
    "em_alex": Stretch(0.82, 0.98),
    "em_santa": Stretch(0.83, 0.97),
    "ff_siwis": Stretch(0.94, 0.93),
    "hf_alpha": Stretch(1.02, 1.00),
    "hf_beta": Stretch(0.93, 1.03),
    "hm_omega": Stretch(1.08, 0.99),
    "hm_psi": Stretch(1.10, 0.99),
    "if_sara": Stretch(0.82, 0.99),
    "im_nicola": Stretch(0.91, 0.95),
    "jf_alpha": Stretch(1.04, 0.89),
    "jf_gongitsune": Stretch(1.22, 0.90),
    "jf_nezumi": Stretch(1.24, 0.91),
    "jf_tebukuro": Stretch(1.18, 0.90),
    "jm_kumo": Stretch(1.11, 0.90),
    "pf_dora": Stretch(0.83, 1.06),
    "pm_alex": Stretch(0.83, 1.05),
    "pm_santa": Stretch(0.85, 1.03),
    "zf_xiaobei": Stretch(1.12, 0.96),
    "zf_xiaoni": Stretch(0.97, 1.08),
    "zf_xiaoxiao": Stretch(0.93, 1.08),
    "zf_xiaoyi": Stretch(0.92, 1.12),
    "zm_yunjian": Stretch(0.95, 1.06),
    "zm_yunxi": Stretch(0.88, 1.16),
    "zm_yunxia": Stretch(1.00, 1.04),
    "zm_yunyang": Stretch(0.85, 1.16),
}
