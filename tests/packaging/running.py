"""Using an installed copy of the program, as its user would."""

import json
import subprocess

import av

# The name has to be guessed, and the tagger has to place "lives".
TINY_BOOK = "Zorblax lives here.\n"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=3600, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def write_tiny_book(folder):
    book = folder / "Café.txt"
    book.write_text(TINY_BOOK, "utf-8")
    return book


def assert_is_audiobook(path):
    with av.open(str(path)) as file:
        assert len(file.chapters()) == 1
        assert max(abs(frame.to_ndarray()).max() for frame in file.decode(audio=0)) > 0.1


def convert_tiny_book(program, folder, *arguments, **options):
    """Returns what `convert --json` says of it."""
    book = write_tiny_book(folder)
    report = run(program, "convert", book.name, "--json", *arguments, cwd=folder, **options)
    assert_is_audiobook(book.with_suffix(".m4b"))
    return json.loads(report)
