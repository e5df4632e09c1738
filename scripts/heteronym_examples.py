"""Labelled heteronyms, for training and for scoring.

The sentences of Wikipedia and of the novels stay in ../shared. The files in `heteronyms/` are
model-labelled: `sentences.tsv` has sentences of our own with the word in brackets, and the others
give the place of a word in a novel.
"""

import csv
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import regex

from audiobook.text.normalising.rewriting import one_of, table

SHARED = Path(__file__).absolute().parents[2] / "shared"
TRAINING = "training.tsv"
_LABELS = Path(__file__).with_name("heteronyms")
_REACH = 300  # characters of a novel on each side of the word
_PARAGRAPH_END = regex.compile(r"\n\s*\n")
_SENSE_OF_READ = table("""write sing eat draw throw choose = present,
    wrote written sang sung ate eaten drew drawn threw thrown chose chosen = past""")


class Example(NamedTuple):
    before: str
    word: str
    after: str
    sense: str

    @property
    def text(self) -> str:
        return self.before + self.word + self.after


def _rows(path: Path) -> Iterator[dict[str, str]]:
    lines = [line for line in path.read_text(encoding="utf-8").split("\n") if "\t" in line]
    return csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)


def wikipedia() -> Iterator[Example]:
    for row in _rows(SHARED / "spoken" / "homographs-train.tsv"):
        text, start, end = row["sentence"], int(row["start"]), int(row["end"])
        sense = row["label"].removeprefix(f"{row['word'].lower()}_")
        yield Example(text[:start], text[start:end], text[end:], sense)


def own_sentences() -> Iterator[Example]:
    for row in _rows(_LABELS / "sentences.tsv"):
        before, word, after = regex.split(r"[][]", row["sentence"])
        yield Example(before, word, after, row["sense"])


def novels(labels: str) -> Iterator[Example]:
    """`labels` names a file in `heteronyms/`."""
    for row in _rows(_LABELS / labels):
        example = in_novel(row["book"], int(row["start"]), len(row["word"]), row["sense"])
        if example.word.lower() != row["word"]:
            raise ValueError(f"{row['book']} is not the text that {labels} describes.")
        yield example


def read_in_place_of_other_verbs() -> Iterator[Example]:
    """Verbs of the training novels whose spelling shows their tense, replaced by "read"."""
    verb = regex.compile(rf"\b{one_of(_SENSE_OF_READ)}\b")
    for book in sorted({row["book"] for row in _rows(_LABELS / TRAINING)}):
        for match in verb.finditer(_text_of(book)):
            example = in_novel(book, match.start(), len(match[0]), _SENSE_OF_READ[match[0]])
            yield example._replace(word="read")


def in_novel(book: str, start: int, length: int, sense: str) -> Example:
    """The word with as much of its paragraph as is in reach, on one line."""
    text, end = _text_of(book), start + length
    before = _PARAGRAPH_END.split(text[max(0, start - _REACH) : start])[-1]
    after = _PARAGRAPH_END.split(text[end : end + _REACH])[0]
    before, after = (regex.sub(r"\s+", " ", part) for part in (before, after))
    return Example(before.lstrip(), text[start:end], after.rstrip(), sense)


@cache
def _text_of(book: str) -> str:
    return (SHARED / book).read_text(encoding="utf-8")
