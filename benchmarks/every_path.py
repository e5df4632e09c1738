"""Time each command that users run, from a new process, on one book.

    python benchmarks/every_path.py BOOK

The clip store is filled beforehand with hums much shorter than speech, so that a large book takes
minutes. `say` and `fix` use the real model.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from hums import Hums

from audiobook.convert import convert
from audiobook.settings import Settings


def timed(name: str, *arguments: str | Path) -> str:
    started = time.perf_counter()
    command = [sys.executable, "-m", "audiobook", *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise SystemExit(done.stderr)
    print(f"{name:34}{time.perf_counter() - started:7.2f} s", flush=True)
    return done.stdout


def main(book: Path) -> None:
    timed("--help", "--help")
    timed("convert --help", "convert", "--help")
    timed("say", "say", "The tide came in over the flats.")
    timed("inspect", "inspect", book)
    rarest = json.loads(timed("words", "words", book, "--json"))[-1]["word"]
    seeded = convert(book, Settings(output=Path("seed")), synthesizer=Hums([0, 1, 0, 0]))
    print(f"{seeded.synthesized_chunks} chunks, {seeded.audio_seconds:.0f} s of audio")
    timed("rerun with nothing to do", "convert", book, "-o", "seed")
    timed("fix", "fix", book, "--at", "0:01", "--correction", f"{rarest} = ban-AN-ah")
    for options in ("--format m4b", "--format mp3", "--format opus", "--read-along"):
        folder = options.split()[-1].strip("-")
        timed(f"resume at 100%, {options}", "convert", book, "-o", folder, *options.split())


if __name__ == "__main__":
    path = Path(sys.argv[1]).absolute()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["AUDIOBOOK_HOME"] = str(Path(scratch, "home"))
        main(path)
