"""Write the built-in voice, assets/narrator.npy.

It is a blend of two of Kokoro-82M's voices, by hexgrad, under the Apache License 2.0.
"""

from pathlib import Path

import numpy as np

from audiobook.engines.kokoro.engine import load_styles
from audiobook.events import ignore

SHARES = {"af_heart": 0.7, "af_bella": 0.3}

if __name__ == "__main__":
    blend = sum(share * load_styles(name, ignore) for name, share in SHARES.items())
    np.save(Path(__file__).parents[1] / "assets" / "narrator.npy", np.asarray(blend, np.float16))
