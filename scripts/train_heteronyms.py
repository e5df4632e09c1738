"""Fit the heteronym model, and write assets/heteronyms.npz. It needs ../shared and SciPy.

With --folds, it prints the accuracy by cross-validation instead.
"""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from heteronym_examples import (
    TRAINING,
    Example,
    novels,
    own_sentences,
    read_in_place_of_other_verbs,
    wikipedia,
)
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from spacy.tokens import Token

from audiobook.text.cuts import Cutter
from audiobook.text.normalising.english.rules import AMERICAN
from audiobook.text.normalising.rewriting import Spoken
from audiobook.text.phonemes.english.heteronym_features import Features, features_of
from audiobook.text.phonemes.english.heteronyms import (
    WEIGHTS_FILE,
    Model,
    clue_keys,
    senses,
    usages_of,
)
from audiobook.text.phonemes.english.phonemiser import load_tagger

# How freely each kind of weight may grow: the standard deviation of its prior.
SHARED_VECTOR_SPREAD, OWN_VECTOR_SPREAD = 0.07, 0.1
SHARED_CLUE_SPREAD, OWN_CLUE_SPREAD = 0.3, 0.7
LEAST_WEIGHT = 0.02  # a clue that weighs less is not stored
MOST_STEPS = 150

Vector = NDArray[np.float64]


class Case(NamedTuple):
    word: str
    features: Features
    sense: str


def tagged(examples: Iterable[Example]) -> Iterator[tuple[Token, str]]:
    """Each word and its sense, in the piece of spelt-out text that the tagger gets in a book."""
    rules, pieces = AMERICAN, []
    for example in examples:
        spoken = Spoken.of(example.text).rewritten(rules)
        at, _ = spoken.spoken_range(len(example.before), len(example.before + example.word))
        for start, end in Cutter(spoken).ranges(0, len(spoken.text)):
            if start <= at < end:
                pieces.append((spoken.text[start:end], (at - start, example.sense)))
    for text, (at, sense) in load_tagger().pipe(pieces, as_tuples=True):
        yield from ((word, sense) for word in text if word.idx == at and word.lower_ in senses())


def cases_of(examples: Iterable[Example]) -> list[Case]:
    return [Case(word.lower_, features_of(word), sense) for word, sense in tagged(examples)]


class Problem:
    """The cases as matrices, with a row for each usage of each case's word."""

    def __init__(self, cases: Sequence[Case]) -> None:
        every = [usage for word in senses() for usage in usages_of(word)]
        shared = sorted({usage.shared for usage in every})
        names = shared + sorted({usage.own for usage in every})
        self.sets = {name: row for row, name in enumerate(names)}
        rows = [(i, usage) for i, case in enumerate(cases) for usage in usages_of(case.word)]
        self.case_of = np.array([i for i, _ in rows])
        self.first_rows = np.unique(self.case_of, return_index=True)[1]
        self.is_right = np.array([usage.sense == cases[i].sense for i, usage in rows])
        sets = np.array([(self.sets[usage.shared], self.sets[usage.own]) for _, usage in rows])

        keys = [
            clue_keys(pair, cases[i].features.clues).ravel()
            for i, pair in zip(self.case_of, sets, strict=True)
        ]
        self.keys, columns = np.unique(np.concatenate(keys), return_inverse=True)
        ends = np.cumsum([0, *map(len, keys)])
        self.clues = csr_array((np.ones(len(columns), np.float32), columns, ends))

        vectors = np.array([case.features.vector for case in cases])
        self.rows_of_set = [np.flatnonzero((sets == each).any(1)) for each in range(len(names))]
        self.vectors_of_set = [vectors[self.case_of[each]] for each in self.rows_of_set]

        is_shared = np.arange(len(names)) < len(shared)
        first_own_key = clue_keys(np.array(len(shared)), np.zeros(1, np.uint32))
        by_set = np.where(is_shared, SHARED_VECTOR_SPREAD, OWN_VECTOR_SPREAD)
        by_key = np.where(self.keys < first_own_key, SHARED_CLUE_SPREAD, OWN_CLUE_SPREAD)
        self.spreads = np.concatenate([by_set.repeat(vectors.shape[1]), by_key])

    def weights(self, scaled: Vector) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Those of the vectors and of the clues, from ones that are in units of their spreads."""
        by_set, by_key = np.split((scaled * self.spreads).astype(np.float32), [-len(self.keys)])
        return by_set.reshape(len(self.sets), -1), by_key

    def loss_and_gradient(self, scaled: Vector) -> tuple[float, Vector]:
        """The labels name a sense, so any of that sense's usages counts as right."""
        vector_weights, clue_weights = self.weights(scaled)
        scores = (self.clues @ clue_weights).astype(np.float64)
        blocks = list(zip(self.rows_of_set, self.vectors_of_set, strict=True))
        for (rows, vectors), weights in zip(blocks, vector_weights, strict=True):
            scores[rows] += vectors @ weights
        right_scores = np.where(self.is_right, scores, -np.inf)
        total, right = (np.logaddexp.reduceat(s, self.first_rows) for s in (scores, right_scores))
        errors = np.exp(scores - total[self.case_of]) - np.exp(right_scores - right[self.case_of])
        errors = errors.astype(np.float32)
        slopes = [*(errors[rows] @ vectors for rows, vectors in blocks), errors @ self.clues]
        loss = (total - right).sum() + scaled @ scaled / 2
        return loss, np.concatenate(slopes) * self.spreads + scaled


def fit(cases: Sequence[Case]) -> Model:
    problem = Problem(cases)
    start, options = np.zeros(len(problem.spreads)), {"maxiter": MOST_STEPS, "maxcor": 5}
    best = minimize(problem.loss_and_gradient, start, jac=True, method="L-BFGS-B", options=options)
    by_set, by_key = (weights.astype(np.float16) for weights in problem.weights(best.x))
    kept = abs(by_key) >= LEAST_WEIGHT
    return Model(problem.sets, by_set, problem.keys[kept], by_key[kept])


def cross_validate(sources: dict[str, list[Case]], folds: int) -> None:
    right = dict.fromkeys(sources, 0)
    for fold in range(folds):
        model = fit(
            [c for cases in sources.values() for i, c in enumerate(cases) if i % folds != fold]
        )
        for name, cases in sources.items():
            right[name] += sum(
                model.choose(c.word, c.features) == c.sense for c in cases[fold::folds]
            )
    for name, cases in sources.items():
        print(f"{name}: {right[name]} of {len(cases)}, {right[name] / len(cases):.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folds", type=int)
    folds = parser.parse_args().folds
    sources = {
        "Wikipedia": cases_of(wikipedia()),
        "own sentences": cases_of(own_sentences()),
        "novels": cases_of(novels(TRAINING)),
        "other verbs": cases_of(read_in_place_of_other_verbs()),
    }
    if folds:
        cross_validate(sources, folds)
        return
    model = fit([case for cases in sources.values() for case in cases])
    np.savez_compressed(
        Path(__file__).parents[1] / "assets" / WEIGHTS_FILE,
        sets=list(model.sets),
        vector_weights=model.vector_weights,
        keys=model.keys,
        clue_weights=model.clue_weights,
    )


if __name__ == "__main__":
    main()
