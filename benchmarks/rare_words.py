"""Draw words whose sound release 0.1.0 guessed, and print how it and this version say them.

    python benchmarks/rare_words.py [--seed N] [--count N] [--voice NAME] LIST ... [--skip DRAW ...]

Each list is that release's `audiobook words --json BOOK`. The lines are for labelling, by ear or by
eye: rare_words.tsv holds the labelled draws behind the figures in docs/pronunciation.md.
"""

import argparse
import json
import random
import subprocess
import sys
from pathlib import Path

SAY = [sys.executable, "-m", "audiobook", "say", "--phonemes", "-"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lists", type=Path, nargs="+")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--voice", default="narrator")
    parser.add_argument("--skip", type=Path, nargs="*", default=[], help="earlier draws")
    arguments = parser.parse_args()
    before = {
        guess["word"]: guess["phonemes"]
        for path in sorted(arguments.lists)
        for guess in json.loads(path.read_bytes())
    }
    seen = {word for path in arguments.skip for word in path.read_text("utf-8").split()}
    words = random.Random(arguments.seed).sample(sorted(before.keys() - seen), arguments.count)
    said = subprocess.check_output(
        [*SAY, "--voice", arguments.voice], input="\n".join(words), encoding="utf-8"
    )
    for word, now in zip(words, said.splitlines(), strict=True):
        print(word, before[word], now.rstrip("."), sep="\t")


if __name__ == "__main__":
    main()
