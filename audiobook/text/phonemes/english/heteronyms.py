"""Words with two sounds. A linear model, fitted by scripts/train_heteronyms.py, chooses one.

A sense may be several parts of speech: the "bow" that rhymes with "cow" is a noun or a verb. Each
such usage is scored by two sets of weights: the sense's own, and those that all words share for
that part of speech, which carry a sense that has few examples.
"""

import csv
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from misaki.en import TokenContext, apply_stress
from numpy.typing import NDArray
from spacy.tokens import Token

from audiobook.text.phonemes.english.dictionary import CERTAIN, Dictionary
from audiobook.text.phonemes.english.endings import with_ending
from audiobook.text.phonemes.english.heteronym_features import (
    Features,
    features_of,
    look_up,
    stored_arrays,
)

WEIGHTS_FILE = "heteronyms.npz"
_SENSES_FILE = "heteronyms.tsv"
_CLUE_BITS = 32


class Sense(NamedTuple):
    """A line of the table. Forms of one stem, such as "bow" and "bows", share their weights.

    A word has a single line where its other sound is too rare to be worth a wrong guess.
    """

    word: str
    stem: str
    name: str
    parts: str  # of speech, with spaces between
    american: str
    british: str


class Usage(NamedTuple):
    sense: str
    shared: str  # the name of a set of weights
    own: str


@cache
def senses() -> dict[str, list[Sense]]:
    _, *lines = (files("audiobook.assets") / _SENSES_FILE).read_text(encoding="utf-8").splitlines()
    by_word: dict[str, list[Sense]] = {}
    for sense in map(Sense._make, csv.reader(lines, delimiter="\t")):
        by_word.setdefault(sense.word, []).append(sense)
    return by_word


def usages_of(word: str) -> list[Usage]:
    return [
        Usage(sense.name, part, f"{sense.stem} {sense.name}")
        for sense in senses()[word]
        for part in sense.parts.split()
    ]


def clue_keys(sets: NDArray[np.intp], clues: NDArray[np.uint32]) -> NDArray[np.int64]:
    """One number for each pair of a set of weights and a clue, with the clues on the last axis."""
    return sets[..., None].astype(np.int64) << _CLUE_BITS | clues


@dataclass(frozen=True)
class Model:
    sets: dict[str, int]  # each set's row in `vector_weights`
    vector_weights: NDArray[np.floating]
    keys: NDArray[np.int64]  # sorted; a clue with no key weighs nothing
    clue_weights: NDArray[np.floating]

    def choose(self, word: str, features: Features) -> str:
        """The name of the likeliest sense."""
        usages = usages_of(word)
        sets = np.array([(self.sets[usage.shared], self.sets[usage.own]) for usage in usages])
        places, known = look_up(self.keys, clue_keys(sets, features.clues))
        by_clues = (self.clue_weights[places] * known).sum(-1, np.float32)
        scores = (by_clues + self.vector_weights[sets] @ features.vector).sum(-1)
        odds = dict.fromkeys((usage.sense for usage in usages), 0.0)
        for usage, share in zip(usages, np.exp(scores - scores.max()), strict=True):
            odds[usage.sense] += share
        return max(odds, key=odds.__getitem__)


@cache
def _model() -> Model:
    arrays = stored_arrays(WEIGHTS_FILE)
    sets = {name: row for row, name in enumerate(arrays["sets"].tolist())}
    return Model(sets, arrays["vector_weights"], arrays["keys"], arrays["clue_weights"])


class _TagWithSense(str):
    """misaki takes it for the tag that it equals, and so carries the sense to the dictionary."""

    sense: Sense


def tag_of(word: Token) -> str:
    """The tag of a word in a tagged text, which also holds a heteronym's sense."""
    choices = senses().get(word.lower_)
    if not choices:
        return word.tag_
    name = _model().choose(word.lower_, features_of(word))
    tag = _TagWithSense(word.tag_)
    tag.sense = next(sense for sense in choices if sense.name == name)
    return tag


class DictionaryWithSenses(Dictionary):
    """Says a heteronym in the sense that `tag_of` chose."""

    def get_word(
        self, word: str, tag: str, stress: float | None, ctx: TokenContext
    ) -> tuple[str | None, int | None]:
        if isinstance(tag, _TagWithSense):
            spelling, _, ending = word.lower().partition("'")
            if spelling == tag.sense.word and ending in ("", "s", "d", "ll"):
                phonemes = tag.sense.british if self.british else tag.sense.american
                return apply_stress(with_ending(phonemes, ending, self.british), stress), CERTAIN
        found: tuple[str | None, int | None] = super().get_word(word, tag, stress, ctx)
        return found
