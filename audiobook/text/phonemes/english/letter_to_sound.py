"""Guesses a word's language from its spelling, and then its sounds, with two small models.

`scripts/pronunciations/train_letter_to_sound.py` trains both.
"""

import zlib
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

LANGUAGES = ("en", "fr", "it", "de", "es", "pl", "ru", "ga", "cy", "ja", "zh")
SPELLING_SYSTEMS = (*LANGUAGES, "en-name")
LETTERS = "abcdefghijklmnopqrstuvwxyzàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿąćęłńśźżœ"
NGRAM_BUCKETS = 2**16

_LONGEST_NGRAM = 5  # letters
_BEAMS = 4
_ACUTE_VOWELS = "áíóúý"


def ngram_ids(word: str) -> list[int]:
    edged = f"<{word.lower()}>"
    return [
        zlib.crc32(edged[start : start + length].encode()) % NGRAM_BUCKETS
        for length in range(1, _LONGEST_NGRAM + 1)
        for start in range(len(edged) - length + 1)
    ]


@cache
def _weights() -> dict[str, Floats]:
    """Each matrix is stored as bytes, with a scale for each column."""
    with (files("audiobook.assets") / "letter_to_sound.npz").open("rb") as file:
        stored = dict(np.load(file))
    return {
        name: values * stored[f"{name}.scale"] if values.dtype == np.int8 else values
        for name, values in stored.items()
    }


def language_scores(word: str) -> dict[str, float]:
    """Log odds, up to a constant."""
    scores = _weights()["languages"][ngram_ids(word)].sum(0)
    return dict(zip(LANGUAGES, scores.tolist(), strict=True))


def _lstm_step(gates: Floats, cell: Floats) -> tuple[Floats, Floats]:
    """gates [..., 4 * size], cell [..., size] -> output and cell [..., size]"""
    size = cell.shape[-1]
    opened = 0.5 + 0.5 * np.tanh(0.5 * gates)  # the sigmoid, without overflow
    new = opened[..., :size] * np.tanh(gates[..., 2 * size : 3 * size])
    cell = opened[..., size : 2 * size] * cell + new
    return opened[..., 3 * size :] * np.tanh(cell), cell


def _lstm(name: str, inputs: Floats) -> Floats:
    """[letters, features] -> [letters, size]"""
    weights = _weights()
    recurrent = weights[f"{name}.recurrent"]
    output = cell = np.zeros(len(recurrent), np.float32)
    outputs = []
    for gates in inputs @ weights[f"{name}.input"] + weights[f"{name}.bias"]:
        output, cell = _lstm_step(gates + output @ recurrent, cell)
        outputs.append(output)
    return np.stack(outputs)


def _encoded(word: str, system: str) -> Floats:
    """[letters, features], each letter in the light of the whole word."""
    weights = _weights()
    features = weights["letters"][[LETTERS.index(letter) for letter in word]]
    features = features + weights["systems"][SPELLING_SYSTEMS.index(system)]
    for layer in ("encoder0", "encoder1"):
        backward = _lstm(f"{layer}.backward", features[::-1])[::-1]
        features = np.hstack([_lstm(f"{layer}.forward", features), backward])
    return features


@cache
def _stressed_labels() -> NDArray[np.bool_]:
    return np.array(["ˈ" in label for label in _weights()["labels"]])


def _decoded(features: Floats, stress_at: int | None) -> tuple[str, float]:
    """A beam search for the likeliest sounds with exactly one primary stress."""
    weights, stressed = _weights(), _stressed_labels()
    from_letters = features @ weights["decoder.input"] + weights["decoder.bias"]
    direct = features @ weights["output.direct"] + weights["output.bias"]
    output = cell = np.zeros((1, len(weights["decoder.recurrent"])), np.float32)
    labels, totals, has_stress, tails = np.zeros(1, int), np.zeros(1), np.zeros(1, bool), [""]
    for at in reversed(range(len(features))):  # English stress is counted from a word's end
        gates = from_letters[at] + weights["previous"][labels] @ weights["decoder.previous"]
        output, cell = _lstm_step(gates + output @ weights["decoder.recurrent"], cell)
        scores = direct[at] + output @ weights["output.decoded"]
        scores = scores - np.log(np.exp(scores).sum(1, keepdims=True)) + totals[:, None]
        stresses = has_stress[:, None] + stressed.astype(int)
        scores[stresses > (stress_at is None or at <= stress_at)] = -np.inf
        if at == (stress_at or 0):
            scores[stresses == 0] = -np.inf
        best = np.argpartition(-scores, _BEAMS, axis=None)[:_BEAMS]
        beams, labels = np.divmod(best, len(stressed))
        output, cell, totals = output[beams], cell[beams], scores[beams, labels]
        has_stress = has_stress[beams] | stressed[labels]
        tails = [
            weights["labels"][label] + tails[beam]
            for beam, label in zip(beams, labels, strict=True)
        ]
    return str(tails[totals.argmax()]), float(np.exp(totals.max()))


def marked_stress(word: str) -> int | None:
    """The letter whose acute accent marks the stress, as in "Kutúzov" or "Ramón"."""
    accents = [at for at, letter in enumerate(word.lower()) if letter in _ACUTE_VOWELS]
    return accents[0] if len(accents) == 1 else None


def guess_sounds(word: str, system: str) -> tuple[str, float]:
    """For a word made of `LETTERS`: neutral sounds with one primary stress, and their chance."""
    stress_at = None if system == "ga" else marked_stress(word)  # an Irish accent marks length
    return _decoded(_encoded(word, system), stress_at)
