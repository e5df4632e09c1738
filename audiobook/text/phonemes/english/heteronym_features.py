"""What the heteronym model sees of a word's context.

The stored weights depend on every detail here, so run scripts/train_heteronyms.py after a change.
"""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import takewhile
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Token

WORD_VECTORS_FILE = "word_vectors.npz"

_NEAR_TOKENS = 4  # on each side
_TOPIC_TOKENS = 20  # on each side
_TOPIC_LETTERS = 5  # kept of a word, so that "arrow" and "arrows" are one clue
_TOPIC_TAGS = ("NN", "VB", "JJ")
_TOPIC_FADING = 0.3  # the power of its distance by which a word counts less
_TOPIC_DAMPING = 64  # half a word vector's length, which keeps the topic of a few words faint
_TOPIC_LENGTH = 35  # against about 6 for each of the tagger's vectors
_AUXILIARIES = (
    "have has had having",
    "am is are was were be been being",
    "to do does did will would shall should can could may might must",
)
_BETWEEN_TAGS = ("RB", "PRP")  # of the words that may stand between an auxiliary and its verb
_AUXILIARY_LENGTH = 15  # of its vector, as for the topic
_CLAUSE_ENDS = frozenset('.!?;:“”"')
_TENSES = {"VBD": "past", "VBN": "past", "VBP": "present", "VBZ": "present", "MD": "modal"}


class Features(NamedTuple):
    vector: NDArray[np.float32]  # the tagger's for three words, the auxiliary and the topic
    clues: NDArray[np.uint32]  # the checksums of the facts that hold, each once


def features_of(word: Token) -> Features:
    """`word` is in a text that the tagger has read."""
    vectors = np.asarray(word.doc.tensor)
    blank = np.zeros_like(vectors[0])
    around = [vectors[i] if 0 <= i < len(vectors) else blank for i in range(word.i - 1, word.i + 2)]
    before = list(word.doc[max(0, word.i - _TOPIC_TOKENS) : word.i])[::-1]
    after = list(word.doc[word.i + 1 : word.i + 1 + _TOPIC_TOKENS])
    topical = [other for other in before + after if other.tag_.startswith(_TOPIC_TAGS)]
    clues = [
        *_word_itself(word, before),
        *_neighbours(before, after),
        *_verbs(before, after),
        *(f"topic {other.lower_.removesuffix('s')[:_TOPIC_LETTERS]}" for other in topical),
    ]
    return Features(
        np.concatenate([*around, _auxiliary(before), _topic(word, topical)], dtype=np.float32),
        np.array(sorted({crc32(clue.encode()) for clue in clues}), np.uint32),
    )


@cache
def stored_arrays(name: str) -> dict[str, NDArray[Any]]:
    with (files("audiobook.assets") / name).open("rb") as file, np.load(file) as arrays:
        return dict(arrays)


def look_up(keys: NDArray[Any], wanted: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[np.bool]]:
    """A place in the sorted `keys` for each wanted one, and whether it is really there."""
    places = keys.searchsorted(wanted).clip(max=len(keys) - 1)
    return places, keys[places] == wanted


def _topic(word: Token, others: list[Token]) -> NDArray[np.floating]:
    """The meaning of the words around, in which "yacht" is a clue as good as "ship"."""
    table = stored_arrays(WORD_VECTORS_FILE)
    rows, known = look_up(table["hashes"], np.array([other.lower for other in others], np.uint64))
    nearness = np.array([abs(other.i - word.i) ** -_TOPIC_FADING for other in others])
    total = (nearness * known) @ table["vectors"][rows]
    return np.asarray(total * _TOPIC_LENGTH / (np.linalg.norm(total) + _TOPIC_DAMPING))


def _word_itself(word: Token, before: list[Token]) -> Iterator[str]:
    opens = not before or before[0].text in _CLAUSE_ENDS
    yield "always"
    yield f"word {word.lower_}"
    yield f"tag {word.tag_}"
    yield f"case {word.is_title} {word.is_upper} {opens}"


def _neighbours(before: list[Token], after: list[Token]) -> Iterator[str]:
    """The nearest words and tags. Each list runs away from the word."""
    nearest = []
    for side, tokens in (("before", before), ("after", after)):
        words = [*(token.lower_ for token in tokens[:_NEAR_TOKENS]), "", ""]
        tags = [*(token.tag_ for token in tokens[:2]), "", ""]
        yield f"{side} {words[0]}"
        yield f"{side} {words[0]} {words[1]}"
        yield f"{side} second {words[1]}"
        yield f"{side} tag {tags[0]}"
        yield f"{side} tags {tags[0]} {tags[1]}"
        yield f"{side} {words[0]} tag {tags[1]}"
        yield f"{side} capital {bool(tokens) and tokens[0].is_title}"
        yield from (f"{side} near {word}" for word in words)
        nearest.append((words[0], tags[0]))
    (word_before, tag_before), (word_after, tag_after) = nearest
    yield f"between {word_before} {word_after}"
    yield f"between {word_before} tag {tag_after}"
    yield f"between tag {tag_before} {word_after}"
    yield f"between tags {tag_before} {tag_after}"


def _verbs(before: list[Token], after: list[Token]) -> Iterator[str]:
    """The verbs around the word, whose tense tells "read" from "read"."""
    for side, tokens in (("before", before), ("after", after)):
        tense = next((_TENSES[token.tag_] for token in tokens if token.tag_ in _TENSES), "")
        yield f"{side} tense {tense}"
    clause = list(takewhile(lambda token: token.text not in _CLAUSE_ENDS, before))
    if verbs := [token for token in clause if token.tag_.startswith(("VB", "MD", "TO"))]:
        yield f"verb {verbs[0].lower_}"
        yield f"verb tag {verbs[0].tag_} {clause[0].tag_}"
        yield f"first verb tag {verbs[-1].tag_} {clause[0].tag_}"


def _auxiliary(before: list[Token]) -> NDArray[np.float32]:
    """Which kind of auxiliary governs the word, as in "have you ever read"."""
    governor = next((token.norm_ for token in before if token.tag_ not in _BETWEEN_TAGS), "")
    governs = [governor in kind.split() for kind in _AUXILIARIES]
    return np.array(governs, np.float32) * _AUXILIARY_LENGTH
