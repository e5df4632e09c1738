"""What other pronouncing dictionaries add to misaki's, and what they correct in it.

`scripts/pronunciations/build_supplement.py` writes both files.
"""

import gzip
import json
from bisect import bisect_left
from functools import cache
from importlib.resources import files
from typing import Any


def _unpacked(name: str) -> bytes:
    return gzip.decompress((files("audiobook.assets") / name).read_bytes())


@cache
def _lines() -> list[bytes]:
    """Sorted, so that they can be searched without the time that parsing them would take."""
    return _unpacked("supplement.tsv.gz").splitlines()


def supplement_entry(word: str) -> str | None:
    """Neutral sounds. A key has a capital if its entry is known to be a name's."""
    key, lines = f"{word}\t".encode(errors="replace"), _lines()
    line = lines[min(bisect_left(lines, key), len(lines) - 1)]
    return line.removeprefix(key).decode() if line.startswith(key) else None


@cache
def _notes() -> Any:
    return json.loads(_unpacked("dictionary_notes.json.gz"))


def corrected_entries(name: str) -> dict[str, Any]:
    """Entries to put over those of one of misaki's files, such as "us_gold"."""
    entries: dict[str, Any] = _notes()[name]
    return entries


@cache
def common_words() -> frozenset[str]:
    """A rare word is far likelier to be built from these than from the dictionary's oddities."""
    return frozenset(_notes()["common"].split())
