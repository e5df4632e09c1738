"""Time `audiobook convert` beside the other ways to run Kokoro on this CPU, as whole processes.

    python benchmarks/beside_peers.py BOOK --chapters 4 --peer-python PEERS/bin/python

docs/performance.md says how to make the peers' environment. Models are on disk before any timing
starts, and our state folder is empty. Memory is the peak proportional set size of all processes.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import cast

import numpy as np
import psutil

from audiobook.engines import engine_of, load_voice
from audiobook.engines.kokoro.download import fetch
from audiobook.engines.kokoro.engine import NARRATOR, StyledVoice
from audiobook.engines.kokoro.model_cache import ModelCache
from audiobook.engines.kokoro.runners import load_model
from audiobook.engines.kokoro.weights import PUBLIC_GRAPH
from audiobook.events import ignore
from audiobook.hardware import Setup
from audiobook.text.script import ScriptWriter

VOICE = cast(StyledVoice, load_voice(NARRATOR))
PEERS = Path(__file__).with_name("peers")
INT8_GRAPH = "onnx/model_quantized.onnx", "fbae9257e1e05ffc"
AUDIOBOOK = [sys.executable, "-m", "audiobook"]


def measure(command: list[str | Path], home: Path) -> tuple[float, float]:
    """Wall seconds and peak gigabytes."""
    started, peak = time.perf_counter(), 0
    environment = os.environ | {"AUDIOBOOK_HOME": str(home)}
    with psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        while True:
            with suppress(psutil.TimeoutExpired):
                if process.wait(1):
                    raise SystemExit(f"Failed: {command}")
                return time.perf_counter() - started, peak / 1e9
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_full_info().pss for each in family))


def write_sentences(text: str, path: Path) -> None:
    """Each with the tokens and durations that the PyTorch peer takes."""
    model, sentences = load_model(Setup(), ModelCache(ignore)), []
    with ScriptWriter("en-us", engine_of().phonetics()) as writer:
        for sentence in re.split(r"(?<!Mr\.|Dr\.)(?<=[.!?])\s+|\n+", text):
            utterance = VOICE.utterance(writer.phonemes(sentence)[:510])
            durations = model.time([utterance])[0].durations.tolist()
            tokens = utterance.tokens.tolist()
            sentences.append({"text": sentence, "tokens": tokens, "durations": durations})
    path.write_text(json.dumps(sentences), encoding="ascii")


def contenders(options: argparse.Namespace, folder: Path) -> dict[str, list[str | Path]]:
    report = json.loads(subprocess.check_output([*AUDIOBOOK, "inspect", options.book, "--json"]))
    text = "\n".join(c["text"] for c in report["chapters"] if c["number"] in options.chapters)
    print(f"{len(text.split())} words")
    write_sentences(text, sentences := folder / "sentences.json")
    np.savez(voices := folder / "voices.npz", narrator=VOICE.styles[:, None])
    fp32, int8 = fetch(*PUBLIC_GRAPH, ignore), fetch(*INT8_GRAPH, ignore)

    def public_graph(model: Path, *runtime: str) -> list[str | Path]:
        script = PEERS / "public_graph.py"
        return [options.peer_python, script, sentences, model, voices, folder / "a.wav", *runtime]

    ours = ["convert", options.book, "--chapters", ",".join(map(str, options.chapters))]
    return {
        "audiobook": [*AUDIOBOOK, *ours, "--device", "cpu", "-o", folder / "ours.m4b"],
        "kokoro-onnx": public_graph(fp32),
        "kokoro-onnx-int8": public_graph(int8),
        "openvino": public_graph(fp32, "openvino"),
        "pytorch": [options.peer_python, PEERS / "pytorch.py", sentences, "cpu"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book", type=Path)
    parser.add_argument("--chapters", type=int, nargs="+", required=True)
    parser.add_argument("--peer-python", required=True)
    parser.add_argument("--only", nargs="*", help="the peers to run; by default, all")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        ours = None
        for name, command in contenders(options, Path(scratch)).items():
            if ours is None or options.only is None or name in options.only:
                seconds, gigabytes = measure(command, Path(scratch) / "home")
                ours = ours or seconds
                print(f"{name:18}{seconds:7.1f} s{gigabytes:6.2f} GB{seconds / ours:6.2f}x ours")


if __name__ == "__main__":
    main()
