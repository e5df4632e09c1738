"""The voices of the pinned revision, and their paces from `benchmarks/lengths.py fit`."""

from typing import NamedTuple

from audiobook.speech import Rates


class HubVoice(NamedTuple):
    checksum: str  # the start of its file's SHA-256
    stretch: float  # how long it takes beside the built-in voice, on the same text
    top_speed_stretch: float  # on top of that, since no token gets less than one frame


# In the built-in voice, at a speed of 1.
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
HUB_VOICES = {
    "af_alloy": HubVoice("c4a6b876047fd7fb", 0.93, 1.00),
    "af_aoede": HubVoice("4a004c33430762e2", 0.99, 0.97),
    "af_bella": HubVoice("f69d836209b78eb8", 1.03, 0.99),
    "af_heart": HubVoice("d583ccff3cdca2f7", 0.99, 1.00),
    "af_jessica": HubVoice("a240a5e3c15b4356", 0.85, 1.07),
    "af_kore": HubVoice("9be5221b6a941c04", 1.00, 0.96),
    "af_nicole": HubVoice("cd2191ab31b914ed", 1.55, 0.93),
    "af_nova": HubVoice("18778272caa0d0ee", 0.90, 1.02),
    "af_river": HubVoice("00a2bcf82b1d86e8", 0.83, 1.07),
    "af_sarah": HubVoice("4409fbc125afabac", 0.98, 1.01),
    "af_sky": HubVoice("4435255c9744f3f3", 0.93, 1.02),
    "am_adam": HubVoice("162b035ed91cfc48", 0.95, 1.01),
    "am_echo": HubVoice("3968b92c3c4cd1c4", 0.92, 1.00),
    "am_eric": HubVoice("e8b5be17edd1e363", 0.84, 1.06),
    "am_fenrir": HubVoice("c27989f741f7ee34", 0.99, 0.97),
    "am_liam": HubVoice("52403be32fd047c6", 0.86, 1.04),
    "am_michael": HubVoice("1d1f21dd8da39c30", 1.08, 0.97),
    "am_onyx": HubVoice("da5d135b42416491", 0.91, 1.02),
    "am_puck": HubVoice("fcf73c989033e923", 0.97, 0.99),
    "am_santa": HubVoice("61150cf726ab6c5e", 1.00, 0.98),
    "bf_alice": HubVoice("08afa6ba24da61ea", 0.94, 1.00),
    "bf_emma": HubVoice("669fe0647f9dd04f", 0.92, 1.05),
    "bf_isabella": HubVoice("3754352c4aaa46d1", 0.92, 1.04),
    "bf_lily": HubVoice("5e0ee32ebe64a467", 0.93, 1.01),
    "bm_daniel": HubVoice("6b3194bbceffb746", 0.88, 1.04),
    "bm_fable": HubVoice("f889083196807b4a", 0.89, 1.06),
    "bm_george": HubVoice("c4b235a4c1f2cd3b", 1.06, 0.99),
    "bm_lewis": HubVoice("b8f671cef828c30e", 1.04, 0.99),
    "ef_dora": HubVoice("f66ec66bd295acb1", 0.82, 1.00),
    "em_alex": HubVoice("27809e9eafdcbcff", 0.82, 0.98),
    "em_santa": HubVoice("ad43b774e1ca24d0", 0.83, 0.97),
    "ff_siwis": HubVoice("a35f5675ad08948e", 0.94, 0.93),
    "hf_alpha": HubVoice("040be6a4425411cc", 1.02, 1.00),
    "hf_beta": HubVoice("cd83ae0bb9b2e4e4", 0.93, 1.03),
    "hm_omega": HubVoice("b02d9222d9ed00ce", 1.08, 0.99),
    "hm_psi": HubVoice("644daf88ba8aeb7b", 1.10, 0.99),
    "if_sara": HubVoice("409b69248798fcdc", 0.82, 0.99),
    "im_nicola": HubVoice("bc578e510d52a96d", 0.91, 0.95),
    "jf_alpha": HubVoice("56b479360aad9f36", 1.04, 0.89),
    "jf_gongitsune": HubVoice("0f1181f3772d27b7", 1.22, 0.90),
    "jf_nezumi": HubVoice("13cb71eebb0b4873", 1.24, 0.91),
    "jf_tebukuro": HubVoice("29c6c0561b4288d5", 1.18, 0.90),
    "jm_kumo": HubVoice("09e959d239724c73", 1.11, 0.90),
    "pf_dora": HubVoice("3da7b5b2d91847eb", 0.83, 1.06),
    "pm_alex": HubVoice("0175c753f59c54e7", 0.83, 1.05),
    "pm_santa": HubVoice("8b012db3185778af", 0.85, 1.03),
    "zf_xiaobei": HubVoice("5dde6e1c9c4f12c8", 1.12, 0.96),
    "zf_xiaoni": HubVoice("08892b62a39af0a6", 0.97, 1.08),
    "zf_xiaoxiao": HubVoice("03adb5d5e3ddd88b", 0.93, 1.08),
    "zf_xiaoyi": HubVoice("bc1555c5c4860991", 0.92, 1.12),
    "zm_yunjian": HubVoice("de48a00bdbf3649f", 0.95, 1.06),
    "zm_yunxi": HubVoice("7243892fb4e560d4", 0.88, 1.16),
    "zm_yunxia": HubVoice("6b2b8fc15b3df19a", 1.00, 1.04),
    "zm_yunyang": HubVoice("261e2c89470534db", 0.85, 1.16),
}
