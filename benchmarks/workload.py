"""Work for the model that needs no download. `workload.py BOOK` measures workload.json anew."""

import json
import math
import sys
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from audiobook.engines import load_voice
from audiobook.engines.kokoro.engine import NARRATOR
from audiobook.engines.kokoro.tokens import FRAMES_PER_TOKEN
from audiobook.engines.kokoro.weights import Weights, load_weights
from audiobook.events import ignore
from audiobook.speech import Utterance

FACTS = Path(__file__).with_suffix(".json")
PHONEMES = "ðə tˈId kˈAm ɪn ˈOvəɹ ðə flˈæts, ænd ðə bˈOts bəɡˈæn tə lˈɪft æt ðɛɹ mˈʊɹɪŋz. "


def utterances(count: int) -> list[Utterance]:
    voice, lengths = load_voice(NARRATOR), json.loads(FACTS.read_bytes())["chunk_tokens"]
    return [
        voice.utterance("".join(islice(cycle(PHONEMES), n))) for n in islice(cycle(lengths), count)
    ]


def random_weights() -> Weights:
    random, weights = np.random.default_rng(0), {}
    for name, shape in json.loads(FACTS.read_bytes())["weight_shapes"].items():
        is_scale = ".alpha" in name or name.endswith(("orm.weight", ".gamma"))
        deviation = 0.5 / math.sqrt(math.prod(shape[1:])) if len(shape) > 1 else 0.01
        weights[name] = random.normal(is_scale, deviation, shape).astype(np.float32)
    weights["duration_proj.linear_layer.bias"][:] = -math.log(50 / FRAMES_PER_TOKEN - 1)
    weights["duration_proj.linear_layer.weight"] *= 0.3
    return weights


if __name__ == "__main__":
    from audiobook.engines import engine_of
    from audiobook.reading import read_book
    from audiobook.text.script import ScriptWriter

    with ScriptWriter("en-us", engine_of().phonetics()) as writer:
        chunks = (each for c in read_book(Path(sys.argv[1])).chapters for each in writer.chunks(c))
        tokens = [len(chunk.phonemes) for chunk in islice(chunks, 400)]
    shapes = {name: array.shape for name, array in load_weights(ignore).items()}
    facts = {"chunk_tokens": tokens, "weight_shapes": shapes}
    FACTS.write_text(json.dumps(facts, separators=(",", ":")) + "\n", encoding="ascii")
