"""Print held-out heteronyms from novels as cases for ../shared/spoken/homographs.py."""

import argparse
import sys

from heteronym_examples import novels

from audiobook.text.phonemes.english.heteronyms import senses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sample", choices=["random", "hard"])
    lines = ["sentence\tword\tstart\tend\tlabel\tcandidates"]
    for example in novels(f"held-out-{parser.parse_args().sample}.tsv"):
        start, word = len(example.before), example.word
        candidates = " ".join(f"{each.name}={each.american}" for each in senses()[word.lower()])
        fields = (example.text, word, start, start + len(word), example.sense, candidates)
        lines.append("\t".join(map(str, fields)))
    sys.stdout.buffer.write("\n".join([*lines, ""]).encode())


if __name__ == "__main__":
    main()
