"""The phonemes that release 0.1.0 cached, which name the clips that it stored."""

import json
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from audiobook.paths import state_folder
from audiobook.text.chunking import BareChunk
from audiobook.text.speakers import Speaker


def first_release_path() -> Path:
    return state_folder() / "phonemes-4.sqlite"


def first_release_chunks(key: bytes) -> list[BareChunk]:
    """Those of the paragraph with this cache key. There are none if it is missing or damaged."""
    address = f"{first_release_path().as_uri()}?mode=rw"  # which makes no new file
    with suppress(sqlite3.Error, ValueError, TypeError):
        with closing(sqlite3.connect(address, uri=True)) as cache:
            (stored,) = cache.execute(
                "SELECT chunks FROM paragraphs WHERE key = ?", [key]
            ).fetchone()
        return [
            BareChunk(start, phonemes, starts, links, _speaker(is_dialogue))
            for start, phonemes, starts, links, is_dialogue in json.loads(stored)
        ]
    return []


def _speaker(is_dialogue: bool) -> Speaker:
    return Speaker.CHARACTER if is_dialogue else Speaker.NARRATOR
